"""One dream, from the ingest before it to the report after it."""

from collections.abc import Callable
from contextlib import ExitStack
from datetime import datetime, timedelta
from functools import partial

from attrs import evolve

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.dream.catch_all import continuation, current_catch_all
from hippo_core.dream.core_pack import PACKS
from hippo_core.dream.damaged import DamagedNotes
from hippo_core.dream.dreamer import Dreamer, Watcher
from hippo_core.dream.fleet import add_other_machines, pooling_work, team_lock
from hippo_core.dream.folding import OFFLINE
from hippo_core.dream.passes import Pass, load_passes
from hippo_core.dream.rehearsal import RehearsalStore
from hippo_core.dream.report import Report, Result
from hippo_core.dream.state import DreamState, Failure
from hippo_core.dream.window import Window
from hippo_core.errors import BusyError, HippoError
from hippo_core.gate.gate import Gate
from hippo_core.gate.panel import reviewer_names
from hippo_core.history.ingest import ingest
from hippo_core.metering import Meter
from hippo_core.redaction import redact
from hippo_core.sessions.deriving import derive_records
from hippo_core.storage import DreamLog
from hippo_core.text import one_line
from hippo_core.workspace import Workspace

_FIRST_WINDOW = timedelta(hours=24)


def dream(
    app: Hippo,
    workspace: Workspace,
    *,
    only: str | None = None,
    offline: bool = False,
    dry_run: bool = False,
    since: datetime | None = None,
    watch: Watcher = lambda doing, done, total: None,
) -> Report:
    """Run every pass, or `only` one. What goes wrong on the way is in the report's `failures`."""
    stage = evolve(workspace, store=RehearsalStore(workspace.store)) if dry_run else workspace
    with app.lock("dream", workspace, wait=0):
        run = _Run(app, stage, only, since, offline=offline, dry_run=dry_run)
        try:
            _check_providers(app, stage, offline=offline)
            ingest(app)
            derive_records(app, stage)
            with ExitStack() as held:
                try:
                    log = held.enter_context(team_lock(app, stage))
                except BusyError as busy:
                    # No failure: schedules all start at one time, and that machine does this work.
                    run.report.pending.append(str(busy))
                    run.state.save(stage)
                    return run.report
                run.work(log, watch)
        except HippoError as error:
            run.report.failures.append(str(error))
        run.conclude()
        run.report.save(workspace.store)
    return run.report


class _Run:
    def __init__(
        self,
        app: Hippo,
        workspace: Workspace,
        only: str | None,
        since: datetime | None,
        *,
        offline: bool,
        dry_run: bool,
    ) -> None:
        self._app, self._workspace, self._meter = app, workspace, Meter(app)
        self._offline, self._looks_back = offline, since is not None
        self._only = OFFLINE if offline else only
        self._passes, problems = ([], []) if offline else _chosen_passes(app, workspace, only)
        self.state = state = DreamState.load(workspace)
        until = clock.now()
        self._standing = standing = state.since or state.last_success or until - _FIRST_WINDOW
        self._earliest = min(standing, since or standing)
        # Pinned at once, so that whatever stops this run, the next one starts no later. One pass
        # that looks further back must not make all the others pay for those days again.
        state.since = standing if self._only else self._earliest
        self.report = Report(since or standing, until, dry_run, failures=problems)

    def work(self, log: DreamLog | None, watch: Watcher) -> None:
        app, workspace, state, report = self._app, self._workspace, self.state, self.report
        gate = Gate(app, workspace)
        damaged = DamagedNotes(app, workspace, gate.ledger)
        damaged.survey(state)
        catch_all = self._catch_all(gate, damaged)
        window = Window(app, workspace, report.since, report.until, self._earliest, catch_all)
        window.damaged = damaged
        if log and not self._offline:
            add_other_machines(window)
        report.sessions = sum(not (v.is_teammates and v.folds) for v in window.visits)
        dreamer = Dreamer(window, state, gate, self._meter, report)
        if self._offline:
            dreamer.file_handoffs()
        elif log:
            with pooling_work(
                log, window, state, take=not self._looks_back, give=not report.dry_run
            ):
                dreamer.run(self._passes, watch)
        else:
            dreamer.run(self._passes, watch)
        report.pending += [f"{n}: waits for `hippo repair`" for n in sorted(window.kept_waiting)]
        if self._only or report.failures:
            return
        if report.since == self._earliest and not report.pending:
            going_on = {visit.id for visit in window.visits if visit.last_active >= report.until}
            state.move_window(max(report.until, self._standing), going_on)
        if catch_all and not report.cap and catch_all not in damaged:
            dreamer.offer_lessons(catch_all)

    def _catch_all(self, gate: Gate, damaged: DamagedNotes) -> str | None:
        current = None
        with gate.writing(), self._app.as_warning():
            current = current_catch_all(self._workspace)
        if current is None:
            return None
        note, number = current
        # Proposals that a capped run left for this note belong above the link to the next.
        settled = all(note.path not in answer.marks for answer in self.state.answers)
        submission = continuation(self._workspace, note, number)
        if not (submission and settled) or note.path in damaged:
            return note.path
        outcome, following = gate.submit(submission, self._meter.reviewer), submission.changes[0]
        self.report.results.append(
            Result(submission.pass_, following.note, outcome, following.reason)
        )
        if outcome.status != "applied":
            return note.path
        self.state.carry_over(note.path, following.note)
        self.state.save(self._workspace)
        return following.note

    def conclude(self) -> None:
        state, report = self.state, self.report
        report.calls, report.tokens = self._meter.calls, self._meter.tokens
        if report.failures:
            cause = one_line(redact(report.failures[0]), 300)
            state.failure = Failure(report.until, cause, self._only)
        elif state.failure and self._only in (None, state.failure.only):
            state.failure = None
        state.save(self._workspace)


def _chosen_passes(
    app: Hippo, workspace: Workspace, only: str | None
) -> tuple[list[Pass], list[str]]:
    """The passes to run, and what is wrong with those that cannot."""
    try:
        passes, broken = load_passes(app, workspace)
    except HippoError as error:
        return [], [str(error)]
    names = sorted([*(pass_.name for pass_ in passes), *broken])
    if not names:
        return [], [f"{PACKS} holds no pass; run `hippo init` to restore the core pack"]
    if only and only not in names:
        raise HippoError(f"no pass is named {only!r}; choose from {', '.join(names)}")
    wanted = {only} if only else set(names) - set(workspace.settings.passes_off)
    problems = [why for name, why in broken.items() if name in wanted]
    return [pass_ for pass_ in passes if pass_.name in wanted], problems


def _check_providers(app: Hippo, workspace: Workspace, *, offline: bool) -> None:
    """Say all that is missing before anything is spent."""
    needs: list[Callable[[], object]] = [
        partial(app.reviewer, name)
        for name in reviewer_names(app, workspace, "copied" if offline else "model")
    ]
    if not offline:
        needs[:0] = [app.model, partial(app.model, reviewing=True)]
    missing = []
    for create in needs:
        try:
            create()
        except HippoError as error:
            missing.append(str(error))
    if missing:
        raise HippoError(". Also, ".join(dict.fromkeys(missing)))
