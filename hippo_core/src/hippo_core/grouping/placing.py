"""Finds the project of the sessions whose folder is gone, or holds another repository now."""

import os
from bisect import bisect_left
from collections.abc import Collection, Mapping, Sequence
from copy import deepcopy
from functools import cache
from pathlib import Path, PurePath

from hippo_core.grouping.signs import place_by_remote_alone, place_by_signs
from hippo_core.grouping.strays import Strays, grouped, time_of
from hippo_core.grouping.surveying import earlier
from hippo_core.storage import Session

_AT_ONCE = 200
_Folders = Mapping[str, Sequence[Session]]


def place(strays: Strays, changed: Collection[str]) -> dict[str, str]:
    """The project of each session that was looked at, given the ids of those that changed."""
    adrift = [s for s in strays.sessions if strays.is_gone(s.cwd) or strays.is_gone(s.project)]
    ids = {session.id for session in adrift}
    parted = _in_reused_folders(strays, [s for s in strays.sessions if s.id not in ids], changed)
    if not ids.isdisjoint(changed):
        folders = grouped(adrift, strays.folder)
        due = {cwd for cwd, group in folders.items() if any(s.id in changed for s in group)}
        taught = deepcopy(strays.known.repositories)
        unsure = _place_adrift(strays, folders, due)
        if more := _near_news(strays, adrift, unsure, taught != strays.known.repositories):
            _place_adrift(strays, folders, due | more)
    return strays.placed | parted


def _near_news(
    strays: Strays, adrift: Sequence[Session], unsure: Sequence[Session], has_learnt: bool
) -> set[str]:
    """The folders outside any repository for which what was just found out may be the answer."""
    live, placed = strays.matching.clones, strays.placed
    lost = {strays.folder(s) for s in adrift if s.project not in live}
    if has_learnt or any(placed.get(s.id) not in live and strays.remotes(s) for s in unsure):
        return lost
    moved = (s for s in unsure if placed.get(s.id, s.project) != s.project)
    around = tuple({os.path.join(os.path.dirname(strays.folder(s)), "") for s in moved})
    return {folder for folder in lost if f"{folder}{os.sep}".startswith(around)}


def _in_reused_folders(
    strays: Strays, sessions: Sequence[Session], changed: Collection[str]
) -> dict[str, str]:
    @cache
    def root(cwd: str, project: str) -> str | None:
        checkout = strays.app.checkout(Path(cwd))
        return str(checkout.root) if checkout and strays.app.project(Path(cwd)) == project else None

    busy = {s.project for s in sessions if s.id in changed} & strays.matching.clones.keys()
    owners: dict[str, str] = {}
    for group in grouped(
        sessions, lambda s: root(s.cwd, s.project) if s.project in busy else None
    ).values():
        # Mostly nothing has happened, and the changed sessions are enough to see that.
        if _predecessors(strays, [session for session in group if session.id in changed]):
            owners |= _predecessors(strays, group)
    return owners


def _predecessors(strays: Strays, sessions: Sequence[Session]) -> dict[str, str]:
    """Those of a working copy's sessions that ran while another repository was in its folder.

    That ends with the first session that is plainly of the one which is there now.
    """
    owners = {}
    for number, session in enumerate(sessions):
        if number % _AT_ONCE == 0:
            _look_up_commits(strays, sessions[number : number + _AT_ONCE])
        project = str(session.project)
        owner = strays.matching.owner(strays.clues(session), str(session.cwd), project)
        if owner == project:
            break
        if owner is not None:
            owners[session.id] = owner or earlier(project)
    following = None
    for session in reversed(sessions):
        if following := owners.get(session.id, following):
            owners[session.id] = following
    return owners


def _place_adrift(strays: Strays, folders: _Folders, due: Collection[str]) -> list[Session]:
    """Returns the sessions whose project was open to question."""
    strays.placed, live, unsure = {}, strays.matching.clones, []
    for cwd, group in folders.items():
        for session in group:
            if cwd in due and not _was_seen(strays, session):
                unsure.append(session)
            elif session.project != cwd:
                strays.placed[session.id] = str(session.project)
    _place_by_proof(strays, unsure)
    _follow_neighbours(strays, unsure, folders)
    place_by_signs(strays, strays.orphans(unsure), live)
    _follow_neighbours(strays, unsure, folders)
    place_by_remote_alone(strays, strays.orphans(unsure))
    _follow_neighbours(strays, unsure, folders)
    place_by_signs(strays, strays.orphans(unsure), set(strays.placed.values()) - live.keys())
    _note_folders(strays, folders, due)
    return unsure


