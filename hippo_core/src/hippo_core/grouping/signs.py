"""Places the folders for which nothing is proof: by several signs, or by a remote alone."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from pathlib import PurePath

from hippo_core.grouping.matching import ENOUGH
from hippo_core.grouping.strays import Strays, grouped
from hippo_core.storage import Session

# One word, such as `main` or `fix`, is a branch in any repository.
_TELLING_BRANCH = re.compile(r"\w[/_-]\w")
_WORKTREES = re.compile(r"[._-]worktrees?$")


def place_by_signs(strays: Strays, orphans: Sequence[Session], projects: Collection[str]) -> None:
    """All the orphans of a folder go together, to the project that fits them best."""
    if not (orphans and projects):
        return
    matching, placed = strays.matching, _Placed(strays)
    folders = grouped(orphans, strays.folder)
    samples = {cwd: strays.sample(group) for cwd, group in folders.items()}
    shown = (strays.clues(session).shown for sample in samples.values() for session in sample)
    matching.look_up(id for each in shown for id in each.commits)
    for cwd, group in folders.items():
        remotes = strays.common_remotes(group)
        branches = {s.branch for s in group if s.branch and _TELLING_BRANCH.search(s.branch)}
        fits, named = strays.fits(*samples[cwd]), matching.by_remote(remotes)
        weights = {}
        for project in projects:
            weight = fits(project) if project in matching.clones else 0
            weight += placed.has_branch(project, branches) + placed.weight_of_siblings(project, cwd)
            weight += 2 * ENOUGH * (project in named)
            if weight >= ENOUGH:
                weights[project] = weight - ENOUGH * matching.contradicts(remotes, project)
        most = max([ENOUGH, *weights.values()])
        if best := strays.choose(group[0], (p for p in weights if weights[p] == most)):
            strays.placed |= {session.id: best for session in group}


def place_by_remote_alone(strays: Strays, orphans: Sequence[Session]) -> None:
    """With no clone on disk, the folders that name one remote join the busiest of them."""
    folders = grouped(orphans, strays.folder).values()
    for group in folders:
        if not strays.common_remotes(group):
            strays.sample(group)
    families: dict[str, set[str]] = {}
    for remotes in map(strays.remotes, orphans):
        family = set(remotes).union(*(families.get(remote, ()) for remote in remotes))
        families |= dict.fromkeys(family, family)
    members: dict[str, list[Session]] = defaultdict(list)
    for group in folders:
        if remotes := strays.common_remotes(group):
            members[min(families[remotes[0]])] += group
    taken: set[str] = set()
    for group in sorted(members.values(), key=len, reverse=True):
        counts = Counter(str(session.project) for session in group)
        places = sorted(counts, key=lambda f: (not os.path.exists(f), -counts[f], f))
        project = next((f for f in places if f not in taken), strays.folder(group[0]))
        taken.add(project)
        strays.placed |= {session.id: project for session in group}


class _Placed:
    """What the sessions that have a project show of it."""

    def __init__(self, strays: Strays) -> None:
        self._matching = strays.matching
        self._branches: dict[str, set[str | None]] = defaultdict(set)
        self._names: dict[str, set[str]] = defaultdict(set)
        self._siblings: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for folder, seen in strays.known.repositories.items():
            self._names[folder].update(map(_name, [folder, *seen.remotes[:1]]))
        for session in strays.sessions:
            project, cwd = strays.placed.get(session.id), strays.folder(session)
            if project:
                self._siblings[os.path.dirname(cwd)][project].add(cwd)
                remotes = [] if project in self._matching.clones else strays.remotes(session)
                self._names[project].update(map(_name, [cwd, *remotes]))
            if project or session.project in self._matching.clones:
                self._branches[project or str(session.project)].add(session.branch)

    def has_branch(self, project: str, branches: set[str]) -> bool:
        return bool(branches) and bool(
            branches & self._branches[project] or branches & self._matching.branches(project)
        )

    def weight_of_siblings(self, project: str, folder: str) -> int:
        """Tools keep a repository's worktrees in a folder of their own, named after it."""
        parent = os.path.dirname(folder)
        if self._siblings[parent].keys() != {project}:
            return 0
        is_named = _WORKTREES.sub("", _name(parent)) in self._names[project]
        return (len(self._siblings[parent][project]) > 1) + is_named


def _name(path: str) -> str:
    return PurePath(path).name.casefold()
