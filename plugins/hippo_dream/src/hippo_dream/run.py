"""One dream, from the ingest before it to the report after it."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from datetime import datetime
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
from hippo_dream.calling import Caller, Rehearsal, room_in
from hippo_dream.candidates import FIRST_WINDOW, Candidate, Reach, all_candidates, first_backlog
from hippo_dream.core_pack import PACKS
from hippo_dream.damaged import DamagedNotes
from hippo_dream.dreamt import Dreamt
from hippo_dream.dry_run import DryRunStore
from hippo_dream.night import Night, Watcher
from hippo_dream.passes import Pass, load_passes
from hippo_dream.report import Report
from hippo_dream.settings import DreamSettings
from hippo_dream.shared_work import OFFLINE
from hippo_dream.so_far import SoFar
from hippo_dream.state import DreamState, Failure
from hippo_dream.steps import Steps
from hippo_dream.stored import STATE_FILE
from hippo_dream.window import Window, open_window
from hippo_recall.catching_up import embed_what_is_new, update_records_of


@frozen
class _Request:
    """What one run is asked to do."""

    passes: Sequence[Pass]
    only: str | None
    """The one pass, or `OFFLINE`. Such a run is done with no session."""
    offline: bool
    reach: Reach
    caller: Caller
    watch: Watcher

    @property
    def repeats(self) -> bool:
        """One pass that looks back is how a new or edited one catches up with the past."""
        return bool(self.only and (self.reach.since or self.reach.backlog))


def dream(
    app: Hippo,
    workspace: Workspace,
    *,
    only: str | None = None,
    offline: bool = False,
    dry_run: bool = False,
    since: datetime | None = None,
    backlog: bool = False,
    rehearsal: Rehearsal | None = None,
    watch: Watcher = lambda doing, done, total: None,
) -> Report:
    """Run every pass, or `only` one. What goes wrong on the way is in the report's `failures`.

    A `rehearsal` takes the place of the models, and nothing is written, not even the report.
    """
    dry_run = dry_run or rehearsal is not None
    stage = evolve(workspace, store=DryRunStore(workspace.store)) if dry_run else workspace
    with app.lock("dream", workspace, wait=0):
        passes, problems = ([], []) if offline else _chosen_passes(app, stage, only)
        state, until = DreamState.load(stage), clock.now()
        # Pinned at once, so that whatever stops the first dream, the next one starts no later.
        start = state.since or state.last_success or until - FIRST_WINDOW
        state = evolve(state, since=start if start <= until else until - FIRST_WINDOW)
        if rehearsal:
            rehearsal.reviews = sum(answer.proposals for answer in state.answers)
            state = evolve(state, answers=tuple(evolve(a, changes=()) for a in state.answers))
        only = OFFLINE if offline else only
        reach, caller = Reach(until, since, backlog), rehearsal or Caller(app)
        request = _Request(passes, only, offline, reach, caller, watch)
        report = Report(since or state.since or start, until, dry_run, failures=tuple(problems))
        so_far = SoFar(state, report, room=room_in(app.config.context_window))
        try:
            _check_needs(app, stage, offline=offline, with_models=not (offline or rehearsal))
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
                so_far = _work(app, stage, request, so_far, None if offline else log)
            if app.meter.calls and not dry_run:
                embed_what_is_new(app)
        except HippoError as error:
            so_far = so_far.stopped_by(error)
        _with_failure(so_far, only).save(stage)
        spent = evolve(so_far.report, calls=app.meter.calls, tokens=app.meter.tokens)
        return spent if rehearsal else spent.saved(workspace.store)


def _work(
    app: Hippo, workspace: Workspace, request: _Request, so_far: SoFar, log: DreamLog | None
) -> SoFar:
    gate, reach = Gate(app, workspace), request.reach
    damaged = DamagedNotes(app, workspace, gate.ledger)
    try:
        sound = damaged.sound_at_merge(so_far.state.sound_at_merge)
        so_far = so_far.with_state(evolve(so_far.state, sound_at_merge=sound))
        candidates = all_candidates(app, workspace, reach.until, other_machines=log is not None)
        so_far, window = _open(app, workspace, request, so_far, candidates, log)
        night = Night(Steps(window, gate, request.caller), damaged)
        if request.offline:
            return night.file_handoffs(so_far)
        log, is_one_pass = None if so_far.report.dry_run else log, bool(request.only)
        so_far = night.run_passes(
            so_far, request.passes, log, request.watch, is_one_pass=is_one_pass
        )
        so_far = _with_what_waits(so_far, candidates, window, reach)
        if request.only or so_far.report.failures:
            return so_far
        so_far = _with_success(so_far, candidates, window, reach)
        if not so_far.report.cap and request.caller.can_review:
            return night.offer_lessons(so_far)
    except HippoError as error:
        return so_far.stopped_by(error)
    return so_far


def _open(
    app: Hippo,
    workspace: Workspace,
    request: _Request,
    so_far: SoFar,
    candidates: Sequence[Candidate],
    log: DreamLog | None,
) -> tuple[SoFar, Window]:
    state, reach, dreamt = so_far.state, request.reach, Dreamt.load(workspace)
    # Removing the state is how a person starts afresh. The digests are still used.
    if dreamt is None or not workspace.store.exists(STATE_FILE):
        dreamt = first_backlog(candidates, state, state.since or reach.until)
        state = state.with_unfinished_work_unseen()
    has_work = request.passes or request.offline
    taken = [
        c for c in candidates if has_work and c.began <= reach.until and reach.takes(c, dreamt)
    ]
    if not request.only:
        ids = [candidate.id for candidate in taken]
        dreamt = dreamt.with_reopened(ids) if reach.since else evolve(dreamt, reopened=())
        dreamt = dreamt if reach.backlog else dreamt.taken_up(set(ids))
    if not request.repeats:
        taken = [candidate for candidate in taken if candidate.is_open(dreamt)]
    if log and not (reach.since or request.repeats):
        state, dreamt = team.with_teams_work(state, dreamt, log, taken)
    if reach.backlog:
        taken.reverse()
    window = open_window(app, workspace, reach.until, taken, {} if request.repeats else dreamt.done)
    dreamt.save(workspace)
    state.save(workspace)
    new = [s for s in window.sessions if not (s.is_teammates and s.shared_work)]
    since = min((so_far.report.since, *(s.last_active for s in new if reach.backlog)))
    so_far = evolve(so_far, state=state, dreamt=dreamt)
    return so_far.reporting(sessions=len(new), since=since), window


def _with_what_waits(
    so_far: SoFar, candidates: Sequence[Candidate], window: Window, reach: Reach
) -> SoFar:
    dreamt, nightly = so_far.dreamt, Reach(reach.until)
    past = [c for c in candidates if c.id not in dreamt.done and not c.record.no_change]
    return so_far.reporting(
        backlog=sum(
            not (candidate.is_teammates or nightly.takes(candidate, dreamt)) for candidate in past
        ),
        unlanded=sum(session.progress.unlanded for session in window.sessions),
        ahead=sum(candidate.last_active > reach.until for candidate in candidates),
    )


def _with_success(
    so_far: SoFar, candidates: Sequence[Candidate], window: Window, reach: Reach
) -> SoFar:
    """Once nothing is left that a plain dream would take, whatever is left of the backlog."""
    dreamt, nightly = so_far.dreamt, Reach(reach.until)
    left = {s.id for s in window.sessions if dreamt.done.get(s.id) != s.progress}
    left |= {c.id for c in candidates if not (reach.takes(c, dreamt) or c.is_done(dreamt))}
    if any(c.id in left and nightly.takes(c, dreamt) for c in candidates):
        return so_far
    # These marks are of a single pass that went over finished sessions again.
    again = {c.id for c in candidates if c.id not in left and c.is_done(dreamt)}
    return so_far.with_state(so_far.state.without_sessions(again).succeeded(reach.until))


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


def _check_needs(app: Hippo, workspace: Workspace, *, offline: bool, with_models: bool) -> None:
    """Say all that is missing before anything is spent."""
    needs: list[Callable[[], object]] = [
        partial(app.reviewer, name)
        for name in reviewer_names(app, workspace, "copied" if offline else "model")
    ]
    if with_models:
        models = (app.model(), app.model(reviewing=True), app.model(reading=True))
        needs[:0] = [model.describe for model in models]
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
