"""Marks the parts of a context that name what the code has lost."""

from collections.abc import Sequence

from hippo_core.app import Hippo
from hippo_core.stale_marks import StaleMarks
from hippo_core.workspace import Workspace
from hippo_recall.context.parts import Part


def with_marks(app: Hippo, workspace: Workspace | None, parts: Sequence[Part]) -> list[Part]:
    marks = StaleMarks(app, workspace, (part.note for part in parts if part.note))
    return [_marked(part, marks) if part.note else part for part in parts]


def _marked(part: Part, marks: StaleMarks) -> Part:
    """The mark stands above the passage, where no cut reaches it, and below a match's label."""
    start = 0 if part.kind == "entry" else part.text.find("\n", 1) + 1
    label, passage = part.text[:start], part.text[start:]

    def marking(characters: int) -> str:
        shown = part.text[start:characters]
        return label + marks.line(part.ref, shown, characters // 3) + passage

    return part._replace(text=label + marks.line(part.ref, passage) + passage, marking=marking)
