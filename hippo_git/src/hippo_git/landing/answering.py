"""Answers `hippo_work`, reading only the sessions and commits that are new since the last time."""

import json
import os
import shutil
import sqlite3
from bisect import bisect_left
from collections.abc import Container, Iterator, Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path

from attrs import astuple, define, evolve

from hippo_core.app import Hippo
from hippo_core.databases import remove_database
from hippo_core.errors import is_denied
from hippo_core.storage import Session
from hippo_core.work import Commit, CommitCall, Edit, Family, Trace, Work, pull_number, trace
from hippo_git.checkout import git_folders
from hippo_git.landing import repository, stored
from hippo_git.landing.branches import Branches
from hippo_git.landing.changes import changes_of
from hippo_git.landing.counting import count
from hippo_git.landing.fingerprints import of_pull, of_subject
from hippo_git.landing.history import History
from hippo_git.landing.program import Git, GitError
from hippo_git.landing.tally import Tally

_BATCH_SIZE = 300_000
"""How many lines of sessions are held at a time."""
_TRACES = 100
_CLOCK_SKEW = 2
_SLOW_COMMIT = 300
_SUBJECT_WORDS = 4


def git_of(app: Hippo, project: Path) -> Git | None:
    """None unless a repository is there, and git is installed."""
    is_bare = (project / "HEAD").is_file() and (project / "objects").is_dir()
    if not (git_folders(project) or is_bare):
        return None
    if (program := shutil.which("git")) is None:
        app.warn("git is not on the PATH, so hippo cannot tell what has landed")
        return None
    return Git(os.path.abspath(program), _git_folder(project), _other_clones(app, project))


def work_in(app: Hippo, project: Path, families: Sequence[Family]) -> list[Work]:
    if (git := git_of(app, project)) is None:
        return []
    folders, file = git_folders(project), stored.file_of(app, project)

    def answer(database: sqlite3.Connection) -> list[Work]:
        with closing(database), database:
            database.execute("BEGIN IMMEDIATE")
            return _Answering(app, git, project if folders else None, database).answer(families)

    try:
        try:
            return answer(stored.open_kept(file))
        except (OSError, sqlite3.Error) as error:
            if type(error) is sqlite3.DatabaseError and file.parent.exists():
                _discard(file)
            elif not is_denied(error):
                app.warn(f"cannot keep what has landed in {file.parent}: {error}")
            return answer(stored.open_copy(file))
    except GitError as error:
        app.warn(f"cannot tell what has landed in {project}: {error}; check it with `git fsck`")
        return []


def _git_folder(project: Path) -> Path:
    folders = git_folders(project)
    return folders[1] if folders else project


def _other_clones(app: Hippo, project: Path) -> list[Path]:
    """git would not know where a shallow one's history ends, and fail there."""
    folders = map(_git_folder, app.other_clones(project))
    return [folder for folder in folders if not os.path.exists(folder / "shallow")]


def _discard(file: Path) -> None:
    """A damaged file is made again by the next run."""
    try:
        remove_database(file)
    except OSError as error:
        if not is_denied(error):
            raise


@define
class _Answer:
    """What is kept of one session."""

    basis: str
    work: Work
    """With the verdict of its tally alone."""
    commits: list[Commit]
    position: tuple[int, int]

    def dump(self) -> str:
        return json.dumps([self.basis, astuple(self.work), self.commits, self.position])

    @classmethod
    def load(cls, text: str) -> "_Answer":
        basis, fields, commits, position = json.loads(text)
        id, files, ids, pulls, branches, landed = fields
        work = Work(id, tuple(files), tuple(ids), tuple(pulls), tuple(branches), landed)
        return cls(basis, work, [Commit(*commit) for commit in commits], tuple(position))


