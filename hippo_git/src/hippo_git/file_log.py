"""Answers `hippo_file_log`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from unicodedata import normalize

from hippo_core.app import Hippo
from hippo_core.file_history import Blamed, FileCommit
from hippo_git.blaming import origins, same_line, text_at
from hippo_git.checkout import find_checkout, git_folders
from hippo_git.landing import repository
from hippo_git.landing.answering import git_of
from hippo_git.landing.branches import Branches
from hippo_git.landing.changes import changes_of, unquoted
from hippo_git.landing.program import Git, GitError
from hippo_git.landing.repository import Logged

_MOST_NAMES = 20
_LAST_SECOND = 2**33


def file_log(app: Hippo, root: Path, path: str) -> "GitFileLog | None":
    checkout, folders = find_checkout(root), git_folders(root)
    if not (checkout and folders and (git := git_of(app, checkout.project))):
        return None
    own, common = folders
    name = "HEAD" if own == common else f"worktrees/{own.name}/HEAD"
    head = None
    with suppress(GitError):  # There may be no commit yet.
        (head,) = git.lines("rev-parse", "--verify", f"{name}^{{commit}}")
    try:
        return GitFileLog(git, head, path)
    except GitError as error:
        app.warn(f"cannot read the commits of {root}: {error}; check it with `git fsck`")
        return None


class GitFileLog:
    def __init__(self, git: Git, head: str | None, path: str) -> None:
        self._git, self._head, self._path, branches = git, head, path, Branches(git)
        self._default_tips = branches.default_tips()
        self._tips = sorted(branches.every_tip() | ({head} if head else set()))
        self._names: dict[str, datetime | None] = {path: None}
        self._commits: dict[str, FileCommit] = {}
        with suppress(GitError):  # A clone may lack the files that would show a rename.
            self._follow_renames()
        self._commits = {commit.id: commit for commit in self._read()}

    def names(self) -> Mapping[str, datetime | None]:
        return {normalize("NFC", name): until for name, until in self._names.items()}

    def commits(self) -> Sequence[FileCommit]:
        return sorted(self._commits.values(), key=lambda commit: commit.at)

    def blame(self, text: str, line: int) -> Blamed | None:
        if not self._head:
            return None
        number = same_line(text, line, text_at(self._git, self._head, self._path))
        found = list(origins(self._git, self._head, self._path, number)) if number else []
        if not found:
            return None
        first, last = found[-1], found[0]
        reformatted = self._commit(last.commit) if last is not first else None
        return Blamed(self._commit(first.commit), first.text, first.line, reformatted)

    def _commit(self, id: str) -> FileCommit:
        """Blame may name a merge, which the file's log leaves out."""
        if id in self._commits:
            return self._commits[id]
        (logged,) = repository.log(self._git, "--no-walk", given=[id])
        beyond = [id, *(f"^{tip}" for tip in self._default_tips)]
        return _described(
            logged, not list(self._git.lines("rev-list", "-1", "--stdin", given=beyond))
        )

    def _follow_renames(self) -> None:
        tips = [*self._default_tips, *([self._head] if self._head else ())]
        names = [self._path]
        for name in names:
            ids = [logged.id for logged in self._touching(tips, [name])]
            adding = ("diff-tree", "-r", "--stdin", "--diff-filter=A", "-s", "--", _literal(name))
            for id in list(self._git.lines(*adding, given=ids)) if ids else ():
                old = self._renamed_in(id).get(normalize("NFC", name))
                if old and old not in self._names and len(names) < _MOST_NAMES:
                    # A branch from before the rename goes on using the name, unless it is taken.
                    is_taken = any(text_at(self._git, tip, old) for tip in tips)
                    self._names[old] = self._commit(id).at if is_taken else None
                    names.append(old)

    def _renamed_in(self, id: str) -> dict[str, str]:
        listing = (
            "diff-tree",
            "-r",
            "-M",
            "--diff-filter=R",
            "--name-status",
            "--no-commit-id",
            id,
        )
        rows = (row.encode().split(b"\t") for row in self._git.lines(*listing))
        return {unquoted(new): unquoted(old) for _, old, new in rows}

    def _touching(self, tips: Sequence[str], paths: Sequence[str]) -> list[Logged]:
        given = [*tips, "--", *map(_literal, paths)]
        selection = ("--full-history", "--no-merges", "--date-order")
        return list(repository.log(self._git, *selection, given=given)) if tips else []

    def _read(self) -> Iterator[FileCommit]:
        paths, names = list(self._names), self.names()
        logged = self._touching(self._tips, paths)[::-1]
        landed = {each.id for each in self._touching(self._default_tips, paths)}
        ids = [each.id for each in logged]
        changes = {
            (c.commit, c.path): c for c in (changes_of(self._git, ids, paths) if ids else ())
        }
        for each in logged:
            commit = _described(each, each.id in landed)
            own = [
                changes[each.id, name]
                for name, until in names.items()
                if (each.id, name) in changes and commit.at <= (until or commit.at)
            ]
            if own:
                added = b"\n".join(change.added or b"" for change in own).decode(errors="replace")
                removed = b"\n".join(change.removed for change in own).decode(errors="replace")
                yield commit._replace(added=added, removed=removed)


def _literal(path: str) -> str:
    return f":(top,literal){path}"


def _described(logged: Logged, landed: bool) -> FileCommit:
    at = datetime.fromtimestamp(min(max(logged.time, 0), _LAST_SECOND), UTC)
    subject, _, body = logged.message.partition("\n")
    return FileCommit(logged.id, at, subject, landed, body)
