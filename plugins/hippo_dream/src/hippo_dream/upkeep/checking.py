"""Works through the sections that are due, and records how far each file is checked."""

from collections import Counter
from collections.abc import Callable, Collection, Container, Sequence

from attrs import evolve, frozen

from hippo_core.errors import HippoError
from hippo_core.gate import Outcome
from hippo_core.hookspecs import hippo_codebase
from hippo_core.notes import (
    Note,
    is_instructions,
    is_record_of_the_past,
    read_documents,
    read_notes,
)
from hippo_core.prompting import UnreadableReplyError
from hippo_core.text import count
from hippo_dream.passes import Pass
from hippo_dream.proposing import OUTLINE
from hippo_dream.reply import Call
from hippo_dream.report import Result
from hippo_dream.so_far import SoFar
from hippo_dream.state import Answer, Checked, DreamState
from hippo_dream.steps import Steps
from hippo_dream.upkeep.leads import Due, Leads
from hippo_dream.upkeep.prompt import Batch, next_batch, request_for
from hippo_dream.upkeep.reply import read_facts


@frozen
class Upkeep:
    steps: Steps
    verify: Pass
    damaged: Container[str]
    watch: Callable[[str], None]

    def check(self, so_far: SoFar, *, until_calls: int | None = None) -> tuple[SoFar, list[str]]:
        """Also says what is left. It starts no call once the run has made `until_calls`."""
        window = self.steps.window
        app = window.app
        code = app.plugins.first(hippo_codebase, app, window.workspace)
        if not (code or so_far.state.overturning):
            return so_far, []
        self.watch("comparing with the code")
        notes, leads = self._files(), Leads(window, code, so_far.state)
        due = sorted(leads.due(list(notes.values())), key=self._urgency)
        left = [one for one in due if self._may_ask(so_far, one.section.path)]
        while left and not so_far.is_over and (not until_calls or app.meter.calls < until_calls):
            batch = next_batch(left, budget := min(self.verify.input_budget_bytes, so_far.room))
            subject = ", ".join(batch.paths)
            self.watch(f"verify {subject}")
            shown = [notes[path] for path in batch.paths]
            after = self.steps.attempt(so_far, subject, self._ask, leads, batch, shown, budget)
            if after.room == so_far.room:
                left = [one for one in left if all(one is not own for own in batch.due)]
            so_far = after
        done = so_far.state.sections
        due = [d for d in due if done.get(d.section.path, {}).get(d.section.key) != d.afterwards]
        state = _advanced(so_far.state, notes, due, code.tip if code else None)
        sections = Counter(one.section.path for one in due)
        pending = [f"verify {path}: {count(n, 'section')}" for path, n in sections.items()]
        return so_far.with_state(state), pending

    def _files(self) -> dict[str, Note]:
        workspace, warn = self.steps.window.workspace, self.steps.window.app.warn
        notes = (
            note
            for note in read_notes(workspace, lambda unreadable: None)
            if self.verify.matches_path(note.path, workspace.settings.notes_dir)
            and self.verify.matches_type(note)
        )
        files = (*notes, *read_documents(workspace, warn))
        return {file.path: file for file in files if not is_record_of_the_past(file)}

    def _may_ask(self, so_far: SoFar, path: str) -> bool:
        is_answered = any(path in answer.sections for answer in so_far.state.answers)
        return not (is_answered or path in self.damaged or f"verify {path}" in so_far.put_off)

    def _urgency(self, due: Due) -> tuple[bool, bool, int, bool]:
        """What every agent reads comes first, and then what is known to be stale."""
        path = due.section.path
        is_note = self.steps.window.workspace.is_note(path)
        return (
            not is_instructions(path),
            not is_note and "/" in path,
            path.count("/"),
            not due.drift,
        )

    def _ask(
        self, so_far: SoFar, leads: Leads, batch: Batch, notes: Sequence[Note], budget: int
    ) -> SoFar:
        steps, window, subject = self.steps, self.steps.window, ", ".join(batch.paths)
        sessions = {taught.session for taught in batch.lessons}
        call = Call(window.app, window.workspace, self.verify, notes, sessions, None, True)
        # Only this run's, since a person may have read an earlier one and be about to approve it.
        held = (
            r for r in so_far.report.results if r.pass_ == "verify" and r.outcome.status == "held"
        )
        known = {f"F{n}": result for n, result in enumerate(held, 1) if result.reason}
        request = request_for(window, leads, batch, known, budget)
        try:
            items = steps.caller.ask(request, OUTLINE, reading=False)
        except (HippoError, UnreadableReplyError) as error:
            failed = so_far.without(*(f"verify {path}" for path in batch.paths))
            smaller = so_far.with_less_room(error, len(request.prompt.encode()))
            return smaller or failed.after_failure("verify", subject, error)
        facts, refusals = read_facts(items, call, [due.section for due in batch.due], steps.gate)
        sections: dict[str, dict[str, Checked]] = {}
        for due in batch.due:
            sections.setdefault(due.section.path, {})[due.section.key] = due.afterwards
        answer = Answer(
            "verify",
            {path: {} for path in batch.paths},
            tuple(
                evolve(change, joins=known[label].outcome.proposals[0] if label in known else "")
                for label, own in facts.items()
                for change in own
            ),
            together=tuple(map(len, facts.values())),
            sections=sections,
        )
        so_far = so_far.with_state(evolve(so_far.state, answers=(*so_far.state.answers, answer)))
        refused = (Result("verify", note, Outcome("refused", why)) for note, why in refusals)
        return steps.settle(so_far.with_results(*refused), answer, self.verify, subject)


def _advanced(
    state: DreamState, paths: Collection[str], due: Sequence[Due], tip: str | None
) -> DreamState:
    """A file with nothing due is checked up to the tip, and its sections need no commit."""
    open_ = {one.section.path for one in due}
    checked = {p: at for p in paths if (at := state.checked.get(p) if p in open_ else tip)}
    sections = {
        path: own
        if path in open_
        else {k: Checked(None, c.leads) for k, c in own.items() if c.leads}
        for path, own in state.sections.items()
        if path in paths
    }
    waiting = {taught.session for one in due for taught in one.lessons}
    return evolve(
        state,
        checked=checked,
        sections={path: own for path, own in sections.items() if own},
        overturning={id: ids for id, ids in state.overturning.items() if id in waiting},
    )
