"""Divides what is unread into calls: small sessions share one, and a long one takes several."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from hippo_core.clock import format_time
from hippo_core.history import in_reading_order
from hippo_core.prompting import json_lines
from hippo_core.text import clip, one_line
from hippo_dream.digests.record import Digest
from hippo_dream.reading.lines import Line
from hippo_dream.wave import Wave
from hippo_dream.window import SessionSoFar

_SESSIONS_IN_A_CALL = 20
_FILES_SHOWN = 12
_CLOSING_BYTES = 40
# The digest so far may take this much of a call.
_CARRIED_SHARE = 0.2


class Part(NamedTuple):
    """A stretch of one session."""

    session: SessionSoFar
    lines: Sequence[Line]
    turns: int
    characters: int = 0
    """With `turns`, how far the session is read afterwards; see `Digest`."""
    text: str = ""


def next_parts(wave: Wave, sessions: Sequence[SessionSoFar], budget: int) -> list[Part]:
    """What one call reads, starting with the first of these sessions."""
    parts: list[Part] = []
    room = budget
    for session in sessions:
        part = next_part(wave, session, budget)
        size = len(part.text.encode()) + 1
        if not parts or size <= room:
            parts.append(part)
            room -= size
        if len(parts) == _SESSIONS_IN_A_CALL or room < budget // 20:
            break
    return parts


def work_row(session: SessionSoFar) -> dict[str, Any]:
    work = session.work
    if work is None:
        return {}
    landed = None if work.landed is None else not session.progress.unlanded
    if session.visit:  # Its branches and files are another project's.
        return {"landed": landed}
    files = list(work.files[:_FILES_SHOWN])
    if more := len(work.files[_FILES_SHOWN:]):
        files.append(f"and {more} more")
    return {"branches": list(work.branches[-2:]), "files_changed": files, "landed": landed}


def next_part(wave: Wave, session: SessionSoFar, budget: int) -> Part:
    digest, unread = wave.digests[session.id], wave.unread(session)
    skipped = digest.characters if unread[0].turn.ordinal == digest.turns else 0
    unread[0] = unread[0]._replace(text=unread[0].text[skipped:])
    head = json_lines([_head(wave, session, digest, unread[0], int(budget * _CARRIED_SHARE))])
    whole_room = max(budget - len(head.encode()) - _CLOSING_BYTES, budget // 2)
    room, taken = whole_room, 0
    for line in unread:
        room -= _size(line)
        # One turn's lines stay together, since progress is counted in turns.
        if room < 0 and not (taken and line.turn is unread[taken - 1].turn):
            break
        taken += 1
    if taken == len(unread):
        return _rendered(Part(session, unread, session.progress.turns), head)
    if taken:
        return _rendered(Part(session, unread[:taken], unread[taken].turn.ordinal), head)
    line = unread[0]
    # JSON's escapes and wide characters make a text longer than it counts.
    fitting = bisect(
        range(1, len(line.text)), whole_room, key=lambda n: _size(line._replace(text=line.text[:n]))
    )
    cut = line.text.rfind("\n", fitting // 2, fitting) + 1 or fitting
    piece = [line._replace(text=line.text[:cut])]
    return _rendered(Part(session, piece, line.turn.ordinal, skipped + cut), head)


def _rendered(part: Part, head: str) -> Part:
    turns = in_reading_order({line.turn.ordinal: line.turn for line in part.lines}.values())
    place = {turn.ordinal: at for at, turn in enumerate(turns)}
    rows = [_row(line) for line in sorted(part.lines, key=lambda line: place[line.turn.ordinal])]
    if part.turns < part.session.progress.turns:
        rows.append({"goes_on": "in a later call"})
    return part._replace(text=f"{head}\n{json_lines(rows)}\n")


def _size(line: Line) -> int:
    return len(json_lines([_row(line)]).encode()) + 1


def _row(line: Line) -> dict[str, Any]:
    return {"turn": line.turn.ordinal, line.kind: line.text}


def _head(
    wave: Wave, session: SessionSoFar, digest: Digest, first: Line, room: int
) -> dict[str, Any]:
    head = {
        "session": session.id,
        "date": format_time(first.turn.ts)[:10],
        **work_row(session),
        "notes_used": [*session.pointed_at, *session.read][:_FILES_SHOWN],
    }
    earlier = wave.window.app.index.around(session.id, first.turn.ordinal, 1)
    before = [turn for turn in earlier if turn.ordinal < first.turn.ordinal]
    if session.visit is None and before:
        head["said_last"] = clip(before[-1].text, room // 8)
    if not digest.is_empty:
        head["digest_so_far"] = {
            "outcome": digest.outcome,
            "open": list(digest.open),
            "lessons": list(_latest_lessons(digest, room // 2))[::-1],
        }
    return head


def _latest_lessons(digest: Digest, room: int) -> Iterator[str]:
    for lesson in reversed(digest.lessons):
        text = one_line(lesson.text, 300)
        if (room := room - len(text.encode())) >= 0:
            yield text
