"""Reads a session's turns once, and marks those that a view will ask about."""

import zlib
from collections import defaultdict, deque

from hippo_activity.destruction import destructive_part
from hippo_activity.exchanges import exchange_at
from hippo_activity.signs import main_cause, was_blocked
from hippo_core.storage import Index, Session, Turn


def mark_turns(
    index: Index, session: Session, start: int
) -> tuple[list[int], dict[str, list[list[int]]]]:
    """The times and marks of the turns from `start` on, as a `Summary` holds them."""
    times: list[int] = []
    marks: dict[str, list[list[int]]] = defaultdict(list)
    # Turns do not name their call, but agents give results in the order of the calls.
    calls: deque[Turn] = deque()
    messages = []
    for turn in index.turns(session.id, start, session.turns):
        times.append(int(turn.ts.timestamp()) if turn.is_original else 0)
        if turn.role == "tool_use":
            calls.append(turn)
        elif turn.role == "tool_result":
            call = calls.popleft() if calls else None
            if not turn.copied:
                _mark_result(marks, session, call, turn)
        elif turn.role == "assistant" and turn.origin == "agent":
            calls.clear()
        elif turn.origin == "human" and not turn.copied:
            messages.append(turn.ordinal)
    marks["correction"] = [[at] for at in messages if exchange_at(index, session, at)]
    marks["edit"] = [
        [ordinal]
        for ordinal, mention in index.mentions(session.id)
        if mention.action == "edit" and start <= ordinal < start + len(times)
    ]
    return times, marks


def _mark_result(
    marks: dict[str, list[list[int]]], session: Session, call: Turn | None, result: Turn
) -> None:
    if result.failed and result.is_original and (cause := main_cause(result.text)):
        checksum = zlib.crc32(cause.key.encode(errors="replace"))
        marks["failure"].append([result.ordinal, checksum, call.ordinal if call else -1])
    # A call that was refused has a result without a tool's name.
    if not call or call.copied or not result.tool_name:
        return
    if call.origin != "system":
        if destructive_part(call, session.cwd) and not was_blocked(result):
            marks["destructive"].append([result.ordinal, call.ordinal])
    elif "hippo" in f"{call.tool_name} {call.text}":
        marks["asked"].append([result.ordinal, call.ordinal])
