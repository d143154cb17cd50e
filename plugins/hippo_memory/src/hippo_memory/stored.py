"""How memories are erased, and how they follow a project that moved."""

import re
import sqlite3
from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path

from hippo_core.app import Hippo
from hippo_core.stored_data import Moves, StoredData
from hippo_core.workspace import Workspace
from hippo_memory import erasing
from hippo_memory.database import FILE, VERSION
from hippo_memory.places import move_to_keep, places_for, store_for
from hippo_memory.store import MemoryStore

_REMEMBERED = re.compile(r"Remembered \[(mem_\w{12})\]")
_LONGEST_ANSWER = 2000
_MOVING = """
UPDATE memories SET source = 'shared:' || moved(substr(source, 8)) WHERE source LIKE 'shared:%'
"""


class StoredMemories(StoredData):
    def move_to_keep(self, workspace: Workspace) -> None:
        move_to_keep(workspace)

    def knows_session(self, app: Hippo, session: str) -> bool:
        return bool(self.made_from(app, [session], {}))

    def made_from(
        self, app: Hippo, sessions: Collection[str], items: Mapping[str, str]
    ) -> Mapping[str, str]:
        found = (
            each for store in _stores(app) for each in erasing.made_from(store, sessions, items)
        )
        stated = (store.get(id) for id in _remembered_in(app, sessions) for store in _stores(app))
        return {memory.id: memory.text for memory in (*found, *filter(None, stated))}

    def erase_sessions(self, app: Hippo, sessions: Collection[str]) -> None:
        for store in _stores(app):
            erasing.erase_sessions(store, sessions)

    def erase_items(self, app: Hippo, ids: Collection[str]) -> None:
        for store in _stores(app):
            erasing.erase_memories(store, ids)

    def erase_text(self, app: Hippo, clean: Callable[[str], str]) -> None:
        for store in _stores(app):
            erasing.erase_text(store, clean)

    def relocate(self, home: Path, moves: Moves) -> None:
        """A shared memory names the project that it came from."""
        if (file := home / FILE).exists():
            moves.in_database(sqlite3.connect(file), file.name, VERSION, _MOVING)


def _remembered_in(app: Hippo, sessions: Collection[str]) -> Iterator[str]:
    """A command or an MCP server does not know its session, but the session has the answer."""
    for session in sessions:
        asked = False
        for turn in app.index.turns(session):
            if turn.origin == "system" and not turn.copied:
                asked |= turn.role == "tool_use" and "remember" in f"{turn.tool_name} {turn.text}"
                if asked and turn.role == "tool_result" and len(turn.text) < _LONGEST_ANSWER:
                    yield from _REMEMBERED.findall(turn.text)


def _stores(app: Hippo) -> list[MemoryStore]:
    stores = (store_for(app, place) for place in (*app.all_workspaces(), *places_for(app, None)))
    return list({store.path: store for store in stores if store.exists}.values())
