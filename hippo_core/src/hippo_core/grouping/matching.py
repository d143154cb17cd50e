"""Weighs a session's clues against the projects that it may belong to."""

import os
import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice, takewhile
from pathlib import PurePath

from hippo_core.grouping.clues import Clues
from hippo_core.grouping.surveying import Live
from hippo_core.project_map import ProjectMap
from hippo_core.repositories import Commit

ENOUGH = 2
"""The weight that places a session. A sign that unrelated projects can share weighs 1."""

_SEVERAL, _EDITS, _FILE_BYTES = 3, 20, 1 << 20
# Licences, build files and settings, which unrelated projects have word for word.
_COPIED = re.compile(
    r"^[^.]*$|\.config\.\w+$|^[^/]*\.(?:json|toml|ya?ml|xml|ini|cfg|txt|lock)$"
    r"|^(?:licen[cs]e|code_of_conduct|contributing)\.",
    re.IGNORECASE,
)


class Matching:
    """Answers in projects, each of which stands for all of its clones."""

    def __init__(self, known: ProjectMap, live: Live) -> None:
        self._known, self._live = known, live
        self.clones: dict[str, list[str]] = defaultdict(list)
        for folder in sorted(live.keys() & known.repositories.keys()):
            self.clones[known.clones.get(folder, folder)].append(folder)
        self.clones = dict(self.clones)
        self._holders: dict[str, dict[str, Commit]] = {}
        self.branches, self._listed = cache(self._branches), cache(self._worktrees)
        self._entries = cache(self._listing)

    def look_up(self, ids: Iterable[str]) -> None:
        """Ask for many commits at once, since each repository has to be opened for it."""
        if new := {id for id in ids if id not in self._holders}:
            self._holders |= {id: {} for id in new}
            for project, folders in self.clones.items():
                for folder in folders:
                    for id, commit in self._live[folder].commits(new).items():
                        self._holders[id][project] = commit

    def by_remote(self, remotes: Collection[str]) -> set[str]:
        """The projects that were cloned from one of these, or else were reached under it."""
        if not remotes:
            return set()
        seen = [(p, f, self._known.repositories[f]) for p in self.clones for f in self.clones[p]]
        sums = set(map(_checksum, remotes))
        return {p for p, folder, s in seen if s.origin in remotes or folder in remotes} or {
            p for p, _, s in seen if sums.intersection(s.other_remotes)
        }

    def by_commit(self, clues: Clues) -> set[str]:
        """The projects that have the most of the commits that the session made."""
        self.look_up(clues.made)
        held: dict[str, int] = defaultdict(int)
        for id, subject in clues.made.items():
            # Seven digits recur among many commits. The subject may have been redacted.
            opening = subject.partition("[")[0][:20].strip()
            for project, commit in self._holders[id].items():
                if commit.subject.startswith(opening) or opening.startswith(commit.subject):
                    held[project] += 1
        return {project for project in held if held[project] == max(held.values())}

    def proven(self, clues: Clues) -> set[str]:
        """More than one project only if nothing tells them apart."""
        named = self.by_remote(clues.remotes)
        if len(named) == 1:
            return named
        holders = self.by_commit(clues)
        return (named & holders or named) if named else holders

    def owner(self, clues: Clues, cwd: str, project: str) -> str | None:
        """Whose session it is that ran in a folder of `project`. None if nothing shows that.

        It is empty for a repository that is plainly another, and is not on disk.
        """
        if not (clues.remotes or clues.made):
            return None
        if project in (proven := self.proven(clues)) or project in self.by_commit(clues):
            return project
        lacks_commits = bool(clues.made or clues.bases)
        is_other = proven or (lacks_commits and self.contradicts(clues.remotes, project))
        # A remote may have been renamed, and a squash leaves no commit of the session's.
        if not is_other or self.fits([clues], cwd)(project) >= (ENOUGH if proven else 1):
            return None
        return proven.pop() if len(proven) == 1 else ""

    def by_worktree(self, folder: str) -> set[str]:
        """Git lists a worktree that was deleted by hand until it is pruned."""
        places = {folder, *map(str, PurePath(folder).parents)}
        return {project for project in self.clones if places & self._listed(project)}

    def learn(self, project: str, remotes: Collection[str]) -> None:
        """Note the names under which one of the project's own sessions reached it."""
        seen = self._known.repositories[project]
        new = (remote for remote in remotes if not self.by_remote([remote]))
        seen.other_remotes = sorted({*seen.other_remotes, *map(_checksum, new)})

    def contradicts(self, remotes: Collection[str], project: str) -> bool:
        """Whether both are known on a server, as different repositories."""
        folders = self.clones.get(project, [project])
        seen = list(filter(None, map(self._known.repositories.get, folders)))
        if any(_checksum(remote) in each.other_remotes for each in seen for remote in remotes):
            return False
        return _differ(remotes, [remote for each in seen for remote in each.remotes])

    def fits(self, sessions: Sequence[Clues], cwd: str) -> Callable[[str], int]:
        """Weighs how well the commits and files that a folder's sessions saw fit a project."""
        heads = {id for clues in sessions for id in clues.shown.heads}
        commits = {id for clues in sessions for id in clues.shown.commits}
        used = _files_by_top(sessions, cwd)
        self.look_up(commits)

        def weigh(project: str) -> int:
            held = {i for i in commits if (c := self._holders[i].get(project)) and not c.is_first}
            # The older commits may be a template's, so it takes the newest to say yes.
            weight = ENOUGH * (2 * len(heads & held) > len(heads))
            weight -= len(commits) >= _SEVERAL and not held
            top = self._best_top(used, cwd, project)
            # Most projects have the same files at their top.
            inner = [self._has(project, path) for path in used[top] if os.sep in path]
            weight += sum(inner) >= _SEVERAL and 2 * sum(inner) > len(inner)
            weight -= len(inner) >= _SEVERAL and not any(inner)
            if any(inner) or not inner:
                weight += ENOUGH * self._has_lines(sessions, top, project)
            return weight

        return cache(weigh)

    def root_of(self, sessions: Iterable[Clues], cwd: str, project: str) -> str:
        """The top of the working copy that held `cwd`, going by the files that were used in it."""
        return self._best_top(_files_by_top(sessions, cwd), cwd, project)

    def _best_top(self, used: Mapping[str, list[str]], cwd: str, project: str) -> str:
        tops = (top for top in used if top == cwd or self._has(project, cwd[len(top) + 1 :]))
        return max(tops, key=lambda top: sum(self._has(project, path) for path in used[top]))

    def _has(self, project: str, path: str) -> bool:
        folder, _, name = path.rpartition(os.sep)
        return name in self._entries(project, folder)

    def _has_lines(self, sessions: Sequence[Clues], top: str, project: str) -> bool:
        """Whether most of the edits are in the project's files, as after a commit by hand."""
        edited = _below(top, {file for clues in sessions for file in clues.named("edit")})
        if 2 * sum(self._has(project, path) for path in edited) <= len(edited):
            return False
        edits = ((_below(top, [f]), lines) for clues in sessions for f, lines in clues.written())
        own = ((p, lines) for paths, lines in edits for p in paths if not _COPIED.search(p))
        telling = ((path, lines) for path, lines in own if lines)
        verdicts, found = [], set()
        for path, lines in islice(telling, _EDITS):
            kept = lines & _lines_of(os.path.join(project, path))
            verdicts.append(2 * len(kept) > len(lines))
            found |= kept
        return len(found) >= _SEVERAL and 2 * sum(verdicts) > len(verdicts)

    def _listing(self, project: str, folder: str) -> set[str]:
        with suppress(OSError, ValueError):
            if not folder or self._has(project, folder):
                return set(os.listdir(os.path.join(project, folder)))
        return set()

    def _branches(self, project: str) -> set[str]:
        return {name for f in self.clones.get(project, ()) for name in self._live[f].branches()}

    def _worktrees(self, project: str) -> set[str]:
        return {tree for folder in self.clones[project] for tree in self._live[folder].worktrees()}


