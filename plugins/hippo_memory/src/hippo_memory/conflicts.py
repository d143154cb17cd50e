"""Memories that contradict each other, what other plugins dispute, and the rulings on both."""

from collections.abc import Sequence
from typing import NamedTuple

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.text import one_line
from hippo_core.workspace import Workspace
from hippo_memory.hookspecs import Disagreement, Ruling, hippo_conflicts, hippo_resolve
from hippo_memory.memory import Memory
from hippo_memory.store import MemoryStore, locate

_MAX_NUMBER = 2**63 - 1


class Conflict(NamedTuple):
    number: int
    """Each store counts its own."""
    store: str
    reason: str
    memories: tuple[Memory, ...]

    @property
    def lines(self) -> list[str]:
        mark = " [global]" if self.store == "global" else ""
        sides = (
            f"  {memory.id}  {clock.local_time(memory.created)}  {one_line(memory.text, 400)}"
            for memory in self.memories
        )
        return [f"Conflict {self.number}{mark}: {self.reason}", *sides]

    @property
    def as_json(self) -> dict[str, object]:
        sides = [
            {"id": m.id, "text": m.text, "created": clock.format_time(m.created)}
            for m in self.memories
        ]
        about = {"kind": "memory", "store": self.store, "reason": self.reason}
        return {"id": self.number, **about, "memories": sides}


def open_conflicts(stores: Sequence[MemoryStore]) -> list[Conflict]:
    """One whose memory has faded is left out until that is revived."""
    found = []
    for store in stores:
        rows = store.sql("SELECT id, reason, first, second FROM conflicts WHERE status = 'open'")
        for number, reason, *ids in rows:
            memories = tuple(store.select("WHERE id IN (?, ?) ORDER BY number", *ids))
            if [memory.status for memory in memories] == ["active", "active"]:
                found.append(Conflict(number, store.name, reason, memories))
    return found


def contenders(
    stores: Sequence[MemoryStore], number: int, keep: str
) -> tuple[MemoryStore, Memory, Memory]:
    """An open conflict's store, the memory to keep, and the other."""
    # In a dispute this is a claim's place. As the start of an id it could name either memory.
    if keep.strip() in ("1", "2"):
        raise HippoError("a memory is kept by its id, not by its place; see `hippo conflicts`")
    store, kept = locate(stores, keep)
    query = "SELECT status, kept, first, second FROM conflicts WHERE id = ?"
    rows = store.sql(query, number) if 0 < number <= _MAX_NUMBER else []
    if not rows:
        raise HippoError(f"there is no conflict {number} for {kept.id}; see `hippo conflicts`")
    status, earlier, *ids = rows[0]
    if kept.id not in ids:
        raise HippoError(f"conflict {number} is between {' and '.join(ids)}; keep one of them")
    if status != "open":
        raise HippoError(
            f"conflict {number} was resolved in favour of {earlier}; "
            "to overrule that, `hippo forget` that memory"
        )
    [loser] = store.select("WHERE id IN (?, ?) AND id != ?", *ids, kept.id)
    return store, kept, loser


def resolve(
    app: Hippo, stores: Sequence[MemoryStore], number: int, keep: str, *, forget: bool
) -> str:
    """Rule for one memory, and say what became of the other."""
    store, kept, _ = contenders(stores, number, keep)
    with store.writing():
        _, kept, loser = contenders([store], number, kept.id)
        ruling = "UPDATE conflicts SET status = 'resolved', kept = ?, at = ? WHERE id = ?"
        store.sql(ruling, kept.id, clock.format_time(clock.now()), number)
        days = max(1.0, loser.half_life_days / 2)
        store.update(loser._replace(half_life_days=days, pinned=False))
    if forget:
        from hippo_core.history import forget_items

        forget_items(app, {loser.id: loser.text})
        return f"Kept {kept.id} and forgot {loser.id}."
    unpinned = " is no longer pinned and" if loser.pinned else ""
    return f"Kept {kept.id}; {loser.id}{unpinned} now has a half-life of {days:g} days."


def open_disputes(app: Hippo, workspace: Workspace | None) -> list[Disagreement]:
    return app.plugins.call(hippo_conflicts, app, workspace) if workspace else []


def resolve_dispute(app: Hippo, workspace: Workspace | None, ruling: Ruling) -> str:
    if workspace and (answer := app.plugins.first(hippo_resolve, app, workspace, ruling)):
        return answer
    raise HippoError(f"no open dispute is named {ruling.id!r}; see `hippo conflicts`")
