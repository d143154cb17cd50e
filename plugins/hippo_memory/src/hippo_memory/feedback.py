"""What each session was last handed, whether that helped, and what a person pins."""

import os
from collections.abc import Sequence

from hippo_core import clock
from hippo_core.errors import HippoError
from hippo_core.text import count
from hippo_core.workspace import Workspace
from hippo_memory.store import MemoryStore, locate

_SESSIONS_KEPT = 1000


def asker(session: str | None, workspace: Workspace | None) -> bytes:
    """Recalls that name no session count as one session for each workspace."""
    return os.fsencode(session[:200] if session else f"in {workspace.root if workspace else ''}")


def note_delivery(store: MemoryStore, asker: bytes, ids: Sequence[str]) -> None:
    at = clock.format_time(clock.now())
    store.sql("REPLACE INTO deliveries VALUES (?, ?, ?)", asker, " ".join(ids), at)
    store.sql("DELETE FROM deliveries WHERE rowid <= last_insert_rowid() - ?", _SESSIONS_KEPT)


def report_outcome(
    stores: Sequence[MemoryStore], asker: bytes, *, good: bool, id: str | None = None
) -> str:
    """Count an outcome for one memory, or for all that the asker last got, and say so."""
    named = None if id is None else locate(stores, id)[1].id
    changed: list[str] = []
    for store in stores:
        rows = store.sql("SELECT memories FROM deliveries WHERE session = ?", asker)
        ids = [named] if named else rows[0][0].split() if rows else []
        if any(map(store.get, ids)):
            changed += _count(store, ids, good=good)
    if not changed:
        raise HippoError(
            "this session was given no memory; recall first, or name a session or a memory's id"
        )
    outcomes = count(len(changed), "good outcome" if good else "bad outcome")
    return f"Counted {outcomes}: {', '.join(changed)}"


def _count(store: MemoryStore, ids: Sequence[str], *, good: bool) -> list[str]:
    changed: list[str] = []
    with store.writing():
        for id in ids:
            memory, seen = store.get(id), set()
            # A sleep may have merged it since.
            while memory and memory.merged_into and memory.id not in seen:
                seen.add(memory.id)
                memory = store.get(memory.merged_into)
            if memory and memory.id not in changed:
                store.update(
                    memory.used(clock.now())._replace(good=memory.good + 1)
                    if good
                    else memory._replace(bad=memory.bad + 1)
                )
                changed.append(memory.id)
    return changed


def set_pinned(stores: Sequence[MemoryStore], prefix: str, *, pinned: bool) -> str:
    """Change it in each store that has it, and say what holds now."""
    _, found = locate(stores, prefix)
    if found.merged_into:
        raise HippoError(f"{found.id} was merged into {found.merged_into}; use that id")
    if pinned and found.is_superseded:
        raise HippoError(f"{found.id} states a fact that was superseded; remember what holds anew")
    for store in (store for store in stores if store.get(found.id)):
        with store.writing():
            if (memory := store.get(found.id)) and memory.pinned != pinned:
                # Time spent pinned does not count as idle, or unpinning would archive it at once.
                store.update(memory.used(clock.now())._replace(pinned=pinned))
    if pinned:
        return f"Pinned {found.id}; it never fades."
    return f"Unpinned {found.id}; it fades unless it is used."
