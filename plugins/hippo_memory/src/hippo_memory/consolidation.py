"""Decides what a sleep does to a set of memories. It reads and writes no store."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime

from hippo_memory.memory import FADED, Memory
from hippo_memory.neighbours import alike, rivals
from hippo_memory.statements import covers, opposes, read_statement

_CONFIDENCE = ("inferred", "observed", "verified")


def has_faded(memory: Memory, now: datetime) -> bool:
    return memory.strength(now) < FADED


def joined(keeper: Memory, other: Memory) -> Memory:
    """The keeper, with the other's counters, tags and standing."""
    return keeper._replace(
        created=min(keeper.created, other.created),
        last_used=max(keeper.last_used, other.last_used),
        half_life_days=max(keeper.half_life_days, other.half_life_days),
        tags=tuple(dict.fromkeys(keeper.tags + other.tags)),
        pinned=keeper.pinned or other.pinned,
        confidence=max(keeper.confidence, other.confidence, key=_CONFIDENCE.index),
        retrievals=keeper.retrievals + other.retrievals,
        good=keeper.good + other.good,
        bad=keeper.bad + other.bad,
    )


class Plan:
    """`known` has the pairs of ids that are in a conflict already, open or resolved."""

    def __init__(
        self, memories: Sequence[Memory], known: Collection[tuple[str, str]], now: datetime
    ) -> None:
        self.conflicts: list[tuple[str, str, str]] = []
        """Two ids and the reason."""
        self.merges: list[tuple[str, str]] = []
        """The keeper's id and the other's, in the order to make them."""
        self.faded: list[str] = []
        self._active = {memory.id: memory for memory in memories}
        self._statements = {memory.id: read_statement(memory.text) for memory in memories}
        self._known = set(map(frozenset, known))
        self._disputed = {id for pair in known for id in pair}
        self._merge_repeats()
        # What leaves gives others new neighbours. Going on until nothing leaves means that a
        # second sleep finds nothing to do.
        while self._round(now):
            pass
        self.conflicts = [c for c in self.conflicts if all(id in self._active for id in c[:2])]

    def _merge_repeats(self) -> None:
        """The very same words can hide no contradiction, and would raise each one twice."""
        first: dict[tuple[str, ...], str] = {}
        for id in sorted(self._active, key=lambda id: id not in self._disputed):
            words = self._statements[id].words
            keeper = first.setdefault(words if len(words) > 1 else (self._active[id].text,), id)
            if keeper != id:
                self._merge(keeper, id)

    def _round(self, now: datetime) -> bool:
        ids = list(self._active)
        said = [self._statements[id] for id in ids]
        repeats = []
        for one, other in alike(said):
            if opposes(said[one], said[other]):
                self._dispute(ids[one], ids[other], "one denies the other")
            elif covers(said[one], said[other]):
                repeats.append((ids[one], ids[other]))
            elif covers(said[other], said[one]):
                repeats.append((ids[other], ids[one]))
        for one, other in rivals(said):
            if said[one].words != said[other].words:
                self._dispute(ids[one], ids[other], "they give different values")
        for keeper, repeat in repeats:
            self._merge(keeper, repeat)
        for id in [id for id, memory in self._active.items() if has_faded(memory, now)]:
            self.faded.append(id)
            del self._active[id]
        return len(self._active) < len(ids)

    def _dispute(self, one: str, other: str, reason: str) -> None:
        pair = frozenset((one, other))
        if pair not in self._known and not _has_event(self._active[id] for id in pair):
            self._known.add(pair)
            self._disputed |= pair
            self.conflicts.append((one, other, reason))

    def _merge(self, keeper: str, other: str) -> None:
        if keeper not in self._active or other not in self._active or other in self._disputed:
            return
        # A tool's output neither swallows a lesson nor lends it weight. Each error also stays
        # with its own session, with which it is forgotten.
        if self._active[keeper].is_tool_output or self._active[other].is_tool_output:
            return
        self._active[keeper] = joined(self._active[keeper], self._active.pop(other))
        self.merges.append((keeper, other))


def _has_event(memories: Iterable[Memory]) -> bool:
    """A failure or a commit happened, whatever else is true."""
    return any(memory.is_tool_output or memory.source.startswith("git:") for memory in memories)
