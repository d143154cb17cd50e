"""Works through a window: asks each pass's model, and takes its proposals to the gate."""

from collections.abc import Callable, Sequence

from hippo_core.dream import lessons
from hippo_core.dream.folding import OFFLINE
from hippo_core.dream.offline import offline_answers
from hippo_core.dream.passes import Pass
from hippo_core.dream.planning import Task, plan
from hippo_core.dream.prompt import build_prompt
from hippo_core.dream.reply import read_reply
from hippo_core.dream.report import Report, Result
from hippo_core.dream.state import Answer, DreamState
from hippo_core.dream.window import Window
from hippo_core.gate.changes import Change, Outcome, Submission
from hippo_core.gate.gate import Gate
from hippo_core.lessons import Lesson
from hippo_core.metering import CapReachedError, Meter
from hippo_core.models import ModelAuthError, ModelError, ModelQuotaError
from hippo_core.notes.note import read_note
from hippo_core.prompting import UnreadableReplyError
from hippo_core.redaction import redact
from hippo_core.text import count, estimate_tokens, one_line

_FAILED_NOTES_IN_A_ROW = 3
_REVIEW_TOKENS = 3000

Watcher = Callable[[str, int, int], None]
"""Told what is being worked on, the calls done and the calls planned."""


class Dreamer:
    def __init__(
        self, window: Window, state: DreamState, gate: Gate, meter: Meter, report: Report
    ) -> None:
        self._window, self._state, self._gate = window, state, gate
        self._meter, self._report = meter, report
        self._failing: set[str] = set()

    def file_handoffs(self) -> None:
        for answer in offline_answers(self._window, self._state):
            if not self._window.must_wait(answer.marks):
                self._settle(answer, None)

    def run(self, passes: Sequence[Pass], watch: Watcher) -> None:
        try:
            self._run(passes, watch)
        except CapReachedError as cap:
            self._report.cap = str(cap)
        finally:
            self._report.pending += self._pending(passes)

    def offer_lessons(self, catch_all: str) -> None:
        """Lessons belong to no window, so those that find no room wait for the next dream."""
        waiting = lessons.unoffered(self._window, self._state, self._gate.ledger)
        try:
            for lesson in waiting[: lessons.MOST_IN_A_DREAM]:
                self._attempt(lessons.LESSONS, lesson.id, self._offer, lesson, catch_all)
        except CapReachedError as cap:
            self._report.cap = str(cap)

    def _offer(self, lesson: Lesson, catch_all: str) -> None:
        workspace = self._window.workspace
        if note := read_note(workspace, catch_all):
            submission = lessons.submission(lesson, note, self._gate.ledger)
            outcome = self._gate.submit(submission, self._meter.reviewer)
            self._report.results.append(Result(lessons.LESSONS, catch_all, outcome, lesson.reason))
            if outcome.status != "stale":
                self._state.offered.append(lesson.id)
                self._state.save(workspace)

    def _run(self, passes: Sequence[Pass], watch: Watcher) -> None:
        by_name = {pass_.name: pass_ for pass_ in passes}
        for answer in [answer for answer in self._state.answers if answer.pass_ in by_name]:
            if self._window.must_wait(answer.marks):
                continue
            self._attempt(
                answer.pass_, ", ".join(answer.marks), self._settle, answer, by_name[answer.pass_]
            )
        tasks = self._unanswered(passes)
        for done, task in enumerate(tasks):
            watch(task.label, done, len(tasks))
            self._attempt(task.pass_.name, task.subject, self._work, task)

    def _unanswered(self, passes: Sequence[Pass]) -> list[Task]:
        answered = {(answer.pass_, note) for answer in self._state.answers for note in answer.marks}
        tasks = plan(self._window, self._state, passes)
        return [t for t in tasks if not any((t.pass_.name, note) in answered for note in t.notes)]

    def _attempt(
        self, pass_: str, subject: str, work: Callable[..., None], *arguments: object
    ) -> None:
        """One note's failure holds up no other, unless it looks like the model's own."""
        if len(self._failing) >= _FAILED_NOTES_IN_A_ROW or subject in self._failing:
            return
        calls = self._meter.calls
        try:
            work(*arguments)
        except (ModelAuthError, ModelQuotaError):
            raise
        except (ModelError, UnreadableReplyError) as error:
            label = f"{pass_} {subject}"
            self._report.failures.append(f"{label}: {error}")
            self._state.setbacks[label] = self._state.setbacks.get(label, 0) + 1
            self._failing.add(subject)
        else:
            if self._meter.calls > calls:
                self._failing.clear()

    def _work(self, task: Task) -> None:
        window = self._window
        notes = [note for path in task.notes if (note := read_note(window.workspace, path))]
        prompt = (
            build_prompt(window, self._state, self._gate.ledger, task, notes) if notes else None
        )
        answer = Answer(task.pass_.name, task.marks, [])
        if prompt:
            # A proposal that cannot be reviewed is no progress, so its review is reserved too.
            reserved = min(2, window.app.config.max_model_calls)
            self._meter.check_room(
                reserved, estimate_tokens(prompt.request.prompt) + _REVIEW_TOKENS
            )
            text = self._meter.proposer.complete(prompt.request).text
            self._report.omissions += [f"{task.label}: {o}" for o in prompt.omissions]
            try:
                items = list(read_reply(text, window, task, notes))
            except UnreadableReplyError as error:
                raise UnreadableReplyError(
                    f"the model replied {one_line(redact(text), 80)!r}, which is no list of "
                    f"proposals ({error}); check the model with `hippo doctor --model`"
                ) from None
            for item in items:
                if isinstance(item, Change):
                    answer.changes.append(item)
                else:
                    self._report.results.append(
                        Result(answer.pass_, item[0], Outcome("refused", item[1]))
                    )
        self._state.answers.append(answer)
        self._settle(answer, task.pass_)

    def _settle(self, answer: Answer, pass_: Pass | None) -> None:
        workspace = self._window.workspace
        while answer.changes:
            self._state.save(workspace)
            change = answer.changes[0]
            submission = (
                Submission((change,), pass_.name, "model", pass_.criteria)
                if pass_
                else Submission((change,), OFFLINE, "copied")
            )
            outcome = self._gate.submit(submission, self._meter.reviewer)
            self._report.results.append(Result(answer.pass_, change.note, outcome, change.reason))
            if outcome.status == "stale":
                answer.stale.append(change.note)
            del answer.changes[0]
        self._window.tell_team(answer)
        self._state.finish(answer)
        self._state.answers = [other for other in self._state.answers if other is not answer]
        self._state.save(workspace)

    def _pending(self, passes: Sequence[Pass]) -> list[str]:
        names = {pass_.name for pass_ in passes}
        return [
            *(
                f"{answer.pass_} {', '.join(answer.marks)}: "
                f"{count(len(answer.changes), 'proposal')} to review"
                for answer in self._state.answers
                if answer.pass_ in names
            ),
            *(
                f"{task.label}: {count(len(task.visits), 'session')}"
                for task in self._unanswered(passes)
            ),
        ]
