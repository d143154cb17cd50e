"""Cuts a session into exchanges: a request, the files changed for it, and the closing answer.

A long session passes through many subjects, so it is an exchange that bears on a later task.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

from attrs import Factory, define

from hippo_core.storage import Index, Turn
from hippo_core.work import Edit

# Such as "yes, do that". It carries on the exchange before it.
_LONGEST_ASSENT = 24


@define
class Exchange:
    ask: Turn | None
    answer: Turn | None = None
    files: set[str] = Factory(set)

    @property
    def first(self) -> Turn:
        turn = self.ask or self.answer
        assert turn is not None
        return turn


def exchanges_of(index: Index, session: str, edits: Iterable[Edit]) -> list[Exchange]:
    """`edits` are the session's and its sub-agents'."""
    plans = {ordinal for ordinal, mention in index.mentions(session) if mention.action == "plan"}
    exchanges = list(_cut(index.turns(session), plans))
    ordinals, times = [e.first.ordinal for e in exchanges], [e.first.ts for e in exchanges]
    for edit in edits if exchanges else ():
        is_own = edit.session == session
        after = bisect_right(ordinals, edit.turn) if is_own else bisect_right(times, edit.at)
        exchanges[max(0, after - 1)].files.add(edit.path)
    return exchanges


def _cut(turns: Iterable[Turn], plans: set[int]) -> Iterator[Exchange]:
    current: Exchange | None = None
    said: Turn | None = None
    """The agent's latest text, while no call has followed it."""

    def closed() -> Exchange | None:
        if not said:
            return current
        kept = current and current.answer
        # After the summary of the work come short words on committing it.
        better = kept if kept and len(kept.text) > 2 * len(said.text) else said
        return Exchange(current.ask if current else None, better)

    for turn in (turn for turn in turns if turn.is_original):
        if turn.ordinal in plans and current and not current.answer:
            current, said = Exchange(turn), None
        elif turn.origin == "human" or turn.ordinal in plans:
            current, said = closed(), None
            if current and current.answer and len(turn.text) > _LONGEST_ASSENT:
                yield current
                current = None
            current = current or Exchange(turn)
        elif turn.role == "assistant" and turn.origin == "agent":
            current, said = closed(), turn
        elif turn.role == "tool_use":
            said = None
    if current := closed():
        yield current
