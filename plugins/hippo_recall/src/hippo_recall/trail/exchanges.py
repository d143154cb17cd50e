"""Cuts a session into exchanges: a request, the files changed for it, and the closing answer.

A long session passes through many subjects, so it is an exchange that bears on a later task.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from posixpath import basename

from attrs import Factory, define

from hippo_core.storage import Index, Turn
from hippo_core.work import Family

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


def exchanges_of(index: Index, family: Family, files: Sequence[str]) -> list[Exchange]:
    """`files` are those that the family changed, from the repository's top."""
    mentions = list(index.mentions(family[0].id))
    plans = {ordinal for ordinal, mention in mentions if mention.action == "plan"}
    exchanges = list(_cut(index.turns(family[0].id), plans))
    if not exchanges:
        return []
    by_name: dict[str, list[str]] = {}
    for path in sorted(files, key=len, reverse=True):
        by_name.setdefault(basename(path), []).append(path)

    def credit(place: int, target: str) -> None:
        target = "/" + target.replace("\\", "/")
        known = (path for path in by_name.get(basename(target), ()) if target.endswith(f"/{path}"))
        exchanges[max(0, place - 1)].files.update(list(known)[:1])

    ordinals, times = [e.first.ordinal for e in exchanges], [e.first.ts for e in exchanges]
    for ordinal, (action, target) in mentions:
        if action == "edit":
            credit(bisect_right(ordinals, ordinal), target)
    for member in family[1:]:
        for _, (action, target) in index.mentions(member.id):
            if action == "edit" and member.started:
                credit(bisect_right(times, member.started), target)
    # What a shell command changed has no mention.
    rest = set(files).difference(*(exchange.files for exchange in exchanges))
    max(exchanges, key=lambda exchange: len(exchange.files)).files.update(rest)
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
        return Exchange(current and current.ask, better)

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
