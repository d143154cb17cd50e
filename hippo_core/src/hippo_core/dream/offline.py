"""Dreaming with no model: files each paragraph of a handoff under the notes that it links."""

import re
from collections.abc import Iterator

from hippo_core.dream.folding import OFFLINE
from hippo_core.dream.planning import unfinished
from hippo_core.dream.state import Answer, DreamState
from hippo_core.dream.window import Visit, Window
from hippo_core.gate.changes import Change, Evidence, digest
from hippo_core.notes.note import lines, read_note
from hippo_core.text import find_quote


def offline_answers(window: Window, state: DreamState) -> Iterator[Answer]:
    for path, visits in sorted(unfinished(window, state, OFFLINE, with_read=False).items()):
        note = None
        with window.app.as_warning():
            note = read_note(window.workspace, path)
        if note is None:
            continue
        changes = [
            Change(
                path,
                "append",
                paragraph,
                digest(note.text),
                evidence=_evidence(visit, paragraph),
                reason="The handoff links this note in this paragraph.",
            )
            for visit in visits
            for paragraph in _paragraphs(visit.record.handoff or "")
            if path in window.names.linked_in(paragraph) and _says_something(paragraph)
        ]
        # A shared handoff with nothing to file here is still work for a model.
        filed = {evidence.source for change in changes for evidence in change.evidence}
        marks = {v.id: v.progress for v in visits if v.id in filed or not v.record.shared_as}
        yield Answer(OFFLINE, {path: marks}, changes)


def _paragraphs(handoff: str) -> list[str]:
    blocks: list[list[str]] = [[]]
    for line, code in lines(handoff):
        if code or line.strip():
            blocks[-1].append(line)
        else:
            blocks.append([])
    return ["\n".join(block).strip() for block in blocks if block]


def _says_something(paragraph: str) -> bool:
    """More than a link and a word such as "See"."""
    return sum(map(str.isalnum, re.sub(r"\[\[[^\[\]\n]*\]\]", "", paragraph))) > 7


def _evidence(visit: Visit, paragraph: str) -> tuple[Evidence, ...]:
    handoff = Evidence("handoff", visit.id, quote=paragraph)
    # A turn lasts for good, while a handoff is replaced when its session goes on.
    for turn in reversed(visit.new_turns(None)):
        if turn.role == "assistant" and find_quote(turn.text, paragraph):
            said = Evidence("turn", visit.id, turn.ordinal, paragraph)
            return (said, handoff) if visit.record.shared_as else (said,)
    return (handoff,)
