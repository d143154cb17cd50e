"""One dream, from the ingest before it to the report after it."""

from collections.abc import Sequence
from contextlib import ExitStack
from datetime import datetime
from typing import NamedTuple

from attrs import evolve

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import BusyError, HippoError
from hippo_core.gate import Gate
from hippo_core.history import ingest
from hippo_core.redaction import redact
from hippo_core.storage import DreamLog
from hippo_core.text import one_line
from hippo_core.workspace import Workspace
from hippo_dream import team
from hippo_dream.calling import Caller, Rehearsal, room_in
from hippo_dream.candidates import Reach, all_candidates
from hippo_dream.damaged import DamagedNotes
from hippo_dream.dry_run import DryRunStore
from hippo_dream.intake import Intake
from hippo_dream.needs import check_needs, chosen_passes
from hippo_dream.night import Night, Watcher
from hippo_dream.passes import Pass
from hippo_dream.report import Report
from hippo_dream.shared_work import OFFLINE
from hippo_dream.so_far import SoFar
from hippo_dream.state import DreamState, Failure
from hippo_dream.steps import Steps
from hippo_dream.stored import FIRST_WINDOW
from hippo_recall.catching_up import embed_what_is_new, update_records_of


class _Request(NamedTuple):
    """What one run is asked to do."""

    passes: Sequence[Pass]
    only: str | None
    """The one pass, or `OFFLINE`."""
    reach: Reach
    caller: Caller
    watch: Watcher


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
        passes, problems = ([], []) if offline else chosen_passes(app, stage, only)
        state, until = DreamState.load(stage), clock.now()
        # Pinned at once, so that whatever stops the first dream, the next one starts no later.
        start = state.since or state.last_success or until - FIRST_WINDOW
        state = evolve(state, since=start if start <= until else until - FIRST_WINDOW)
        if rehearsal:
            rehearsal.reviews = sum(answer.proposals for answer in state.answers)
            state = evolve(state, answers=tuple(evolve(a, changes=()) for a in state.answers))
        only = OFFLINE if offline else only
        reach, caller = Reach(until, since, backlog), rehearsal or Caller(app)
        request = _Request(passes, only, reach, caller, watch)
        report = Report(since or state.since or start, until, dry_run, failures=tuple(problems))
        so_far = SoFar(state, report, room=room_in(app))
        try:
            check_needs(app, stage, offline=offline, with_models=not (offline or rehearsal))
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
    passes, only, reach, caller, watch = request
    gate = Gate(app, workspace)
    damaged = DamagedNotes(app, workspace, gate.ledger)
    try:
        sound = damaged.sound_at_merge(so_far.state.sound_at_merge)
        so_far = so_far.with_state(evolve(so_far.state, sound_at_merge=sound))
        candidates = all_candidates(app, workspace, reach.until, other_machines=log is not None)
        intake = Intake(app, workspace, reach, candidates)
        so_far, window = intake.open(so_far, log, is_one_pass=bool(only or not passes))
        night = Night(Steps(window, gate, caller), damaged)
        if only == OFFLINE and not passes:
            return night.file_handoffs(so_far)
        log = None if so_far.report.dry_run else log
        if passes:
            so_far = night.run_passes(so_far, passes, log, watch, is_one_pass=bool(only))
        else:
            so_far, window = so_far.reporting(sessions=0), evolve(window, sessions=())
        so_far = intake.with_what_waits(so_far, window)
        if only or so_far.report.failures:
            return so_far
        so_far = intake.with_success(so_far, window)
        if not so_far.report.cap and caller.can_review:
            return night.offer_lessons(so_far)
    except HippoError as error:
        return so_far.stopped_by(error)
    return so_far


def _with_failure(so_far: SoFar, only: str | None) -> DreamState:
    """The state with this run's failure, or without an earlier one that this run has mended."""
    state, report = so_far.state, so_far.report
    if report.failures:
        cause = one_line(redact(report.failures[0]), 300)
        return evolve(state, failure=Failure(report.until, cause, only))
    if state.failure and only in (None, state.failure.only):
        return evolve(state, failure=None)
    return state
