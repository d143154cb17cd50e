"""Answers `hippo_codebase`."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property
from itertools import islice

from hippo_core.app import Hippo
from hippo_core.code import Landed, Patch
from hippo_core.text import with_lf
from hippo_core.workspace import Workspace
from hippo_git.checkout import find_checkout
from hippo_git.code_files import is_code, is_written
from hippo_git.landing.answering import git_of
from hippo_git.landing.branches import Branches
from hippo_git.landing.changes import unquoted
from hippo_git.landing.program import Git, GitError

_MAX_BYTES = 512 * 1024
_MAX_MATCHES = 50_000
_ID = re.compile(r"[0-9a-fA-F]{4,64}")
_CONTROL = re.compile(r"[\x00-\x1f]")
_DIFF = ("diff-tree", "-r", "-p", "-M", "-U3", "--no-ext-diff", "--no-textconv", "--no-color")
_NAMES = ("--ignore-submodules", "--src-prefix=a/", "--dst-prefix=b/")
# No line of a file can look like this, since each has a sign before it.
_HEADING = b"\ndiff --git "


def codebase_of(app: Hippo, workspace: Workspace) -> "GitCodebase | None":
    checkout = find_checkout(workspace.root)
    if not (checkout and (git := git_of(app, checkout.project))):
        return None
    with suppress(GitError):
        if tip := Branches(git).default_tip():
            below = workspace.root.resolve().relative_to(checkout.root).parts
            return GitCodebase(git, tip, "".join(f"{name}/" for name in below), workspace)
    return None


class GitCodebase:
    def __init__(self, git: Git, tip: str, folder: str, workspace: Workspace) -> None:
        self._git, self.tip, self._folder = git, tip, folder
        self._hippos = tuple(folder + path for path in (".hippo/", *workspace.personal_paths))

    def commits(self, most: int) -> Sequence[Landed]:
        return self._described("--first-parent", f"--max-count={most}", self.tip)

    def commit(self, id: str) -> Landed | None:
        found = self._described("--max-count=1", f"{id}^{{commit}}") if _ID.fullmatch(id) else []
        # A branch or tag may have a name that looks like an id.
        if found and found[0].id.startswith(id.lower()):
            with suppress(GitError):
                list(self._git.lines("merge-base", "--is-ancestor", found[0].id, self.tip))
                return found[0]
        return None

    def patches(self, commits: Sequence[str]) -> Iterator[Patch]:
        listing = ("rev-list", "--no-walk=unsorted", "--parents", "--stdin")
        rows = self._output(listing, b"\n", commits) if commits else ()
        # A first commit changes nothing, and the oldest of a shallow clone looks like one.
        pairs = {ids[0]: " ".join(ids[:2]) for row in rows if (ids := row.decode().split())[1:]}
        while pairs:
            commit = next(iter(pairs))
            each = (*_DIFF, *_NAMES, "--stdin", "--always", "--format=diff --git %H")
            for piece in self._output(each, _HEADING, pairs.values()):
                piece = piece.removeprefix(_HEADING[1:])
                if piece and b" " not in piece:
                    commit = piece.strip().decode()
                elif patch := self._patch(commit, piece):
                    yield patch
            # git stops at a file that the clone lacks.
            pairs = dict(islice(pairs.items(), list(pairs).index(commit) + 1, None))

    def files(self) -> Collection[str]:
        return self._blobs.keys()

    def read(self, path: str) -> str | None:
        blob = self._blobs.get(path)
        data = b"\n".join(self._output(("cat-file", "blob", blob), b"\n")) if blob else b"\0"
        return None if b"\0" in data else _text(data).removeprefix("\ufeff")

    def search(self, words: Collection[str]) -> Iterator[tuple[str, int, str]]:
        grep = ("grep", "--no-color", "--no-column", "-znwIF", "-f", "-", self.tip, "--")
        for row in islice(self._output(grep, b"\n", words) if words else (), _MAX_MATCHES):
            name, *rest = row.split(b"\0", 2)
            if rest[1:] and (path := _text(name).partition(":")[2]) in self._blobs:
                yield path, int(rest[0]), _text(rest[1]).rstrip("\n")

    def written_in(self, note: str) -> Mapping[str, str]:
        # The repository's settings could name a file of commits to skip.
        blame = ("blame", "--line-porcelain", "--first-parent", "--no-textconv", "-w")
        arguments = (*blame, "--no-ignore-revs-file", self.tip, "--", self._folder + note)
        lines: dict[str, str] = {}
        commit = ""
        # Each line comes after a tab, below rows of which the first starts with its commit.
        for row in self._output(arguments, b"\n"):
            if row.startswith(b"\t"):
                lines[_text(row[1:]).removeprefix("\ufeff").strip()] = commit
                commit = ""
            else:
                commit = commit or _text(row).partition(" ")[0]
        return lines

    @cached_property
    def _blobs(self) -> dict[str, str]:
        blobs = {}
        for row in filter(None, self._output(("ls-tree", "-rlz", "--full-tree", self.tip), b"\0")):
            facts, _, path = _text(row).partition("\t")
            mode, _, id, size = facts.split()
            is_file = mode.startswith("100") and size.isdigit()
            if is_file and int(size) <= _MAX_BYTES and self._is_code(path):
                blobs[path] = id
        return blobs

    def _is_code(self, path: str) -> bool:
        return self._may_name(path) and (is_code(path) or path.endswith("requirements.txt"))

    def _may_name(self, path: str) -> bool:
        return not (_CONTROL.search(path) or path.startswith(self._hippos))

    def _patch(self, commit: str, piece: bytes) -> Patch | None:
        head, start, hunks = piece.partition(b"\n@@")
        names = head.partition(b"\n")[0]
        moved = dict(re.findall(rb"\nrename (from|to) (.*)", head))
        # Unless it was renamed, the heading has the same name twice.
        path = unquoted(moved[b"to"]) if moved else unquoted(names[len(names) // 2 + 1 :])[2:]
        if len(hunks) > _MAX_BYTES or not (self._is_code(path) and is_written(hunks)):
            start = hunks = b""
        if not ((hunks or moved or b"\ndeleted file" in head) and self._may_name(path)):
            return None
        events = {b"\nnew file": "new file", b"\ndeleted file": "deleted file"}
        event = next((said for mark, said in events.items() if mark in head), "changed file")
        event = f"renamed {unquoted(moved[b'from'])} to" if moved else event
        # A CR is no line end to git, and what followed one would pass for a line with a sign.
        lines = (start + hunks).replace(b"\r", b"").decode(errors="replace")
        return Patch(commit, path, f"{event} {path}{lines}".rstrip("\n"))

    def _described(self, *selection: str) -> list[Landed]:
        listing = ("rev-list", "--format=%ct%n%B%x00", *selection, "--")
        rows = (_text(row).strip().split("\n", 2) for row in self._output(listing, b"\0"))
        return [
            Landed(row[0].removeprefix("commit "), _time(row[1]), "".join(row[2:]))
            for row in rows
            if row[1:]
        ]

    def _output(
        self, arguments: Sequence[str], separator: bytes, given: Iterable[str] = ()
    ) -> Iterator[bytes]:
        """As far as git gets. It also fails where there is nothing to find."""
        with suppress(GitError):
            yield from self._git.pieces(arguments, separator, given)


def _text(data: bytes) -> str:
    return with_lf(data.decode(errors="replace"))


def _time(seconds: str) -> datetime:
    with suppress(ValueError, OverflowError, OSError):
        return datetime.fromtimestamp(int(seconds), UTC)
    return datetime.fromtimestamp(0, UTC)
