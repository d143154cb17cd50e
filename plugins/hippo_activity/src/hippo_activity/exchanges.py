"""A person's message with what surrounds it: what they reacted to, and what the agent did next."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from hippo_core.steering import Circumstances, Correction, correction_in
from hippo_core.storage import Index, Session, Turn

# How many turns on either side of a message are looked at.
_REACH, _RESENT_CHARACTERS = 12, 60
_INTERRUPTION = re.compile(r"\s*(?:\[Request interrupted|<turn_aborted>)")
# A source gives a declined call a result of the harness's own, without a tool's name.
_DECLINED = re.compile(r"\buser\b|\baborted\b", re.IGNORECASE)
_UNDOES = re.compile(
    r"\bgit (?:revert|restore (?!--staged)|checkout (?:\S+ )?-- |reset (?!--hard origin))"
)
_SAYS_UNDOING = re.compile(r"\b(?:let me|I'll|I will) (?:revert|undo|roll back)\b", re.IGNORECASE)
_QUESTION_TOOL = re.compile(r"question|ask_?user|user_?input", re.IGNORECASE)


class Exchange(NamedTuple):
    correction: Correction
    around: Circumstances
    last: Turn | None
    """What the agent had last said or called."""


def exchange_at(index: Index, session: Session, ordinal: int) -> Exchange | None:
    """The exchange, if the person's message there is a correction."""
    start = max(0, ordinal - _REACH)
    turns = list(index.turns(session.id, start, ordinal + _REACH + 1))
    before, rest = turns[: ordinal - start], turns[ordinal - start :]
    is_opening = not (start or session.forked_from or any(map(_is_agents, before)))
    return _exchange(before, rest[0], rest[1:]) if rest and not is_opening else None


def _exchange(before: Sequence[Turn], message: Turn, after: Sequence[Turn]) -> Exchange | None:
    if _QUESTION_TOOL.search(message.tool_name or "") or _is_sent_again(message, after):
        return None
    acted = [at for at, turn in enumerate(before) if _is_agents(turn)]
    last = before[acted[-1]] if acted else None
    since = before[acted[-1] + 1 :] if acted else before
    stopped = any(map(_stops, since))
    reaction = _reaction(after)
    reply = next((turn.text for turn in reaction if turn.role == "assistant"), "")
    calls = [turn.text[:300] for turn in reaction if turn.role == "tool_use"][:3]
    around = Circumstances(
        answer=last.text if last and last.role == "assistant" else "",
        stopped=stopped,
        is_reason=stopped and bool(message.tool_name),
        midway=bool(last and last.role == "tool_use"),
        reply=reply,
        undone=bool(_SAYS_UNDOING.search(reply[:300])) or any(map(_UNDOES.search, calls)),
    )
    correction = correction_in(message.text, around)
    return Exchange(correction, around, last) if correction else None


def _is_agents(turn: Turn) -> bool:
    return (
        turn.role in ("assistant", "tool_use")
        and turn.origin == "agent"
        and bool(turn.text.strip())
    )


def _is_sent_again(message: Turn, after: Sequence[Turn]) -> bool:
    """People interrupt their own message to add to it."""
    following = next((turn for turn in after if turn.origin != "system"), None)
    opening = message.text.strip()[:_RESENT_CHARACTERS]
    return bool(following and following.origin == "human" and following.text.startswith(opening))


def _stops(turn: Turn) -> bool:
    if turn.origin != "system":
        return False
    if turn.role == "tool_result":
        return not turn.tool_name and bool(_DECLINED.search(turn.text[:100]))
    return bool(_INTERRUPTION.match(turn.text))


def _reaction(after: Sequence[Turn]) -> list[Turn]:
    """What the agent did before the person spoke again."""
    end = next((at for at, turn in enumerate(after) if turn.origin == "human"), len(after))
    return [turn for turn in after[:end] if _is_agents(turn)]
