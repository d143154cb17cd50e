"""Records what each commit changed, and the words that each file lost by it."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress

from hippo_drift.code.manifests import manifest_kind
from hippo_drift.code.words import checksum, checksums, words_lost
from hippo_drift.repository.reading import Reader
from hippo_git.code_files import UNREAD, is_code, is_written
from hippo_git.landing.changes import ANY_FILE, losses_of, versions_of
from hippo_git.landing.program import GitError

_BATCH = 500
_Place = tuple[str, str]
"""A commit and a path."""


def deleted(name: str) -> str:
    """The word that is lost with a file of this name, or with one in a folder of this name."""
    return f"/{name}"


def record(reader: Reader, commits: Mapping[str, bool]) -> None:
    """Each comes with whether it is a merge. What was read before an interruption stays read."""
    ids = list(commits)
    for at in range(0, len(ids), _BATCH):
        reader.progress("Reading commits", at, len(ids))
        batch = ids[at : at + _BATCH]
        versions, gaps = _versions(reader, batch)
        lost: dict[_Place, list[int]] = {}
        patched = set()
        for (commit, path), (before, after) in versions.items():
            if before and is_code(path):
                # A few lines of a build file do not show what they belong to.
                if commits[commit] or manifest_kind(path):
                    words = set(reader.words(path, before))
                    lost[commit, path] = list(words.difference(reader.words(path, after)))
                else:
                    patched.add((commit, path))
        having = {commit for commit, _ in patched}
        places = {id: place for place, id in enumerate(batch, at)}
        for change in losses_of(reader.git, [id for id in batch if id in having], UNREAD):
            reader.git.check_time()
            if change.path == ANY_FILE:
                gaps.add(change.commit)
            elif (change.commit, change.path) in patched:
                reader.progress("Reading commits", places[change.commit], len(ids))
                if change.added is None:
                    gaps.add(change.commit)
                elif change.removed and is_written(change.removed):
                    gone = words_lost(change.path, change.removed, change.added)
                    lost[change.commit, change.path] = checksums(gone)
        _save(reader, {id: (commits[id], id in gaps) for id in batch}, versions, lost)


def _versions(
    reader: Reader, commits: Sequence[str]
) -> tuple[dict[_Place, tuple[str, str]], set[str]]:
    """Also the commits whose trees are missing."""
    versions, commit = {}, commits[0]
    with suppress(GitError):
        for commit, path, before, after in versions_of(reader.git, commits):
            versions[commit, path] = before, after
        return versions, set()
    return versions, set(commits[commits.index(commit) :])


def _save(
    reader: Reader,
    commits: Mapping[str, tuple[bool, bool]],
    versions: Mapping[_Place, tuple[str, str]],
    lost: Mapping[_Place, list[int]],
) -> None:
    with reader.database as database:
        database.execute("BEGIN IMMEDIATE")
        numbers = {}
        for id, (is_merge, has_gap) in commits.items():
            database.execute("INSERT OR IGNORE INTO commits VALUES (NULL, ?, ?, 1)", (id, is_merge))
            # Another run may have read it meanwhile.
            query = "SELECT number FROM commits WHERE id = ? AND has_gap"
            for (number,) in database.execute(query, (id,)).fetchall():
                numbers[id] = number
                database.execute("UPDATE commits SET has_gap = ? WHERE id = ?", (has_gap, id))
                database.execute(
                    "UPDATE changes SET of_commit = NULL WHERE of_commit = ?", (number,)
                )
        for (commit, path), (before, after) in versions.items():
            if commit in numbers:
                row = (numbers[commit], path, before, after)
                change = database.execute("INSERT INTO changes VALUES (NULL, ?, ?, ?, ?)", row)
                words = lost.get((commit, path), [])
                if not after:
                    words = words + [checksum(deleted(part)) for part in path.split("/")]
                if words:
                    database.execute(
                        "INSERT OR IGNORE INTO lost SELECT value, ? FROM json_each(?)",
                        (change.lastrowid, json.dumps(words)),
                    )
