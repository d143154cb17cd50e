"""One dream, from the ingest before it to the report after it."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from datetime import datetime, timedelta
from functools import partial

from attrs import evolve, frozen

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import BusyError, HippoError
from hippo_core.gate import Gate, reviewer_names
from hippo_core.history import ingest
from hippo_core.redaction import redact
from hippo_core.storage import DreamLog
from hippo_core.text import one_line
from hippo_core.workspace import Workspace
from hippo_dream import team
from hippo_dream.catch_all import continuation, current_catch_all
from hippo_dream.core_pack import PACKS
from hippo_dream.damaged import DamagedNotes
from hippo_dream.dry_run import DryRunStore
from hippo_dream.passes import Pass, load_passes
from hippo_dream.report import Report, Result
from hippo_dream.settings import DreamSettings
from hippo_dream.shared_work import OFFLINE
from hippo_dream.so_far import SoFar
from hippo_dream.state import DreamState, Failure
from hippo_dream.steps import Steps, Watcher
from hippo_dream.window import Span, Window, open_window, turns_held
from hippo_recall.catching_up import embed_what_is_new, update_records_of

_FIRST_WINDOW = timedelta(hours=24)


@frozen
class _Request:
    """What one run is asked to do."""

    passes: Sequence[Pass]
    only: str | None
    """The one pass, or `OFFLINE`. Such a run leaves the window where it is."""
    offline: bool
    span: Span
    usual_start: datetime
    """Where the window starts if nobody names a time."""
    looks_back: bool
    watch: Watcher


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
    stage = evolve(workspace, store=DryRunStore(workspace.store)) if dry_run else workspace
    with app.lock("dream", workspace, wait=0):
        passes, problems = ([], []) if offline else _chosen_passes(app, stage, only)
        state, until = DreamState.load(stage), clock.now()
        usual = state.since or state.last_success or until - _FIRST_WINDOW
        span = Span(since or usual, until, min(usual, since or usual))
        only = OFFLINE if offline else only
        request = _Request(passes, only, offline, span, usual, since is not None, watch)
        # Pinned at once, so that whatever stops this run, the next one starts no later. One pass
        # that looks further back must not make all the others pay for those days again.
        state = evolve(state, since=usual if only else span.unfinished_since)
        so_far = SoFar(state, Report(span.since, until, dry_run, failures=tuple(problems)))
        try:
            _check_needs(app, stage, offline=offline)
            ingest(app)
            embed_what_is_new(app)
            update_records_of(app, stage)
            with ExitStack() as held:
                try:
                    log = held.enter_context(team.team_lock(app, stage))
                except BusyError as busy:
                    # No failure: schedules all start at one time, and that machine does this work.
                    state.save(stage)
                    return so_far.with_pending(str(busy)).report
                so_far = _work(app, stage, request, so_far, log)
        except HippoError as error:
            so_far = so_far.stopped_by(error)
        _with_failure(so_far, only).save(stage)
        spent = evolve(so_far.report, calls=app.meter.calls, tokens=app.meter.tokens)
        return spent.saved(workspace.store)


def _work(
    app: Hippo, workspace: Workspace, request: _Request, so_far: SoFar, log: DreamLog | None
) -> SoFar:
    gate = Gate(app, workspace)
    damaged = DamagedNotes(app, workspace, gate.ledger)
    try:
        sound = damaged.sound_at_merge(so_far.state.sound_at_merge)
        so_far = so_far.with_state(evolve(so_far.state, sound_at_merge=sound))
        so_far, catch_all = _continue_catch_all(app, workspace, gate, damaged, so_far)
        if so_far.state.passed is None:
            so_far = so_far.with_state(so_far.state.with_passed(turns_held(app, workspace)))
        window = open_window(app, workspace, request.span, catch_all, so_far.state.passed or {})
        if log and not request.offline:
            window = team.with_other_machines(window)
        new = [s for s in window.sessions if not (s.is_teammates and s.shared_work)]
        so_far = evolve(so_far, report=evolve(so_far.report, sessions=len(new)))
        steps = Steps(window, gate, damaged)
        if request.offline:
            return steps.file_handoffs(so_far)
        logged = log.read(team.indexed_sessions(window)) if log else {}
        if not request.looks_back:
            so_far = so_far.with_state(team.with_teams_work(so_far.state, logged, window))
        try:
            so_far = steps.run_passes(so_far, request.passes, request.watch)
        finally:
            # From the saved state, so that what was finished before a Ctrl-C is told too.
            if log and not so_far.report.dry_run:
                log.write(team.with_own_work(logged, DreamState.load(workspace), window))
        if request.only or so_far.report.failures:
            return so_far
        so_far = _move_window(so_far, window, request.usual_start)
        if catch_all and not so_far.report.cap and catch_all not in damaged:
            return steps.offer_lessons(so_far, catch_all)
    except HippoError as error:
        return so_far.stopped_by(error)
    return so_far


def _continue_catch_all(
    app: Hippo, workspace: Workspace, gate: Gate, damaged: DamagedNotes, so_far: SoFar
) -> tuple[SoFar, str | None]:
    """Start the next catch-all note if this one is full. Also returns the one to use."""
    current = None
    with gate.writing(), app.as_warning():
        current = current_catch_all(workspace)
    if current is None:
        return so_far, None
    note, number = current
    # Proposals that a capped run left for this note belong above the link to the next.
    settled = all(note.path not in answer.marks for answer in so_far.state.answers)
    submission = continuation(workspace, note, number)
    if not (submission and settled) or note.path in damaged:
        return so_far, note.path
    outcome, following = gate.submit(submission), submission.changes[0]
    so_far = so_far.with_results(
        Result(submission.pass_, following.note, outcome, following.reason)
    )
    if outcome.status != "applied":
        return so_far, note.path
    state = so_far.state.carried_over(note.path, following.note)
    state.save(workspace)
    return so_far.with_state(state), following.note


def _move_window(so_far: SoFar, window: Window, usual_start: datetime) -> SoFar:
    """Only once all of its work is finished."""
    span = window.span
    if span.since != span.unfinished_since or so_far.report.pending:
        return so_far
    going_on = {session.id for session in window.sessions if session.last_active >= span.until}
    state = so_far.state.with_passed({s.id: s.progress.turns for s in window.sessions if s.indexed})
    return so_far.with_state(state.with_window_at(max(span.until, usual_start), going_on))


def _with_failure(so_far: SoFar, only: str | None) -> DreamState:
    """The state with this run's failure, or without an earlier one that this run has mended."""
    state, report = so_far.state, so_far.report
    if report.failures:
        cause = one_line(redact(report.failures[0]), 300)
        return evolve(state, failure=Failure(report.until, cause, only))
    if state.failure and only in (None, state.failure.only):
        return evolve(state, failure=None)
    return state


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
    wanted = {only} if only else set(names) - set(DreamSettings.of(workspace).passes_off)
    problems = [why for name, why in broken.items() if name in wanted]
    return [pass_ for pass_ in passes if pass_.name in wanted], problems


def _check_needs(app: Hippo, workspace: Workspace, *, offline: bool) -> None:
    """Say all that is missing before anything is spent."""
    needs: list[Callable[[], object]] = [
        partial(app.reviewer, name)
        for name in reviewer_names(app, workspace, "copied" if offline else "model")
    ]
    if not offline:
        needs[:0] = [app.model().describe, app.model(reviewing=True).describe]
    # With reserved paths unknown, no session would point at a note, and all would count as done.
    needs.append(lambda: workspace.note_rules)
    missing = []
    for need in needs:
        try:
            need()
        except HippoError as error:
            missing.append(str(error))
    if missing:
        raise HippoError(". Also, ".join(dict.fromkeys(missing)))
