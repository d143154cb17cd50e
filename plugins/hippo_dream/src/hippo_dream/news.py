"""Whether a task holds anything that is worth a call, and what else may bear on its notes."""

from collections.abc import Sequence
from typing import NamedTuple

from hippo_core.notes import Note, read_note
from hippo_core.storage import Turn
from hippo_dream import selection
from hippo_dream.inputs import declared_handoff
from hippo_dream.planning import Share, Task
from hippo_dream.wave import Wave
from hippo_recall.search.query import key_terms


class News(NamedTuple):
    notes: Sequence[Note]
    shares: Sequence[Share]
    topic: str
    """What they say."""
    claims: Sequence[str]
    """The terms of what the notes say."""
    extras: Sequence[Turn]
    """The turns that are shown as far as there is room."""


def news_in(wave: Wave, task: Task) -> News | None:
    pass_, workspace = task.job.pass_, wave.window.workspace
    notes = [note for path in task.marks if (note := read_note(workspace, path))]
    own = {share.session: _optional_turns(wave, task, share) for share in task.shares}
    shares = [
        share
        for share in task.shares
        if share.lessons
        or share.lines
        or own[share.session]
        or ("sessions" in pass_.reads and _new_handoff(share))
    ]
    if not (notes and shares):
        return None
    claims = selection.claim_terms(notes)
    extras = [turn for turns in own.values() for turn in turns]
    if pass_.name == "verify":
        firsts = (lines[0].turn.ts for lines in wave.lines.values() if lines)
        since = min((*firsts, *(session.last_active for session in wave.sessions)))
        others = selection.project_turns(wave.window, claims, since) if claims else []
        if not _may_be_stale(notes, shares, claims, extras + others if extras else ()):
            return None
        extras += others
    topic = "\n".join(text for share in shares for text in _said(share))
    return News(notes, shares, topic, claims, extras)


def _optional_turns(wave: Wave, task: Task, share: Share) -> list[Turn]:
    """A pack may look for what is no lesson, and the reader saw no output that belies a note."""
    session, pass_ = share.session, task.job.pass_
    may_contradict = (
        pass_.name == "verify"
        and not wave.digests[session.id].is_empty
        and not task.marks.keys().isdisjoint((*session.pointed_at, *session.read))
    )
    wants_all = bool(share.lines) or not pass_.is_core
    if not (wants_all or may_contradict):
        return []
    # What was proposed from these before the work landed was put off, and no digest holds it.
    seen = share.seen
    turns = wave.window.turns(
        session, seen.turns if seen and not seen.has_landed_by(share.reaches) else 0
    )
    return [
        turn
        for turn in turns
        if turn.ordinal < share.reaches.turns and (wants_all or turn.role == "tool_result")
    ]


def _may_be_stale(
    notes: Sequence[Note], shares: Sequence[Share], claims: Sequence[str], turns: Sequence[Turn]
) -> bool:
    lessons = [lesson for share in shares for lesson in share.lessons]
    if claims and any(note.path in lesson.notes for lesson in lessons for note in notes):
        return True
    stated = [*(lesson.text for lesson in lessons), *filter(None, map(_new_handoff, shares))]
    if any(set(key_terms(text)).intersection(claims) for text in stated):
        return True
    return any(selection.bears_on(claims, turn) for turn in turns)


def _new_handoff(share: Share) -> str | None:
    seen, reaches = share.seen, share.reaches
    is_new = not seen or seen.handoff != reaches.handoff or seen.has_landed_by(reaches)
    return declared_handoff(share) if is_new and reaches.handoff else None


def _said(share: Share) -> list[str]:
    said = (line.text for line in share.lines if line.turn.is_prose)
    return [*said, *(lesson.text for lesson in share.lessons), _new_handoff(share) or ""]
