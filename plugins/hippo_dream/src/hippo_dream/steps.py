"""Works through a window, and takes what is proposed to the gate.

A step catches its own failure and returns how far it came, since that work was paid for.
"""

from collections.abc import Callable, Container, Sequence

from attrs import evolve, frozen

from hippo_core.errors import HippoError
from hippo_core.gate import Gate, Submission
from hippo_core.notes import read_note
from hippo_core.prompting import UnreadableReplyError
from hippo_core.text import count
from hippo_dream import lessons
from hippo_dream.hookspecs import Lesson
from hippo_dream.offline import offline_answers
from hippo_dream.passes import Pass
from hippo_dream.planning import Task, plan
from hippo_dream.proposing import propose
from hippo_dream.report import Result
from hippo_dream.shared_work import OFFLINE, SharedWork, save_shared_work
from hippo_dream.so_far import SoFar
from hippo_dream.state import Answer, DreamState
from hippo_dream.window import Window

Watcher = Callable[[str, int, int], None]
"""Told what is being worked on, the calls done and the calls planned."""


@frozen
class Steps:
    window: Window
    gate: Gate
    damaged: Container[str]
    """The notes that a merge damaged. Their work waits, which keeps the window from moving."""

    def file_handoffs(self, so_far: SoFar) -> SoFar:
        waiting: set[str] = set()
        try:
            for answer in offline_answers(self.window, so_far.state):
                if damaged := self._damaged_in(answer):
                    waiting |= damaged
                elif not so_far.stopped:
                    so_far = self._settle(so_far, answer, None, ", ".join(answer.marks))
        except HippoError as error:
            return so_far.stopped_by(error)
        return so_far.with_pending(*_repairs(waiting))

    def run_passes(self, so_far: SoFar, passes: Sequence[Pass], watch: Watcher) -> SoFar:
        """First the answers that an earlier run left, then new calls."""
        by_name = {pass_.name: pass_ for pass_ in passes}
        try:
            for answer in so_far.state.answers:
                if answer.pass_ in by_name and not self._damaged_in(answer):
                    subject = ", ".join(answer.marks)
                    pass_ = by_name[answer.pass_]
                    so_far = self._attempt(so_far, subject, self._settle, answer, pass_, subject)
            tasks = plan(self.window, so_far.state, passes, self.damaged).tasks
            for done, task in enumerate(tasks):
                watch(task.label, done, len(tasks))
                so_far = self._attempt(so_far, task.subject, self._work, task)
            return so_far.with_pending(*self._pending(so_far.state, passes))
        except HippoError as error:
            return so_far.stopped_by(error)

    def offer_lessons(self, so_far: SoFar, catch_all: str) -> SoFar:
        """Lessons belong to no window, so those that find no room wait for the next dream."""
        waiting = lessons.unoffered(self.window, so_far.state, self.gate.ledger)
        for lesson in waiting[: lessons.MOST_IN_A_DREAM]:
            so_far = self._attempt(so_far, lesson.id, self._offer, lesson, catch_all)
        return so_far

    def _attempt(
        self, so_far: SoFar, subject: str, step: Callable[..., SoFar], *arguments: object
    ) -> SoFar:
        if so_far.skips(subject):
            return so_far
        calls = self.window.app.meter.calls
        after = step(so_far, *arguments)
        model_works = self.window.app.meter.calls > calls and subject not in after.failing
        return evolve(after, failing=frozenset()) if model_works else after

    def _work(self, so_far: SoFar, task: Task) -> SoFar:
        try:
            answer, refused, omissions = propose(self.window, so_far.state, self.gate.ledger, task)
        except (HippoError, UnreadableReplyError) as error:
            return so_far.after_failure(task.pass_.name, task.subject, error)
        state = evolve(so_far.state, answers=(*so_far.state.answers, answer))
        so_far = so_far.with_state(state).with_results(*refused).with_omissions(*omissions)
        return self._settle(so_far, answer, task.pass_, task.subject)

    def _settle(self, so_far: SoFar, answer: Answer, pass_: Pass | None, subject: str) -> SoFar:
        try:
            while answer.changes:
                so_far.state.save(self.window.workspace)
                change = answer.changes[0]
                outcome = self.gate.submit(
                    Submission(answer.first, pass_.name, "model", pass_.criteria)
                    if pass_
                    else Submission(answer.first, OFFLINE, "copied")
                )
                rest = answer.without_first(was_stale=outcome.status == "stale")
                result = Result(answer.pass_, change.note, outcome, change.reason)
                state = so_far.state.with_answer(answer, rest)
                so_far, answer = so_far.with_state(state).with_results(result), rest
            self._tell_team(answer)
            state = so_far.state.with_answer(answer, None)
            so_far = so_far.with_state(state.with_finished(answer.pass_, answer.finished))
            so_far.state.save(self.window.workspace)
        except HippoError as error:
            return so_far.after_failure(answer.pass_, subject, error)
        return so_far

    def _offer(self, so_far: SoFar, lesson: Lesson, catch_all: str) -> SoFar:
        try:
            if note := read_note(self.window.workspace, catch_all):
                outcome = self.gate.submit(lessons.submission(lesson, note, self.gate.ledger))
                result = Result(lessons.LESSONS, catch_all, outcome, lesson.reason)
                so_far = so_far.with_results(result)
                if outcome.status != "stale":
                    offered = (*so_far.state.offered, lesson.id)
                    so_far = so_far.with_state(evolve(so_far.state, offered=offered))
                    so_far.state.save(self.window.workspace)
        except HippoError as error:
            return so_far.after_failure(lessons.LESSONS, lesson.id, error)
        return so_far

    def _tell_team(self, answer: Answer) -> None:
        """Record the answer's work on shared handoffs, so that nobody does it again."""
        window = self.window
        names = {session.id: session.record.shared_as for session in window.sessions}
        work = tuple(
            SharedWork(name, seen.handoff, answer.pass_, note, window.span.until)
            for note, sessions in answer.finished.items()
            for id, seen in sessions.items()
            if (name := names.get(id)) and seen.handoff
        )
        if work:
            save_shared_work(window.workspace, window.app.owner_in(window.workspace.root), work)

    def _damaged_in(self, answer: Answer) -> set[str]:
        return {note for note in answer.marks if note in self.damaged}

    def _pending(self, state: DreamState, passes: Sequence[Pass]) -> list[str]:
        names = {pass_.name for pass_ in passes}
        answers = [answer for answer in state.answers if answer.pass_ in names]
        tasks, waiting = plan(self.window, state, passes, self.damaged)
        return [
            *(
                f"{a.pass_} {', '.join(a.marks)}: {count(len(a.changes), 'proposal')} to review"
                for a in answers
            ),
            *(f"{task.label}: {count(len(task.sessions), 'session')}" for task in tasks),
            *_repairs(waiting.union(*map(self._damaged_in, answers))),
        ]


def _repairs(notes: set[str]) -> list[str]:
    return [f"{note}: waits for `hippo repair`" for note in sorted(notes)]
