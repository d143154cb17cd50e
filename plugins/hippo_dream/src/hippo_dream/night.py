"""Works through a window, wave by wave, and records which sessions are done."""

from collections.abc import Callable, Sequence

from attrs import evolve, frozen

from hippo_core.errors import HippoError
from hippo_core.storage import DreamLog
from hippo_core.text import count
from hippo_dream import lessons, team
from hippo_dream.catch_all import catch_all_series, continuation, current_catch_all
from hippo_dream.damaged import DamagedNotes
from hippo_dream.digests.record import save_digest
from hippo_dream.folding import Folding, repairs
from hippo_dream.offline import offline_answers
from hippo_dream.passes import Pass
from hippo_dream.planning import homeless_lessons
from hippo_dream.report import Result
from hippo_dream.so_far import SoFar
from hippo_dream.state import DreamState
from hippo_dream.steps import Steps
from hippo_dream.upkeep.checking import Upkeep
from hippo_dream.upkeep.overturning import with_lessons_of
from hippo_dream.wave import Wave, waves

Watcher = Callable[[str, int, int], None]
"""Told what is being worked on, the sessions that are done, and the sessions in all."""


@frozen
class Night:
    steps: Steps
    damaged: DamagedNotes

    def file_handoffs(self, so_far: SoFar) -> SoFar:
        waiting: set[str] = set()
        so_far, _ = self._catch_alls(so_far)
        try:
            for answer in offline_answers(self.steps.window, so_far.state):
                if damaged := {note for note in answer.marks if note in self.damaged}:
                    waiting |= damaged
                elif not so_far.stopped:
                    so_far = self.steps.settle(so_far, answer, None, ", ".join(answer.marks))
        except HippoError as error:
            return so_far.stopped_by(error)
        return so_far.with_pending(*repairs(waiting))

    def run_passes(
        self,
        so_far: SoFar,
        passes: Sequence[Pass],
        log: DreamLog | None,
        watch: Watcher,
        *,
        is_one_pass: bool,
    ) -> SoFar:
        window, reached = self.steps.window, 0
        total = len(window.sessions)
        # While a pack is broken, its pass cannot have seen them.
        may_close = not (is_one_pass or so_far.report.failures)
        unlanded = {id for id, done in so_far.dreamt.done.items() if done.unlanded}
        unlanded -= {session.id for session in window.sessions}
        unlanded |= {session.id for session in window.sessions if session.progress.unlanded}

        def show(doing: str) -> None:
            watch(f"{reached:,} of {count(total, 'session')}: {doing}", reached, total)

        passes = [p.within(so_far.room) for p in passes]
        folding = Folding(self.steps, passes, self.damaged, is_one_pass, show)
        verify = next((p for p in passes if p.is_core and p.name == "verify"), None)
        upkeep = verify and Upkeep(self.steps, verify, self.damaged, show)
        try:
            so_far = folding.settle_answers(so_far)
            if upkeep and total:
                # Neither the documents nor the sessions may use up every night.
                half = max(1, window.app.config.max_model_calls // 2)
                so_far, _ = upkeep.check(so_far, until_calls=half)
            for wave in waves(window):
                so_far, catch_alls = self._catch_alls(so_far)
                wave = evolve(wave, catch_alls=catch_alls, unlanded=unlanded)
                try:
                    so_far, wave = folding.fold(
                        so_far, wave, is_whole_night=len(wave.sessions) == total
                    )
                finally:
                    # From the saved state, so that what was finished before a Ctrl-C is told too.
                    if log:
                        team.tell(log, wave.sessions, DreamState.load(window.workspace), {})
                pending = folding.pending(so_far.state, wave)
                so_far = so_far.with_pending(
                    *(p for p in pending if p not in so_far.report.pending)
                )
                if upkeep:
                    so_far = so_far.with_state(with_lessons_of(so_far.state, wave))
                if may_close:
                    so_far = self._close(so_far, wave, folding, log)
                reached += len(wave.sessions)
                if so_far.is_over:
                    break
            if upkeep:
                so_far, unchecked = upkeep.check(so_far)
                so_far = so_far.with_pending(*unchecked)
        except HippoError as error:
            return so_far.stopped_by(error)
        later = [f"{count(total - reached, 'further session')}"] if reached < total else []
        return so_far.with_pending(*later)

    def offer_lessons(self, so_far: SoFar) -> SoFar:
        """Plugins' lessons belong to no window, so those that find no room wait for the next."""
        so_far, catch_alls = self._catch_alls(so_far)
        if not catch_alls or catch_alls[-1] in self.damaged:
            return so_far
        waiting = lessons.unoffered(self.steps.window, so_far.state, self.steps.gate.ledger)
        for lesson in waiting[: lessons.MOST_IN_A_DREAM]:
            so_far = self.steps.attempt(so_far, lesson.id, self.steps.offer, lesson, catch_alls[-1])
        return so_far

    def _close(self, so_far: SoFar, wave: Wave, folding: Folding, log: DreamLog | None) -> SoFar:
        open_ = set(folding.unfinished(so_far.state, wave))
        done = {session.id: session.progress for session in wave.sessions if session not in open_}
        for id, turns in so_far.state.shown.items():
            digest = wave.digests.get(id)
            # A pass stood in for its reading, and wrote no digest.
            if digest and id in done and digest.turns < turns and not done[id].unlanded:
                save_digest(wave.window.workspace, evolve(digest, turns=turns, characters=0))
        if log:
            team.tell(log, wave.sessions, so_far.state, done)
        dreamt, state = so_far.dreamt.with_done(done), so_far.state.without_sessions(done)
        dreamt.save(wave.window.workspace)
        state.save(wave.window.workspace)
        homeless = sum(homeless_lessons(wave, s) for s in wave.sessions if s.id in done)
        return evolve(so_far, dreamt=dreamt, state=state).reporting(
            done=(so_far.report.done or 0) + len(done), homeless=so_far.report.homeless + homeless
        )

    def _catch_alls(self, so_far: SoFar) -> tuple[SoFar, list[str]]:
        """The series, having started its next note if the last one is full."""
        app, workspace, gate = self.steps.window.app, self.steps.window.workspace, self.steps.gate
        current = None
        with gate.writing(), app.as_warning():
            current = current_catch_all(workspace)
        if current is None:
            return so_far, []
        note, number = current
        # Proposals that a capped run left for this note belong above the link to the next.
        settled = all(note.path not in answer.marks for answer in so_far.state.answers)
        submission = continuation(workspace, note, number)
        if submission and settled and note.path not in self.damaged:
            outcome, following = gate.submit(submission), submission.changes[0]
            result = Result(submission.pass_, following.note, outcome, following.reason)
            so_far = so_far.with_results(result)
            if outcome.status == "applied":
                so_far = so_far.with_state(so_far.state.carried_over(note.path, following.note))
                so_far.state.save(workspace)
                number += 1
        return so_far, catch_all_series(workspace, number)
