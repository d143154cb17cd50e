"""Dreaming with no model: files each paragraph of a handoff under the notes that it links."""

from collections.abc import Iterator

from attrs import evolve

from hippo_core.gate import Change, Evidence, Guarded
from hippo_core.notes import NoteNames, lines, read_note, without_links
from hippo_core.quoting import without_tool_text
from hippo_core.storage import Turn
from hippo_core.text import find_quote
from hippo_dream.shared_work import OFFLINE
from hippo_dream.state import Answer, DreamState
from hippo_dream.window import SessionSoFar, Window


def offline_answers(window: Window, state: DreamState) -> Iterator[Answer]:
    names, unfiled = NoteNames(window.workspace), dict[str, list[SessionSoFar]]()
    for session in window.sessions:
        for path in session.pointed_at:
            if session.has_news_for(state, OFFLINE, path):
                unfiled.setdefault(path, []).append(session)
    guarded = Guarded(window.workspace)
    for path, sessions in sorted(unfiled.items()):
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
                note.digest,
                evidence=_evidence(window, session, paragraph),
                reason="A session's handoff said this of the note.",
            )
            for session in sessions
            for paragraph in _paragraphs(session.record.handoff or "")
            if path in names.linked_in(paragraph, session.record.handoff or "")
            if path not in guarded
            if _says_something(paragraph) and not _repeats_a_tool(window, session, paragraph)
        ]
        # A shared handoff with nothing to file here is still work for a model.
        filed = {evidence.source for change in changes for evidence in change.evidence}
        # Filing waits for no work to land, so the landing is no news.
        marks = {
            s.id: evolve(s.progress, unlanded=False)
            for s in sessions
            if s.id in filed or not s.record.shared_as
        }
        yield Answer(OFFLINE, {path: marks}, tuple(changes))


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
    return sum(map(str.isalnum, without_links(paragraph))) > 7


def _repeats_a_tool(window: Window, session: SessionSoFar, paragraph: str) -> bool:
    """No reviewer weighs what is filed word for word, so that is left for a model's dream."""
    turn = _said_in(window, session, paragraph)
    return turn is not None and without_tool_text(window.app.index, turn, paragraph) != paragraph


def _said_in(window: Window, session: SessionSoFar, paragraph: str) -> Turn | None:
    answers = (t for t in reversed(window.turns(session)) if t.role == "assistant")
    return next((turn for turn in answers if find_quote(turn.text, paragraph)), None)


def _evidence(window: Window, session: SessionSoFar, paragraph: str) -> tuple[Evidence, ...]:
    handoff = Evidence("handoff", session.id, quote=paragraph)
    # A turn lasts for good, while a handoff is replaced when its session goes on.
    if turn := _said_in(window, session, paragraph):
        said = Evidence("turn", session.id, turn.ordinal, paragraph)
        return (said, handoff) if session.record.shared_as else (said,)
    return (handoff,)
