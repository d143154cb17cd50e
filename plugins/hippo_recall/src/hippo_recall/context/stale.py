"""Marks the parts of a context that name what the code has lost."""

from collections.abc import Sequence

from hippo_core.stale_marks import StaleMarks
from hippo_recall.context.parts import Part
from hippo_recall.context.situation import Situation


def with_marks(situation: Situation, parts: Sequence[Part]) -> list[Part]:
    """A replay gets none: today's code says nothing of what was stale then."""
    notes = (part.note for part in parts if part.note and not situation.trail.is_replay)
    marks = StaleMarks(situation.app, situation.workspace, notes)
    return [_marked(part, marks) if part.note else part for part in parts]


def _marked(part: Part, marks: StaleMarks) -> Part:
    """The mark stands above the passage, where no cut reaches it, and below a match's label."""
    start = 0 if part.kind == "entry" else part.text.find("\n", 1) + 1
    label, passage = part.text[:start], part.text[start:]

    def marking(characters: int) -> str:
        shown = part.text[start:characters]
        return label + marks.line(part.ref, shown, characters // 3) + passage

    return part._replace(text=label + marks.line(part.ref, passage) + passage, marking=marking)
