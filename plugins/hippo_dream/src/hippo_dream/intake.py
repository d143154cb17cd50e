"""Which sessions one run takes up, and which are left after it."""

from collections.abc import Sequence

from attrs import evolve, frozen

from hippo_core.app import Hippo
from hippo_core.storage import DreamLog
from hippo_core.workspace import Workspace
from hippo_dream import team
from hippo_dream.candidates import Candidate, Reach, first_backlog
from hippo_dream.dreamt import Dreamt
from hippo_dream.so_far import SoFar
from hippo_dream.state import reading_label
from hippo_dream.stored import STATE_FILE
from hippo_dream.window import Window, open_window


@frozen
class Intake:
    app: Hippo
    workspace: Workspace
    reach: Reach
    candidates: Sequence[Candidate]

    def open(
        self, so_far: SoFar, log: DreamLog | None, *, is_one_pass: bool
    ) -> tuple[SoFar, Window]:
        """A run of one pass, or an offline one, is done with no session and takes up none."""
        workspace, reach = self.workspace, self.reach
        state, dreamt = so_far.state, Dreamt.load(workspace)
        # Removing the state is how a person starts afresh. The digests are still used.
        if dreamt is None or not workspace.store.exists(STATE_FILE):
            dreamt = first_backlog(self.candidates, state, state.since or reach.until)
            state = state.with_unfinished_work_unseen()
        taken = [c for c in self.candidates if c.began <= reach.until and reach.takes(c, dreamt)]
        if not is_one_pass:
            ids = {candidate.id for candidate in taken}
            unfinished = {c.id for c in taken if not (c.id in dreamt.done or c.record.no_change)}
            if reach.since:
                dreamt = dreamt.with_reopened(ids)
            elif unfinished.isdisjoint(dreamt.reopened):
                dreamt = evolve(dreamt, reopened=())
            dreamt = dreamt if reach.backlog else dreamt.taken_up(ids)
        # One pass that looks back is how a new or edited one catches up with the past.
        repeats = is_one_pass and (reach.since or reach.backlog)
        if not repeats:
            taken = [candidate for candidate in taken if candidate.is_open(dreamt)]
        if log and not (reach.since or repeats):
            state, dreamt = team.with_teams_work(state, dreamt, log, taken)
        if reach.backlog:
            taken.reverse()
        # Those that no model can read must not fill the first wave for good.
        taken.sort(key=lambda candidate: state.setbacks.get(reading_label(candidate.id), 0) > 1)
        window = open_window(
            self.app, workspace, reach.until, taken, {} if repeats else dreamt.done
        )
        dreamt.save(workspace)
        state.save(workspace)
        new = [s for s in window.sessions if not (s.is_teammates and s.shared_work)]
        since = min((so_far.report.since, *(s.last_active for s in new if reach.backlog)))
        so_far = evolve(so_far, state=state, dreamt=dreamt)
        return so_far.reporting(sessions=len(new), since=since), window

    def with_what_waits(self, so_far: SoFar, window: Window) -> SoFar:
        dreamt, nightly = so_far.dreamt, Reach(self.reach.until)
        waiting = {
            c.id
            for c in self.candidates
            if c.id not in dreamt.done
            and not (c.record.no_change or c.is_teammates or nightly.takes(c, dreamt))
        }
        if self.reach.backlog:
            waiting |= _unfinished(window, dreamt)
        return so_far.reporting(
            backlog=len(waiting),
            unlanded=sum(session.progress.unlanded for session in window.sessions),
            ahead=sum(candidate.last_active > window.until for candidate in self.candidates),
        )

    def with_success(self, so_far: SoFar, window: Window) -> SoFar:
        """Once nothing is left that a plain dream would take, whatever is left of the backlog."""
        dreamt, reach, candidates = so_far.dreamt, self.reach, self.candidates
        left = _unfinished(window, dreamt)
        left |= {c.id for c in candidates if not (reach.takes(c, dreamt) or c.is_done(dreamt))}
        if any(c.id in left and Reach(reach.until).takes(c, dreamt) for c in candidates):
            return so_far
        # These marks are of a single pass that went over finished sessions again.
        again = {c.id for c in candidates if c.id not in left and c.is_done(dreamt)}
        return so_far.with_state(so_far.state.without_sessions(again).succeeded(reach.until))


def _unfinished(window: Window, dreamt: Dreamt) -> set[str]:
    return {s.id for s in window.sessions if dreamt.done.get(s.id) != s.progress}
