"""Announces the PostgreSQL index."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from hippo_core.errors import HippoError
from hippo_core.providers import Provider, Settings, hookimpl
from hippo_core.stored_data import Moves, StoredData

if TYPE_CHECKING:
    from hippo_core.storage import Index

HIPPO_API = 1
DSN_VARIABLE = "HIPPO_POSTGRES_DSN"

_SETTINGS = {
    "type": "object",
    "additionalProperties": False,
    "properties": {
        "dsn_env": {
            "type": "string",
            "pattern": "^[A-Za-z_][A-Za-z0-9_]*$",
            "default": DSN_VARIABLE,
            "description": "The name of the environment variable that holds the DSN.",
        }
    },
}


def _index(settings: Settings, home: Path) -> Index:
    from importlib.util import find_spec

    from hippo_postgres.index import PostgresIndex

    if not find_spec("psycopg"):
        raise HippoError("the postgres index needs psycopg; install hippo-brain[postgres]")
    return PostgresIndex(settings.get("dsn_env", DSN_VARIABLE), home)


@hookimpl
def hippo_indexes() -> list[Provider[Callable[[Settings, Path], Index]]]:
    return [Provider("postgres", "A team's history on a PostgreSQL server", _index, _SETTINGS)]


class _SharedProjects(StoredData):
    def relocate(self, home: Path, moves: Moves) -> None:
        moves.in_json_file(home / "postgres/machine.json")


@hookimpl
def hippo_stored_data() -> list[StoredData]:
    return [_SharedProjects()]
