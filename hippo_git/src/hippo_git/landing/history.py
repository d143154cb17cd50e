"""The default branch's history as fingerprints, brought up to date with the new commits alone."""

import json
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from sqlite3 import Connection
from zlib import crc32

from hippo_core.work import lines_of
from hippo_git.landing.changes import ANY_FILE, Change, changes_of, content_of
from hippo_git.landing.fingerprints import FILE, of_message
from hippo_git.landing.program import Git, GitError
from hippo_git.landing.repository import Logged, log

MESSAGE = "/"
"""The path under which a commit's message is kept."""

Fingerprinted = tuple[str, int, str, Sequence[int] | None, Sequence[int]]
"""A change's commit, time and path, what it added (None if unreadable) and what it removed."""


class History:
    """Of the time before the first session it has only the files as they then were."""

    def __init__(self, git: Git, database: Connection) -> None:
        self._git, self._database = git, database
        (stored,) = database.execute("SELECT value FROM state").fetchone() or ("{}",)
        self._state = json.loads(stored)

    @property
    def position(self) -> tuple[int, int]:
        """How often something was taken back, and the last row."""
        return self._state["rewrites"], self._state["last"]

    def update(self, tips: Sequence[str], since: float, earliest: Callable[[], float]) -> None:
        """Cover the time from `since`. A new reading goes back to `earliest`, to last longer."""
        state, shallow = self._state, self._shallow()
        if not state or since < state["since"] or shallow != state["shallow"]:
            self._read_anew(tips, min(since, earliest()), shallow)
        elif tips == state["tips"]:
            return
        elif self._only_grew(tips):
            self._add(log(self._git, given=[*tips, *(f"^{tip}" for tip in state["tips"])]))
        else:
            self._follow_rewrite(tips, shallow)
        (last,) = self._database.execute("SELECT max(row) FROM changes").fetchone()
        self._state |= {"tips": tips, "last": last or 0}
        self._database.execute(
            "REPLACE INTO state (rowid, value) VALUES (1, ?)", (json.dumps(self._state),)
        )

    def full_id(self, start: str) -> str | None:
        """Of the default branch's commit whose id starts so, if just one does."""
        between = "SELECT id FROM commits WHERE id BETWEEN ?1 AND ?1 || 'g' LIMIT 2"
        found = self._database.execute(between, (start,)).fetchall() if len(start) >= 7 else []
        return found[0][0] if len(found) == 1 else None

    def paths(self) -> set[str]:
        found = {path for (path,) in self._database.execute("SELECT DISTINCT path FROM changes")}
        return found - {MESSAGE, ANY_FILE}

    def after(self, row: int) -> Iterator[Fingerprinted]:
        for commit, time, path, added, removed in self._database.execute(
            "SELECT of_commit, time, path, added, removed FROM changes WHERE row > ?", (row,)
        ):
            new = None if added is None else array("I", added)
            yield commit, time, path, new, array("I", removed)

    def _shallow(self) -> list[str]:
        with suppress(OSError):
            return sorted((self._git.folder / "shallow").read_text("ascii", "replace").split())
        return []

    def _only_grew(self, tips: Sequence[str]) -> bool:
        lost = [*self._state["tips"], *(f"^{tip}" for tip in tips)]
        with suppress(GitError):  # The old tip may have been collected.
            return not list(self._git.lines("rev-list", "-1", "--stdin", given=lost))
        return False

    def _follow_rewrite(self, tips: Sequence[str], shallow: list[str]) -> None:
        now = set(self._git.lines("rev-list", "--stdin", given=tips))
        known = {id for (id,) in self._database.execute("SELECT id FROM commits")}
        if self._state["base"] and self._state["base"] not in now:
            self._read_anew(tips, self._state["since"], shallow)
            return
        lost = (json.dumps(list(known - now)),)
        for table, column in (("commits", "id"), ("changes", "of_commit")):
            self._database.execute(
                f"DELETE FROM {table} WHERE {column} IN (SELECT value FROM json_each(?))", lost
            )
        self._state["rewrites"] += 1
        self._add(log(self._git, "--no-walk", given=now - known) if now - known else ())

    def _read_anew(self, tips: Sequence[str], since: float, shallow: list[str]) -> None:
        self._database.execute("DELETE FROM commits")
        self._database.execute("DELETE FROM changes")
        rewrites = self._state.get("rewrites", 0) + 1
        self._state = {"since": since, "shallow": shallow, "rewrites": rewrites, "base": None}
        git, earlier = self._git, []
        before = f"--min-age={max(int(since) - 1, 0)}"
        for base in list(log(git, "-1", "--first-parent", before, given=tips)):
            with suppress(GitError):  # If it lacks a file, its commits are read one by one.
                self._store(content_of(git, base.id), {base.id: base.time})
                self._state["base"], earlier = base.id, [f"^{base.id}"]
                ids = git.lines("rev-list", base.id, "--")
                self._database.executemany("INSERT INTO commits VALUES (?)", zip(ids))
        self._add(log(git, given=[*tips, *earlier]))

    def _add(self, commits: Iterable[Logged]) -> None:
        times = {}
        for commit in commits:
            self._database.execute("INSERT OR IGNORE INTO commits VALUES (?)", (commit.id,))
            message = array("I", of_message(commit.message)).tobytes()
            self._insert([(commit.id, commit.time, MESSAGE, message, b"")])
            if commit.id in self._state["shallow"]:
                self._insert([(commit.id, commit.time, ANY_FILE, None, b"")])
            if not commit.is_merge:
                times[commit.id] = commit.time
        if times:
            self._store(changes_of(self._git, list(times)), times)

    def _store(self, changes: Iterable[Change], times: dict[str, int]) -> None:
        self._insert((c.commit, times[c.commit], c.path, *_fingerprints(c)) for c in changes)

    def _insert(self, rows: Iterable[tuple[str, int, str, bytes | None, bytes]]) -> None:
        self._database.executemany("INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?)", rows)


def _fingerprints(change: Change) -> tuple[bytes | None, bytes]:
    added = None if change.added is None else _packed(change.added, change.created)
    return added, _packed(change.removed, change.deleted)


def _packed(text: bytes, with_file: bool) -> bytes:
    numbers = array("I", map(crc32, filter(None, lines_of(text))))
    numbers.extend([FILE] if with_file else [])
    return numbers.tobytes()
