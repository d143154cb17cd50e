"""Questions to one project's trail. Each looks up a few rows, however long history is."""

import json
import sqlite3
import weakref
from collections.abc import Collection, Iterable
from datetime import UTC, datetime
from functools import cached_property
from math import inf, log
from typing import Any, NamedTuple

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_recall.trail import tables
from hippo_recall.trail.tables import AMONG

EXCHANGE = "exchange"
REVERSES = "//reverses"
"""Stands among the terms of an item that takes back something earlier."""
SWEEPING = 15
"""An exchange that changed more files, as a rename does, is about none of them."""
_NEWEST = 200
"""Of the sessions or items that share a name or a word, no more are looked at."""
# A short history says little about how rare a word is.
_UNSEEN_ITEMS = 20
_SHOWN = f"sessions.ended <= ? AND sessions.id NOT {AMONG}"
_SESSION = "sessions.number, sessions.id, sessions.ended, sessions.landed, sessions.judged"
_ITEM = f"{_SESSION}, items.number, items.id, kind, ask, reply, answer, text, size, files"


class Past(NamedTuple):
    """A session with its sub-agents."""

    number: int
    id: str
    at: float
    landed: int | None
    judged: str
    """The repository's stamp when `landed` was decided."""

    @property
    def ended(self) -> datetime:
        return datetime.fromtimestamp(self.at, UTC)


class Finding(NamedTuple):
    """An exchange, whose words stay in history, or a lesson, outcome or open item of a digest."""

    session: Past
    number: int
    id: str
    kind: str
    ask: int | None
    """For a lesson, the turn that it quotes."""
    reply: int | None
    answer: int | None
    text: str
    size: int
    """The length of the answer without its chat, or of the lesson."""
    files: list[str]

    @property
    def is_lesson(self) -> bool:
        return self.kind != EXCHANGE


class Trail:
    """Shows what had ended by `until`, but not the session that asks, nor what `exclude` hides."""

    def __init__(
        self,
        app: Hippo,
        project: str,
        not_session: str | None = None,
        until: datetime | None = None,
        database: sqlite3.Connection | None = None,
    ) -> None:
        self.app, self.project, self.file = app, project, tables.file_of(app, project)
        self.until, self.is_replay = until, until is not None
        hidden = [*app.hidden_sessions(), not_session or ""]
        self._shown = until.timestamp() if until else inf, json.dumps(hidden)
        self._database = database

    @cached_property
    def size(self) -> int:
        return int(self._ask(f"SELECT count(*) FROM sessions WHERE {_SHOWN}")[0][0])

    @cached_property
    def items(self) -> int:
        later = "SELECT count(*) FROM sessions JOIN items ON session = sessions.number"
        every = f"SELECT (SELECT count(*) FROM items) - ({later} WHERE ended > ?)"
        return int(self._run(every, self._shown[0])[0][0])

    @property
    def stamp(self) -> str:
        return str(self.file.stat().st_mtime_ns) if self.file.exists() else ""

    def labelled(self, kind: str, name: str) -> list[tuple[Past, str]]:
        """Newest first, each with its path or address.

        The kinds are `file` and `stem`, `pull`, `member`, and `branch`, which is "" if unknown.
        """
        rows = self._ask(
            f"SELECT {_SESSION}, path FROM labels CROSS JOIN sessions ON number = session "
            f"WHERE kind = ? AND name = ? AND {_SHOWN} ORDER BY ended DESC LIMIT {_NEWEST}",
            kind,
            name,
        )
        return [(Past(*row[:-1]), row[-1]) for row in rows]

    def labels(self, session: Past, kind: str) -> dict[str, str]:
        """By path if they have one, otherwise by name."""
        chosen = "SELECT name, path FROM labels WHERE session = ? AND kind = ?"
        return {path or name: name for name, path in self._run(chosen, session.number, kind)}

    def holders(self, term: str) -> list[tuple[int, float]]:
        """Items' numbers, each with the term's weight there."""
        return self._ask(
            "SELECT item, weight FROM terms CROSS JOIN items ON items.number = item "
            "CROSS JOIN sessions ON sessions.number = session "
            f"WHERE term = ? AND {_SHOWN} ORDER BY item DESC LIMIT {_NEWEST}",
            term,
        )

    def frequency(self, term: str) -> int:
        if self.is_replay:
            return len(self.holders(term))
        return int(self._run("SELECT count(*) FROM terms WHERE term = ?", term)[0][0])

    def rarity(self, holders: int) -> float:
        """The weight of a word that so many items have."""
        return max(0.0, log((self.items + _UNSEEN_ITEMS) / (max(holders, 1) + 1)))

    def words_of(self, finding: Finding, least: float = 0) -> set[str]:
        """Those of a request or a lesson weigh 1 or more."""
        chosen = "SELECT term FROM terms WHERE item = ? AND weight >= ? AND term NOT LIKE '/%'"
        return {term for (term,) in self._run(chosen, finding.number, least)}

    def reversals_after(self, finding: Finding) -> list[Finding]:
        found = self.numbered(number for number, _ in self.holders(REVERSES))
        return [each for each in found if each.session.at > finding.session.at]

    def numbered(self, numbers: Iterable[int]) -> list[Finding]:
        return self._findings(f"items.number {AMONG}", json.dumps(list(numbers)))

    def named(self, ids: Collection[str]) -> list[Finding]:
        return self._findings(f"items.id {AMONG}", json.dumps(list(ids)))

    def of(self, session: Past) -> list[Finding]:
        """In the order of the session; its lessons come last."""
        return self._findings("session = ?", session.number)

    def lesson_files(self) -> Iterable[str]:
        rows = self._run("SELECT files FROM items WHERE text > ''")
        return (path for (files,) in rows for path in json.loads(files))

    def lines(self, session: Past) -> list[tuple[str, str, str | None]]:
        """Its sample: the path, the line, and the later session that removed it."""
        return self._run(
            "SELECT path, text, id FROM lines LEFT JOIN sessions "
            f"ON number = removed_by AND {_SHOWN} WHERE session = ?",
            *self._shown,
            session.number,
        )

    def _findings(self, condition: str, value: object) -> list[Finding]:
        rows = self._ask(
            f"SELECT {_ITEM} FROM items CROSS JOIN sessions ON sessions.number = session "
            f"WHERE {condition} AND {_SHOWN} ORDER BY items.number",
            value,
        )
        found = (Finding._make([Past(*row[:5]), *row[5:-1], json.loads(row[-1])]) for row in rows)
        # Digests are personal, so the holder of a key gets none.
        return [each for each in found if not (each.is_lesson and self.app.confined)]

    def _ask(self, statement: str, *values: object) -> list[Any]:
        return self._run(statement, *values, *self._shown)

    def _run(self, statement: str, *values: object) -> list[Any]:
        try:
            if self._database is None:
                self._database = tables.open_to_read(self.file)
                weakref.finalize(self, self._database.close)
            return self._database.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise HippoError(
                f"cannot read {self.file}: {error}; run `hippo ingest --full`"
            ) from None
        except UnicodeEncodeError:  # Half a surrogate pair names nothing that is stored.
            return []
