"""Compares the repositories on disk with those last seen: which moved, and which are clones."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import chain, combinations, count
from pathlib import Path
from typing import Any

from attrs import evolve

from hippo_core.app import Hippo
from hippo_core.hookspecs import hippo_repository
from hippo_core.keeping.inodes import inode_of
from hippo_core.project_map import ProjectMap, Seen
from hippo_core.repositories import Repository, remote_name

Live = Mapping[str, Repository]
"""The repositories that are on disk now, by folder."""


def find_live(app: Hippo, known: ProjectMap, folders: Iterable[str | Path]) -> Live:
    """Those that are known, and those that hold one of the folders."""
    checkouts = filter(None, (app.checkout(Path(folder)) for folder in folders))
    mains = sorted({*known.repositories, *(str(checkout.project) for checkout in checkouts)})
    found = {main: app.plugins.first(hippo_repository, Path(main)) for main in mains}
    return {main: repository for main, repository in found.items() if repository}


def is_as_known(known: ProjectMap, live: Live) -> bool:
    stamps = {f: seen.stamp for f, seen in known.repositories.items() if seen.went is None}
    return stamps == {folder: repository.stamp for folder, repository in live.items()}


def address(url: str) -> str:
    """One spelling of a remote: `host/path`, or a folder. It has no credentials."""
    if name := remote_name(url):
        return name
    path = os.path.realpath(url.removeprefix("file://").replace("\0", ""))
    return path.removesuffix(f"{os.sep}.git")


def earlier(folder: str, taken: Collection[str] = ()) -> str:
    """Stands for the project that was in a folder which another has now."""
    names = chain([f"{folder} (earlier)"], (f"{folder} (earlier {n})" for n in count(2)))
    return next(name for name in names if name not in taken)


def survey(known: ProjectMap, live: Live) -> dict[str, str]:
    """Bring `known.repositories` up to date, and return where each that left its folder went."""
    before, turn = known.repositories, known.changes + 1
    now = {f: _look_at(repository, before.get(f), turn) for f, repository in live.items()}
    stayed = {f for f in now if f in before and _is_same(before[f], now[f], live[f], in_place=True)}
    moves, missing = {}, {}
    for folder, old in before.items():
        heirs = chain(
            stayed & {folder},
            (f for f in now if old.mark and old.mark == now[f].mark),
            (
                f
                for f in sorted(stayed)
                if known.clones.get(f, f) == known.clones.get(folder, folder)
            ),
            (f for f in now if _is_same(old, now[f], live[f], is_new=f not in stayed)),
        )
        if heir := next(heirs, None):
            learnt = sorted({*old.other_remotes, *now[heir].other_remotes})
            now[heir] = evolve(now[heir], came=min(old.came, now[heir].came), other_remotes=learnt)
        else:
            heir = earlier(folder, before) if folder in now else folder
            missing[heir] = evolve(old, went=old.went or turn)
        if heir != folder:
            moves[folder] = heir
    known.repositories = now | missing
    if moves or _outline(before) != _outline(known.repositories):
        known.changes = turn
    return moves


def find_clones(
    known: ProjectMap, live: Live, rank: Callable[[str], Any], may_join: Callable[..., bool]
) -> dict[str, str]:
    """Each repository that is another's clone, with the one of them that ranks first."""
    families = {folder: [folder] for folder in live}
    for a, b in combinations(sorted(live, key=rank), 2):
        if (
            families[a] is not families[b]
            and _have_one_source(known, a, b)
            and may_join(*(joined := families[a] + families[b]))
            and (
                _has_history_of(live[a], known.repositories[b])
                or _has_history_of(live[b], known.repositories[a])
            )
        ):
            families |= dict.fromkeys(joined, joined)
    firsts = {f: min(family, key=rank) for f, family in families.items() if len(family) > 1}
    for folder in firsts:
        known.repositories[folder].inode = inode_of(folder)
    return {folder: first for folder, first in firsts.items() if folder != first}


def _look_at(repository: Repository, old: Seen | None, turn: int) -> Seen:
    if old and old.stamp == repository.stamp:
        return evolve(old, went=None)
    remotes, tips = [*dict.fromkeys(map(address, repository.remotes()))], [*repository.tips()]
    inode = old.inode if old else None
    return Seen(repository.stamp, repository.mark(), remotes, tips, inode, came=turn)


def _outline(repositories: Mapping[str, Seen]) -> object:
    """What the grouping rests on. It is the same after a commit."""
    return {f: (s.mark, s.remotes, s.went, bool(s.tips)) for f, s in repositories.items()}


def _is_same(
    old: Seen, now: Seen, repository: Repository, *, in_place: bool = False, is_new: bool = False
) -> bool:
    """`is_new` says that it was not there beside the old one, as a template's copy may be."""
    if (in_place and old.stamp == now.stamp) or (old.mark and old.mark == now.mark):
        return True
    if old.origin and now.origin:
        if _is_one_remote(old.origin, now.origin):
            return _has_history_of(repository, old)
        # Where the disk keeps no mark, a remote that was renamed looks like this too.
        if now.mark or not in_place:
            return False
    if not old.tips:
        return in_place and not old.origin
    head = repository.commits(old.tips[:1]).get(old.tips[0]) if in_place or is_new else None
    return bool(head and (in_place or not head.is_first))


def _have_one_source(known: ProjectMap, a: str, b: str) -> bool:
    """Further remotes do not count: unrelated projects name one template as their upstream."""
    ours, theirs = (known.repositories[folder].origin for folder in (a, b))
    if ours and theirs and _is_one_remote(ours, theirs):
        return True
    pairs = ((a, theirs), (b, ours))
    return any(origin and f in (origin, known.former.get(origin)) for f, origin in pairs)


def _is_one_remote(a: str, b: str) -> bool:
    """The host may differ, since people give it other names in their SSH settings."""
    return a.partition("/")[2] == b.partition("/")[2]


def _has_history_of(repository: Repository, other: Seen) -> bool:
    """An empty or shallow clone cannot show that it has not."""
    return not other.tips or bool(repository.commits(other.tips)) or not repository.tips()
