"""Takes one wave from its turns to the notes: reading, then the passes."""

from collections.abc import Callable, Container, Iterable, Sequence

from attrs import frozen

from hippo_core.errors import HippoError
from hippo_core.text import count
from hippo_dream.news import news_in
from hippo_dream.passes import Pass
from hippo_dream.planning import Job, Plan, Task, next_task, plan, reading_budget, size_if_whole
from hippo_dream.reading.parts import next_parts
from hippo_dream.so_far import SoFar
from hippo_dream.state import Answer, DreamState, reading_label
from hippo_dream.steps import Steps
from hippo_dream.wave import Wave
from hippo_dream.window import SessionSoFar


@frozen
class Folding:
    steps: Steps
    passes: Sequence[Pass]
    damaged: Container[str]
    """The notes that a merge damaged. Their work waits, and so their sessions are not done."""
    is_one_pass: bool
    watch: Callable[[str], None]

    def settle_answers(self, so_far: SoFar) -> SoFar:
        """Those that an earlier run left."""
        by_name = {pass_.name: pass_ for pass_ in self.passes}
        for answer in so_far.state.answers:
            if answer.pass_ in by_name and not self._damaged_in(answer):
                subject, pass_ = ", ".join(answer.marks), by_name[answer.pass_]
                so_far = self.steps.attempt(
                    so_far, subject, self.steps.settle, answer, pass_, subject
                )
        return so_far

    def fold(self, so_far: SoFar, wave: Wave, *, is_whole_night: bool) -> tuple[SoFar, Wave]:
        """One call at a time, since its digests or its refusal can change what is left."""
        open_ = self.unfinished(so_far.state, wave)
        size = size_if_whole(wave, open_, reading_budget(self.passes, so_far.room))
        try:
            while not so_far.is_over:
                budget = reading_budget(self.passes, so_far.room)
                whole = is_whole_night and size <= budget
                after = None if whole else self._read(so_far, wave, open_, budget)
                if not after:
                    planned = self._plan(so_far.state, wave)
                    left_over = self._left_over(so_far.state, wave, planned)
                    asked = self._ask(so_far, wave, planned.jobs, left_over, whole=whole)
                    after = asked or self._read(so_far, wave, left_over, budget)
                if not after:
                    break
                so_far = after
                wave = wave.reloaded()
            return so_far.with_state(self._without_idle_work(so_far, wave)), wave
        except HippoError as error:  # What was paid for so far is kept.
            return so_far.stopped_by(error), wave

    def _without_idle_work(self, so_far: SoFar, wave: Wave) -> DreamState:
        """What needs no call is finished even after a cap, so that its sessions count as done."""
        state = so_far.state
        for job in self._plan(state, wave).jobs if so_far.is_over else ():
            while task := next_task(wave, state, job, so_far.room, whole=False):
                if _is_answered(job, state.answers) or news_in(wave, task):
                    break
                state = state.with_finished(job.pass_.name, task.marks)
        return state

    def unfinished(self, state: DreamState, wave: Wave) -> list[SessionSoFar]:
        open_ = self._plan(state, wave).sessions
        open_.update(self._unshown(state, wave))
        unsettled = {
            id for answer in self._answers(state) for own in answer.marks.values() for id in own
        }
        return [session for session in wave.sessions if session in open_ or session.id in unsettled]

    def pending(self, state: DreamState, wave: Wave) -> list[str]:
        answers = self._answers(state)
        jobs, waiting = planned = self._plan(state, wave)
        unread = self._left_over(state, wave, planned)
        return [
            *(
                f"{a.pass_} {', '.join(a.marks)}: {count(a.proposals, 'proposal')} to review"
                for a in answers
            ),
            *(
                f"{job.label}: {count(len(job.all_sessions), 'session')}"
                for job in jobs
                if not _is_answered(job, answers)
            ),
            *([f"{count(len(unread), 'session')} to read"] if unread else ()),
            *repairs(set(waiting).union(*map(self._damaged_in, answers))),
        ]

    def _read(
        self, so_far: SoFar, wave: Wave, sessions: Sequence[SessionSoFar], budget: int
    ) -> SoFar | None:
        labels = {s: reading_label(s.id) for s in sessions if wave.unread(s)}
        unread = [session for session, label in labels.items() if label not in so_far.put_off]
        if not unread:
            return None
        # Those of a failed call go last and by halves, so that the one at fault is soon alone.
        setbacks = {session: so_far.state.setbacks.get(labels[session], 0) for session in unread}
        fewest = min(setbacks.values())
        first = [session for session in unread if setbacks[session] == fewest]
        parts = next_parts(wave, first[: len(first) // 2 or 1] if fewest else first, budget)
        self.watch(f"reading {count(len(parts), 'session')}")
        return self.steps.attempt(so_far, parts[0].session.id, self.steps.read, wave, parts, budget)

    def _ask(
        self,
        so_far: SoFar,
        wave: Wave,
        jobs: Sequence[Job],
        left_over: Sequence[SessionSoFar],
        *,
        whole: bool,
    ) -> SoFar | None:
        state = so_far.state
        for job in jobs:
            if job.label in so_far.put_off or so_far.skips(job.subject):
                continue
            if not _is_answered(job, state.answers) and (
                task := next_task(wave, state, job, so_far.room, whole=whole)
            ):
                if whole:
                    task = task._replace(reading=self._read_by(state, wave, task, jobs, left_over))
                self.watch(job.label)
                return self.steps.attempt(so_far, job.subject, self.steps.ask, wave, task)
        return None

    def _read_by(
        self,
        state: DreamState,
        wave: Wave,
        task: Task,
        jobs: Sequence[Job],
        left_over: Sequence[SessionSoFar],
    ) -> list[SessionSoFar]:
        """On a night that is shown whole, the pass that is best placed to write digests reads."""
        pass_, shown = task.job.pass_, [share.session for share in task.shares if share.lines]
        if not pass_.can_digest:
            return [] if any(other.can_digest for other in self.passes) else shown
        if pass_.name == "consolidate":
            return [*filter(wave.unread, shown), *left_over]
        if any(job.pass_.can_digest and job.pass_.name == "consolidate" for job in jobs):
            return []
        unshown = self._unshown(state, wave)
        return [*filter(unshown.__contains__, shown), *left_over]

    def _plan(self, state: DreamState, wave: Wave) -> Plan:
        return plan(wave, state, self.passes, self.damaged)

    def _left_over(self, state: DreamState, wave: Wave, planned: Plan) -> list[SessionSoFar]:
        """Those that are unread, and that no pass is going to be shown."""
        to_show = planned.sessions
        return [session for session in self._unshown(state, wave) if session not in to_show]

    def _unshown(self, state: DreamState, wave: Wave) -> list[SessionSoFar]:
        """Those that no model has read to their end. A run of one pass is done with no session."""
        return [
            session
            for session in wave.sessions
            if not self.is_one_pass
            # The others matter only to the notes that they used.
            and session.teaches_catch_all
            and state.shown.get(session.id, 0) < session.progress.turns
            and wave.unread(session)
        ]

    def _answers(self, state: DreamState) -> list[Answer]:
        names = {pass_.name for pass_ in self.passes}
        return [answer for answer in state.answers if answer.pass_ in names]

    def _damaged_in(self, answer: Answer) -> set[str]:
        return {note for note in answer.marks if note in self.damaged}


def _is_answered(job: Job, answers: Iterable[Answer]) -> bool:
    return any(a.pass_ == job.pass_.name and a.marks.keys() & job.sessions.keys() for a in answers)


def repairs(notes: Iterable[str]) -> list[str]:
    return [f"{note}: waits for `hippo repair`" for note in sorted(notes)]
