"""The single steps of a dream: a reading call, a pass's call, and taking an answer to the gate.

A step catches its own failure and returns how far it came, since that work was paid for.
"""

from collections.abc import Callable, Sequence

from attrs import evolve, frozen

from hippo_core.errors import HippoError
from hippo_core.gate import Gate, Submission
from hippo_core.hookspecs import hippo_digested
from hippo_core.notes import Note, read_note
from hippo_core.prompting import UnreadableReplyError
from hippo_dream import lessons
from hippo_dream.calling import Caller
from hippo_dream.catch_all import current_catch_all
from hippo_dream.digests.record import save_digest
from hippo_dream.hookspecs import Lesson
from hippo_dream.news import news_in
from hippo_dream.passes import Pass
from hippo_dream.planning import Task
from hippo_dream.prompt import build_prompt
from hippo_dream.proposing import propose
from hippo_dream.reading.parts import Part
from hippo_dream.reading.prompt import reading_request
from hippo_dream.reading.reply import DIGEST_OUTLINE, Reading, read_digests, read_through
from hippo_dream.report import Result
from hippo_dream.shared_work import OFFLINE, SharedWork, save_shared_work
from hippo_dream.so_far import SoFar
from hippo_dream.state import Answer, reading_label
from hippo_dream.wave import Wave
from hippo_dream.window import Window


@frozen
class Steps:
    window: Window
    gate: Gate
    caller: Caller

    def attempt(
        self, so_far: SoFar, subject: str, step: Callable[..., SoFar], *arguments: object
    ) -> SoFar:
        if so_far.skips(subject):
            return so_far
        calls = self.window.app.meter.calls
        after = step(so_far, *arguments)
        model_works = self.window.app.meter.calls > calls and subject not in after.failing
        return evolve(after, failing=frozenset()) if model_works else after

    def read(self, so_far: SoFar, wave: Wave, parts: Sequence[Part], budget: int) -> SoFar:
        ids = [part.session.id for part in parts]
        outline = {"type": "array", "items": DIGEST_OUTLINE}
        try:
            items = self.caller.ask(reading_request(wave, parts, budget), outline, reading=True)
            reading = read_digests(items, wave, parts)
            silent = {part.session.id: read_through(wave, part) for part in parts}
            so_far = self._keep(so_far, reading._replace(digests=silent | reading.digests))
        except (HippoError, UnreadableReplyError) as error:
            size = sum(len(part.text.encode()) for part in parts)
            failed = so_far.without(*map(reading_label, ids))
            return so_far.with_less_room(error, size) or failed.after_failure(
                "reading", ids[0], error, alongside=ids[1:]
            )
        return so_far

    def ask(self, so_far: SoFar, wave: Wave, task: Task) -> SoFar:
        job, prompt, state = task.job, None, so_far.state
        try:
            if (news := news_in(wave, task)) is None:
                return so_far.with_state(state.with_finished(job.pass_.name, task.marks))
            prompt = build_prompt(wave, self.gate.ledger, task, news)
            answer, unsubmitted, reading = propose(wave, self.caller, task, news.notes, prompt)
            so_far = self._keep(so_far, reading)
        except (HippoError, UnreadableReplyError) as error:
            smaller = prompt and so_far.with_less_room(error, prompt.size)
            return smaller or so_far.without(job.label).after_failure(
                job.pass_.name, job.subject, error
            )
        state = evolve(state, shown=state.shown | prompt.read)
        so_far = so_far.with_state(evolve(state, answers=(*state.answers, answer)))
        so_far = so_far.with_omissions(*(f"{job.label}: {what}" for what in prompt.omissions))
        return self.settle(so_far.with_results(*unsubmitted), answer, job.pass_, job.subject)

    def settle(self, so_far: SoFar, answer: Answer, pass_: Pass | None, subject: str) -> SoFar:
        try:
            while answer.changes:
                so_far.state.save(self.window.workspace)
                change = answer.changes[0]
                outcome = self.gate.submit(
                    Submission(answer.first, pass_.name, "model", pass_.criteria)
                    if pass_
                    else Submission(answer.first, OFFLINE, "copied")
                )
                if outcome.status == "refused" and (moved := self._to_catch_all(answer)):
                    so_far, answer = (
                        so_far.with_state(so_far.state.with_answer(answer, moved)),
                        moved,
                    )
                    continue
                rest = answer.without_first(was_stale=outcome.status == "stale")
                if outcome.status in ("refused", "rejected"):
                    rest = _with_first_lesson(answer, rest)
                result = Result(answer.pass_, change.note, outcome, change.reason)
                state = so_far.state.with_answer(answer, rest)
                so_far, answer = so_far.with_state(state).with_results(result), rest
            self._tell_team(answer)
            so_far = so_far.with_state(so_far.state.with_settled(answer))
            so_far.state.save(self.window.workspace)
        except HippoError as error:
            return so_far.after_failure(answer.pass_, subject, error)
        return so_far.without(f"{answer.pass_} {subject}") if answer.stale else so_far

    def offer(self, so_far: SoFar, lesson: Lesson, catch_all: str) -> SoFar:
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

    def _to_catch_all(self, answer: Answer) -> Answer | None:
        """The next lesson is not lost because the note that was to be started for it was not."""
        change, *group = answer.first
        workspace = self.window.workspace
        if group or change.kind != "append" or change.seen or workspace.store.exists(change.note):
            return None
        if not (current := current_catch_all(workspace)):
            return None
        subject, (note, _) = Note(change.note, "").name, current
        moved = evolve(change, note=note.path, seen=note.digest, heading=subject)
        return evolve(answer, changes=(moved, *answer.changes[1:]))

    def _keep(self, so_far: SoFar, reading: Reading) -> SoFar:
        for digest in reading.digests.values():
            save_digest(self.window.workspace, digest)
        self.window.app.plugins.call(hippo_digested, self.window.app, list(reading.digests))
        return so_far.reporting(dropped=(*so_far.report.dropped, *reading.dropped))

    def _tell_team(self, answer: Answer) -> None:
        """Record the answer's work on shared handoffs, so that nobody does it again."""
        window = self.window
        names = {session.id: session.record.shared_as for session in window.sessions}
        work = tuple(
            SharedWork(name, seen.handoff, answer.pass_, note, window.until)
            for note, sessions in answer.finished.items()
            for id, seen in sessions.items()
            if (name := names.get(id)) and seen.handoff
        )
        if work:
            save_shared_work(window.workspace, window.app.owner_in(window.workspace.root), work)


def _with_first_lesson(answer: Answer, rest: Answer) -> Answer:
    """The lesson with which a note was to start is offered once more, without that note."""
    if [change.kind for change in answer.first] != ["create", "append"] or answer.first[1].seen:
        return rest
    return evolve(rest, changes=(answer.first[1], *rest.changes), together=(1, *rest.together))