class _Answering:
    def __init__(
        self, app: Hippo, git: Git, work_tree: Path | None, database: sqlite3.Connection
    ) -> None:
        self._app, self._git, self._work_tree, self._database = app, git, work_tree, database
        self._branches, self._history = Branches(git), History(git, database)
        self._answers: dict[str, _Answer] = {}
        self._since = 0.0

    def answer(self, families: Sequence[Family]) -> list[Work]:
        tips = self._branches.default_tips()
        self._since = min(_start(family[0]) for family in families)
        project = families[0][0].project
        self._history.update(
            tips,
            self._since,
            lambda: min(
                (_start(s) for s in self._app.index.sessions() if s.project == project),
                default=self._since,
            ),
        )
        rewrites, last = self._history.position
        unread, behind = [], []
        for family in families:
            known = self._kept(family)
            if known is None or known.position[0] != rewrites:
                unread.append(family)
            else:
                self._answers[family[0].id] = known
                if known.position[1] != last and not known.work.landed:
                    behind.append(family)
        if behind:
            row = min(self._answers[family[0].id].position[1] for family in behind)
            self._count(row, ((family, self._kept_tally(family)) for family in behind))
        self._count(0, self._read(unread))
        ids = (commit.id for answer in self._answers.values() for commit in answer.commits)
        merged = {id: self._history.full_id(id) for id in ids}
        full = repository.full_ids(self._git, (id for id in merged if not merged[id]))
        full |= {id: whole for id, whole in merged.items() if whole}
        return [self._completed(self._answers[f[0].id], full, bool(tips)) for f in families]

    def _completed(self, answer: _Answer, full: dict[str, str], has_default: bool) -> Work:
        ids = [full.get(c.id, c.id) for c in answer.commits if c.here or c.id in full]
        landed = answer.work.landed if has_default else None
        if any(self._history.full_id(id) for id in ids):
            landed = True
        elif landed is None and has_default and not answer.work.files:
            landed = False if any(c.id in full for c in answer.commits) else None
        return evolve(answer.work, commits=tuple(dict.fromkeys(ids)), landed=landed)

    def _basis(self, family: Family) -> str:
        members = [(member.id, member.revision, member.turns) for member in family]
        return json.dumps([self._app.config.index, members])

    def _kept(self, family: Family) -> _Answer | None:
        rows = self._database.execute("SELECT answer FROM sessions WHERE id = ?", (family[0].id,))
        known = [_Answer.load(text) for (text,) in rows]
        return known[0] if known and known[0].basis == self._basis(family) else None

    def _kept_tally(self, family: Family) -> Tally:
        rows = self._database.execute("SELECT tally FROM sessions WHERE id = ?", (family[0].id,))
        return Tally.from_plain(json.loads(rows.fetchone()[0]))

    def _count(self, row: int, tallies: Iterator[tuple[Family, Tally]]) -> None:
        for batch in _batches(tallies):
            count(self._git, self._history, row, [tally for _, tally in batch])
            for family, tally in batch:
                answer = self._answers[family[0].id]
                answer.work = evolve(answer.work, landed=tally.verdict())
                answer.position = self._history.position
                # What has landed stays so until the branch is rewritten.
                kept = None if answer.work.landed else json.dumps(tally.plain())
                members = json.dumps([member.id for member in family])
                self._database.execute(
                    "REPLACE INTO sessions VALUES (?, ?, ?, ?)",
                    (family[0].id, members, answer.dump(), kept),
                )

    def _read(self, families: Sequence[Family]) -> Iterator[tuple[Family, Tally]]:
        tracked = self._history.paths() if families else set()
        for at in range(0, len(families), _TRACES):
            traces = [(f, trace(self._app, f, tracked)) for f in families[at : at + _TRACES]]
            untracked = {path for _, told in traces for path in told.work.files} - tracked
            ignored = repository.ignored(self._git, self._work_tree, untracked)
            for family, told in traces:
                commits = [*told.commits, *self._quiet_commits(told)]
                tally = self._tally(_start(family[0]), told, commits, ignored)
                # A commit that tells nothing now may be fetched later.
                is_final = tally.merged or tally.files or not any(c.here for c in commits)
                basis = self._basis(family) if is_final else ""
                self._answers[family[0].id] = _Answer(basis, told.work, commits, (0, 0))
                yield family, tally

    def _tally(
        self, start: float, told: Trace, commits: Sequence[Commit], ignored: Container[str]
    ) -> Tally:
        if any(self._history.full_id(commit.id) for commit in commits):
            return Tally(start, merged=True)
        edits = [edit for edit in told.edits if edit.path not in ignored]
        if commits and not any(edit.new or edit.old for edit in edits):
            edits += self._edits_of(commits)
        subjects = [commit.subject for commit in commits if commit.here]
        names = [of_subject(s) for s in subjects if len(s.split()) >= _SUBJECT_WORDS]
        return Tally.of(start, edits, names, (of_pull(pull_number(url)) for url in told.opened))

    def _edits_of(self, commits: Sequence[Commit]) -> Iterator[Edit]:
        """For a session that changed files by means that its transcript does not show."""
        full = repository.full_ids(self._git, (commit.id for commit in commits))
        ids = list(dict.fromkeys(full[commit.id] for commit in commits if commit.id in full))
        for change in changes_of(self._git, ids) if ids else ():
            old, new = (
                text.decode(errors="replace") for text in (change.removed, change.added or b"")
            )
            yield Edit(change.path, old, new, deleted=change.deleted)

    def _quiet_commits(self, told: Trace) -> Iterator[Commit]:
        """Those that were made while such a call ran, with a subject that it spells out."""
        printed = {commit.subject for commit in told.commits}
        for call in told.quiet_commits:
            for _, _, commit in self._made_during(call):
                if commit.subject in call.text.replace("\\", "") and commit.subject not in printed:
                    printed.add(commit.subject)
                    yield commit

    def _made_during(self, call: CommitCall) -> list[tuple[int, int, Commit]]:
        first, last = call.started.timestamp() - _CLOCK_SKEW, call.ended.timestamp() + _SLOW_COMMIT
        recent = self._recent_commits
        return recent[bisect_left(recent, (first,)) : bisect_left(recent, (last,))]

    @cached_property
    def _recent_commits(self) -> list[tuple[int, int, Commit]]:
        """On any branch, by the time of writing; a rebased copy comes after its original."""
        recent = ("--remotes", f"--max-age={int(self._since)}")
        logged = repository.log(self._git, *recent, given=self._branches.every_tip())
        subjects = ((c, c.message.partition("\n")[0].strip()) for c in logged)
        return sorted((c.authored, c.time, Commit(c.id, s, True)) for c, s in subjects if s)


def _start(session: Session) -> float:
    return session.started.timestamp() - _CLOCK_SKEW if session.started else 2.0**32


def _batches(tallies: Iterator[tuple[Family, Tally]]) -> Iterator[list[tuple[Family, Tally]]]:
    batch, size = [], 0
    for family, tally in tallies:
        batch.append((family, tally))
        size += tally.size
        if size > _BATCH_SIZE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