def _differ(ours: Iterable[str], theirs: Iterable[str]) -> bool:
    """By owner and name alone, which a proxy or a mirror keeps. A folder says nothing."""
    a, b = (
        {tuple(remote.split("/")[1:][-2:]) for remote in remotes if not os.path.isabs(remote)}
        for remotes in (ours, theirs)
    )
    return bool(a and b and a.isdisjoint(b))


def _checksum(remote: str) -> int:
    """The name itself is a session's text, which a person may want to be forgotten."""
    return zlib.crc32(os.fsencode(remote))


def _below(top: str, files: Iterable[str]) -> list[str]:
    """Their paths from `top`, less the hidden and installed ones that any project may have."""
    paths = (file.removeprefix(top) for file in files if file.startswith(top + os.sep))
    return [path[1:] for path in paths if "/." not in path and "/node_modules/" not in path]


def _files_by_top(sessions: Iterable[Clues], cwd: str) -> dict[str, list[str]]:
    """For each folder that may have been the working copy's top, the files used below it."""
    used = {file for clues in sessions for file in clues.named("read", "edit")}
    gone = takewhile(lambda above: not os.path.exists(above), map(str, PurePath(cwd).parents))
    return {top: _below(top, used) for top in (cwd, *gone)}


def _lines_of(file: str) -> set[str]:
    try:
        if not os.path.isfile(file):
            return set()
        with open(file, encoding="utf-8-sig", errors="replace") as opened:
            return {line.strip() for line in opened.read(_FILE_BYTES).splitlines()}
    except OSError:
        return set()
