"""Announces what this plugin offers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hippo_core.providers import hookimpl
from hippo_core.stored_data import Moves, StoredData

if TYPE_CHECKING:
    from pathlib import Path

HIPPO_API = 1


class _Keys(StoredData):
    def relocate(self, home: Path, moves: Moves) -> None:
        moves.in_json_file(home / "keys.json")


@hookimpl
def hippo_stored_data() -> list[StoredData]:
    return [_Keys()]
