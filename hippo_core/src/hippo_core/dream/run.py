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
from hippo_core.merges.finding import DamageFinder, advice
from hippo_core.metering import Meter
from hippo_core.redaction import redact
from hippo_core.sessions.deriving import derive_records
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
    with app.lock("dream", workspace, wait=0), ExitStack() as held:
        until, state, meter = clock.now(), DreamState.load(stage), Meter(app)
        passes, problems = ([], []) if offline else _chosen_passes(app, stage, only)
        standing = state.since or state.last_success or until - _FIRST_WINDOW
        earliest, every_pass = min(standing, since or standing), not (only or offline)
        # Pinned at once, so that whatever stops this run, the next one starts no later. One pass
        # that looks further back must not make all the others pay for those days again.
        state.since = earliest if every_pass else standing
        report = Report(since or standing, until, dry_run, failures=problems)
        try:
            _check_providers(app, stage, offline=offline)
            ingest(app)
            derive_records(app, stage)
            try:
                log = held.enter_context(team_lock(app, stage))
            except BusyError as busy:
                # No failure: schedules all start at one time, and that machine does this work.
                report.pending.append(str(busy))
                state.save(stage)
                return report
            gate = Gate(app, stage)
            damaged = _damaged_notes(app, stage, gate)
            catch_all = _catch_all(app, stage, state, gate, meter, report, damaged)
            window = Window(app, stage, report.since, until, earliest, catch_all)
            window.damaged = damaged
            if log and not offline:
                add_other_machines(window)
            report.sessions = sum(not (v.is_teammates and v.folds) for v in window.visits)
            dreamer = Dreamer(window, state, gate, meter, report)
            if offline:
                dreamer.file_handoffs()
            elif log:
                with pooling_work(log, window, state, take=not since, give=not dry_run):
                    dreamer.run(passes, watch)
            else:
                dreamer.run(passes, watch)
            report.pending += [
                f"{n}: waits for `hippo repair`" for n in sorted(window.kept_waiting)
            ]
            whole = every_pass and report.since == earliest
            if whole and not report.failures and not report.pending:
                going_on = {visit.id for visit in window.visits if visit.last_active >= until}
                state.move_window(max(until, standing), going_on)
            if (
                every_pass
                and catch_all
                and not (report.failures or report.cap or catch_all in damaged)
            ):
                dreamer.offer_lessons(catch_all)
        except HippoError as error:
            report.failures.append(str(error))
        report.calls, report.tokens = meter.calls, meter.tokens
        _note_outcome(state, report, OFFLINE if offline else only)
        state.save(stage)
        report.save(workspace.store)
    return report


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


def _damaged_notes(app: Hippo, workspace: Workspace, gate: Gate) -> set[str]:
    damaged = set()
    for note, damage in DamageFinder(workspace, gate.ledger).everywhere():
        if damage.certain:
            app.warn(f"dreams leave {note.path} alone: {advice(note, damage)}")
            damaged.add(note.path)
    return damaged


def _catch_all(
    app: Hippo,
    workspace: Workspace,
    state: DreamState,
    gate: Gate,
    meter: Meter,
    report: Report,
    damaged: set[str],
) -> str | None:
    current = None
    with gate.writing(), app.as_warning():
        current = current_catch_all(workspace)
    if current is None:
        return None
    note, number = current
    # Proposals that a capped run left for this note belong above the link to the next.
    settled = all(note.path not in answer.marks for answer in state.answers)
    if (
        settled
        and note.path not in damaged
        and (submission := continuation(workspace, note, number))
    ):
        outcome, following = gate.submit(submission, meter.reviewer), submission.changes[0]
        report.results.append(Result(submission.pass_, following.note, outcome, following.reason))
        if outcome.status == "applied":
            state.carry_over(note.path, following.note)
            state.save(workspace)
            return following.note
    return note.path


def _note_outcome(state: DreamState, report: Report, only: str | None) -> None:
    if report.failures:
        state.failure = Failure(report.until, one_line(redact(report.failures[0]), 300), only)
    elif state.failure and only in (None, state.failure.only):
        state.failure = None
