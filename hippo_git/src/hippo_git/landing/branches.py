"""Finds the default branch, in every clone of a repository."""

import os
from contextlib import suppress

from hippo_git.head import RARER_TRUNKS, REMOTES, TRUNKS
from hippo_git.landing.program import Git, GitError

_BEGINNINGS = ("commit (initial):", "clone:")


class Branches:
    """A repository's own and its remotes', with those of its other clones."""

    def __init__(self, git: Git) -> None:
        self._git, self._clones = git, [_Clone(git)]
        for other in git.clones:
            with suppress(GitError):
                self._clones.append(_Clone(other))

    def default_tips(self) -> list[str]:
        """The default branch's last commit in each clone and remote, since any may be behind."""
        default = next(filter(None, (clone.default() for clone in self._clones)), None)
        tips = (tip for clone in self._clones for tip in clone.tips.items())
        return sorted({id for (_, name), id in tips if name == default})

    def default_tip(self) -> str | None:
        """The newest of those. In this order no commit comes before its children."""
        tips = self.default_tips()
        if len(tips) > 1:
            tips = list(self._git.lines("rev-list", "-1", "--date-order", *tips, "--"))
        return next(iter(tips), None)

    def every_tip(self) -> set[str]:
        return {id for clone in self._clones for id in clone.tips.values()}


class _Clone:
    def __init__(self, git: Git) -> None:
        # A linked worktree's own folder lies in `worktrees/` of the one that has the logs.
        is_linked = os.path.exists(git.folder / "commondir")
        self._folder = git.folder.parent.parent if is_linked else git.folder
        form = "--format=%(refname) %(objectname) %(symref) %(HEAD)"
        tips: dict[tuple[str, str], str] = {}
        heads: dict[str, str] = {}
        self._current = None
        for line in git.lines("for-each-ref", form, "refs/heads", "refs/remotes"):
            ref, id, target, mark = line.split(" ", 3)
            _, kind, name = ref.split("/", 2)
            remote, _, name = name.partition("/") if kind == "remotes" else ("", "", name)
            if remote and target and name == "HEAD":
                heads[remote] = target.removeprefix(f"refs/remotes/{remote}/")
            else:
                tips[remote, name] = id
                self._current = name if mark == "*" else self._current
        # Other remotes are mostly other people's forks.
        every = sorted({remote for remote, _ in tips if remote})
        remotes = [remote for remote in REMOTES if remote in every] or every
        self._heads = [heads.get(remote) for remote in remotes]
        self.tips = {key: id for key, id in tips.items() if key[0] in ("", *remotes)}
        """By remote and name. Its own branches have an empty remote."""

    def default(self) -> str | None:
        names = {name for _, name in self.tips}
        # A working copy's HEAD is just the branch that was checked out when it was cloned.
        source = self._first_event("refs/remotes/origin/HEAD").removeprefix("clone: from ")
        folder = source.removeprefix("file://").removesuffix("/.git")
        heads = [] if folder and os.path.exists(f"{folder}/.git") else self._heads
        usual = [*heads, self._current if self._current in TRUNKS else None, *TRUNKS]
        if found := next((name for name in usual if name in names), None):
            return found
        first = (
            n for n in sorted(names) if self._first_event(f"refs/heads/{n}").startswith(_BEGINNINGS)
        )
        rarer = [*first, *RARER_TRUNKS, *(names if len(names) == 1 else ())]
        return next((name for name in rarer if name in names), None)

    def _first_event(self, ref: str) -> str:
        """As its log has it, which a branch keeps when it is renamed."""
        with suppress(OSError), open(self._folder / "logs" / ref, "rb") as log:
            return os.fsdecode(log.readline()).partition("\t")[2].rstrip("\n")
        return ""
