"""The changes that led to the present, by the words that they lost."""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from typing import Any, NamedTuple

from hippo_drift.code.words import checksum
from hippo_drift.repository.reading import Reader
from hippo_drift.repository.recording import deleted, record
from hippo_git.code_files import is_code
from hippo_git.landing.program import GitError

_HURRIED_COMMITS = 50
_CHANGES = (
    "SELECT of_commit, is_merge, id, path, before, after "
    "FROM changes JOIN commits ON of_commit = commits.number"
)


class Edit(NamedTuple):
    """What became of one file."""

    commit: str | None
    """None if it is not committed."""
    path: str
    before: str
    after: str
    """Its versions. One is empty where there was no file."""


class Past:
    """That of `tip`. It is remembered under `name`, so that the next run need only catch up."""

    def __init__(self, reader: Reader, name: str, tip: str | None) -> None:
        self._reader, self.tip = reader, tip
        self.pending: Sequence[Edit] = ()
        """What the working copy has changed since. Set it before asking anything."""
        self._places = {number: at for at, number in enumerate(self._commits(name))} if tip else {}

    def losing(self, words: Iterable[str]) -> list[Edit]:
        """The edits that may have taken one of these out of a file, newest first."""
        numbers = set(map(checksum, words))
        rows = self._reader.database.execute(
            f"{_CHANGES} WHERE changes.number IN "
            "(SELECT change FROM lost WHERE word IN (SELECT value FROM json_each(?)))",
            (json.dumps(list(numbers)),),
        )
        reached = [row for row in rows if row[0] in self._places]
        # A merge is named only for what none of its commits did.
        reached.sort(key=lambda row: (row[1], self._places[row[0]]))
        pending = [edit for edit, lost in self._pending_losses if not numbers.isdisjoint(lost)]
        return pending + [Edit(*row[2:]) for row in reached]

    def edits_of(self, commit: str | None) -> Sequence[Edit]:
        if commit is None:
            return self.pending
        rows = self._reader.database.execute(f"{_CHANGES} WHERE id = ?", (commit,))
        return [Edit(*row[2:]) for row in rows]

    def edits_to(self, path: str) -> list[Edit]:
        """The committed ones, newest first."""
        rows = self._reader.database.execute(f"{_CHANGES} WHERE path = ? AND NOT is_merge", (path,))
        reached = (row for row in rows if row[0] in self._places)
        return [Edit(*row[2:]) for row in sorted(reached, key=lambda row: self._places[row[0]])]

    def is_after(self, commit: str | None, other: str) -> bool:
        """Whether it is that commit or a later one."""
        if commit is None:
            return True
        numbers = self._numbers([commit, other])
        return self._places[numbers[commit]] <= self._places[numbers[other]]

    @property
    def length(self) -> int:
        return len(self._places)

    def parent_of(self, commit: str | None) -> str:
        return f"{commit}^" if commit else self.tip or ""

    def proved(self, commit: str | None, claim: str, prove: Callable[[], Any]) -> Any:
        """What a commit shows is worked out once."""
        if commit is None:
            return prove()
        key = f"proof {sha256(f'{commit} {claim}'.encode(errors='replace')).hexdigest()[:32]}"
        if (kept := self._reader.recall(key)) is None:
            self._reader.keep(key, kept := [prove()])
        return kept[0]

    @property
    def has_gaps(self) -> bool:
        rows = self._reader.database.execute("SELECT number FROM commits WHERE has_gap")
        return any(number in self._places for (number,) in rows.fetchall())

    @cached_property
    def _pending_losses(self) -> list[tuple[Edit, set[int]]]:
        losses = []
        for edit in self.pending:
            lost = set() if edit.after else {checksum(deleted(p)) for p in edit.path.split("/")}
            if edit.before and is_code(edit.path):
                lost.update(self._reader.words(edit.path, edit.before))
                lost.difference_update(self._reader.words(edit.path, edit.after))
            losses.append((edit, lost))
        return losses

    def _commits(self, name: str) -> list[int]:
        """Their numbers, newest first."""
        reader, key = self._reader, f"commits {name}"
        tip, numbers = reader.recall(key) or reader.recall("commits") or (None, [])
        if tip == self.tip:
            return list(numbers)
        rows = None
        if tip:
            with suppress(GitError):  # After a rewrite, git may have dropped it.
                rows = self._listed(f"{tip}...{self.tip}")
        if rows is None:
            numbers, rows = [], self._listed(str(self.tip))
        new = {row[0].lstrip(">"): len(row) > 2 for row in rows if row[0][0] != "<"}
        known = self._numbers(new)
        unread = {id: is_merge for id, is_merge in new.items() if id not in known}
        if reader.hurried and len(unread) > _HURRIED_COMMITS:
            raise TimeoutError
        record(reader, unread)
        known = self._numbers(new)
        left = set(self._numbers(row[0][1:] for row in rows if row[0][0] == "<").values())
        numbers = [known[id] for id in new] + [number for number in numbers if number not in left]
        for each in (key, "commits"):
            reader.keep(each, [self.tip, numbers])
        return list(numbers)

    def _listed(self, span: str) -> list[list[str]]:
        most = 20 * _HURRIED_COMMITS
        # Ordering would make git walk all of a long history first.
        if self._reader.hurried:
            (count,) = self._reader.git.lines("rev-list", "--count", f"--max-count={most}", span)
            if int(count) == most:
                raise TimeoutError
        listing = ("rev-list", "--date-order", "--left-right", "--parents", span, "--")
        return [line.split(" ") for line in self._reader.git.lines(*listing)]

    def _numbers(self, ids: Iterable[str]) -> dict[str, int]:
        query = "SELECT id, number FROM commits WHERE id IN (SELECT value FROM json_each(?))"
        return dict(self._reader.database.execute(query, (json.dumps(list(ids)),)))


def fill_gaps(reader: Reader, packs: Sequence[str]) -> None:
    """Read again what the clone lacked, if it has fetched since."""
    if reader.hurried or (known := reader.recall("packs")) == packs:
        return
    gaps = dict(reader.database.execute("SELECT id, is_merge FROM commits WHERE has_gap"))
    if gaps and known is not None:
        record(reader, gaps)
        with reader.database as database:
            database.execute("DELETE FROM state WHERE key LIKE 'proof %'")
    reader.keep("packs", packs)