def _was_seen(strays: Strays, session: Session) -> bool:
    """Whether ingest saw its working copy. A repository around a folder may be there by chance."""
    if session.project not in strays.matching.clones:
        return False
    cwd = strays.folder(session)
    if around := strays.known.vanished_around(Path(cwd)):
        return str(around[0]) not in strays.known.inferred
    return not cwd.startswith(f"{session.project}{os.sep}")


def _place_by_proof(strays: Strays, sessions: Sequence[Session]) -> None:
    matching = strays.matching
    if not matching.clones:
        return
    _look_up_commits(strays, sessions)
    for _ in range(2):  # The second time, with the remotes that the first has taught.
        for session in (s for s in sessions if s.id not in strays.placed):
            clues = strays.clues(session)
            projects = matching.proven(clues) or matching.by_worktree(strays.folder(session))
            if project := strays.choose(session, projects):
                strays.placed[session.id] = project
                matching.learn(project, clues.remotes)


def _look_up_commits(strays: Strays, sessions: Sequence[Session]) -> None:
    unnamed = (c for c in map(strays.clues, sessions) if not strays.matching.by_remote(c.remotes))
    strays.matching.look_up(id for clues in unnamed for id in clues.made)


def _follow_neighbours(strays: Strays, sessions: Sequence[Session], folders: _Folders) -> None:
    """A session goes with the nearest in time of its folder, of one above, or of its project."""
    placed, contradicts = dict(strays.placed), strays.matching.contradicts
    fellows = grouped(sessions, lambda s: s.project if strays.is_gone(s.project) else None)

    @cache
    def telling(name: str, is_project: bool = False) -> list[Session]:
        """Those that were placed, and those that are plainly another repository's."""
        group = (fellows if is_project else folders).get(name, ())
        if not (project := next((placed[s.id] for s in group if s.id in placed), None)):
            return []
        return [s for s in group if s.id in placed or contradicts(strays.remotes(s), project)]

    for session in (s for s in sessions if s.id not in placed):
        cwd, time = strays.folder(session), time_of(session)
        above = filter(strays.is_gone, map(str, PurePath(cwd).parents))
        groups = (*map(telling, (cwd, *above)), telling(str(session.project), True))
        if group := next(filter(None, groups), None):
            at = bisect_left(group, time, key=time_of)
            nearest = min(group[max(at - 1, 0) : at + 1], key=lambda s: abs(time_of(s) - time))
            project = placed.get(nearest.id)
        else:
            project = _by_working_copy(strays, session)
        project = project and strays.choose(session, [project])
        if project and not contradicts(strays.remotes(session), project):
            strays.placed[session.id] = project


def _by_working_copy(strays: Strays, session: Session) -> str | None:
    """What was only inferred of a folder is weighed anew, unless the session is new to it."""
    cwd = strays.folder(session)
    if not (around := strays.known.vanished_around(Path(cwd))):
        return None
    project = strays.app.project(Path(cwd))
    is_new = session.project == cwd and project in strays.matching.clones
    return project if is_new or str(around[0]) not in strays.known.inferred else None


def _note_folders(strays: Strays, folders: _Folders, due: Collection[str]) -> None:
    """So that a path in a working copy that is gone leads to the same file in the project."""
    known = strays.known
    for cwd in sorted(due):
        group = [session for session in folders[cwd] if session.id in strays.placed]
        around = known.vanished_around(Path(cwd))
        if not group or os.path.exists(cwd) or (around and str(around[0]) not in known.inferred):
            continue
        seen = [session for session in group if _was_seen(strays, session)]
        project = strays.placed[(seen or group)[-1].id]
        if strays.app.project(Path(cwd)) != project:
            top = strays.matching.root_of(map(strays.clues, group), str(group[0].cwd), project)
            (known.former if seen else known.inferred)[os.path.realpath(top)] = project
