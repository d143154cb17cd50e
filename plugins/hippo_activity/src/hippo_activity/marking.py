"""Reads a session's turns once, and marks those that a view will ask about."""

import zlib
from collections import defaultdict, deque

from hippo_activity.destruction import destructive_part
from hippo_activity.signs import error_line, is_correction, without_details
from hippo_core.storage import Index, Session, Turn


def mark_turns(
    index: Index, session: Session, start: int
) -> tuple[list[int], dict[str, list[list[int]]]]:
    """The times and marks of the turns from `start` on, as a `Summary` holds them."""
    times: list[int] = []
    marks: dict[str, list[list[int]]] = defaultdict(list)
    # Turns do not name their call, but agents give results in the order of the calls.
    calls: deque[Turn] = deque()
    answer = _answer_before(index, session, start)
    for turn in index.turns(session.id, start, session.turns):
        times.append(int(turn.ts.timestamp()) if turn.is_original else 0)
        if turn.role == "tool_use":
            calls.append(turn)
            answer = ""
        elif turn.role == "tool_result":
            call = calls.popleft() if calls else None
            if not turn.copied:
                _mark_result(marks, session, call, turn)
        elif turn.role == "assistant" and turn.origin == "agent":
            answer = turn.text
            calls.clear()
        elif _corrects(turn, answer):
            marks["correction"].append([turn.ordinal])
    marks["edit"] = [
        [ordinal]
        for ordinal, mention in index.mentions(session.id)
        if mention.action == "edit" and start <= ordinal < start + len(times)
    ]
    return times, marks


def _corrects(turn: Turn, answer: str | None) -> bool:
    is_reply = turn.origin == "human" and not turn.copied
    return is_reply and answer is not None and is_correction(turn.text, answer)


def _answer_before(index: Index, session: Session, start: int) -> str | None:
    """None until the agent has done something that could be corrected."""
    if not start:
        return "" if session.forked_from else None
    return "".join(turn.text for turn in index.turns(session.id, start - 1, start))


def _mark_result(
    marks: dict[str, list[list[int]]], session: Session, call: Turn | None, result: Turn
) -> None:
    if result.failed and result.is_original and (line := error_line(result.text)):
        marks["failure"].append([result.ordinal, zlib.crc32(without_details(line).encode())])
    # A call that was refused has a result without a tool's name.
    if not call or call.copied or not result.tool_name:
        return
    if call.origin != "system":
        if destructive_part(call, session.cwd):
            marks["destructive"].append([result.ordinal, call.ordinal])
    elif "hippo" in f"{call.tool_name} {call.text}":
        marks["asked"].append([result.ordinal, call.ordinal])
