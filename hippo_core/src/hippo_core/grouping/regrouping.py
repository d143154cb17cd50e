"""Brings the map of projects up to date, and with it the sessions and what a team is given."""

import os
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from copy import deepcopy
from pathlib import Path

from hippo_core.app import Hippo
from hippo_core.errors import BusyError, ReadOnlyError
from hippo_core.files import writing_in
from hippo_core.grouping.registrations import move_registrations
from hippo_core.grouping.surveying import Live, find_clones, find_live, is_as_known, survey
from hippo_core.project_map import ProjectMap, Seen
from hippo_core.storage import Session

_RULES = 1
"""Raise it when the rules change, so that every session is placed again."""


def follow_repositories(app: Hippo, also: Iterable[Path] = (), *, wait: float = 600) -> None:
    """Note the repositories that moved, were replaced or were cloned, and have sessions follow.

    hippo looks at those that it knows, those in its settings, the current one and those in `also`.
    """
    folders = [*also, *_folders_in_use(app)]
    known = app.project_map = ProjectMap.load(app.home)
    is_owed = known.owed_projects or known.owed_names or known.basis != _basis(app)
    if app.home.exists() and (is_owed or not is_as_known(known, find_live(app, known, folders))):
        # An ingest with nothing to read succeeds in a read-only home.
        with suppress(ReadOnlyError), changing(app, wait) as known:
            _follow(app, known, find_live(app, known, folders))


def current_project(app: Hippo) -> str:
    """That of the current folder, also right after a move or in a new clone."""
    notice_current_repository(app)
    return app.project(Path.cwd())


def notice_current_repository(app: Hippo) -> None:
    """Have history follow a move to the current folder, without waiting for the next ingest."""
    # A running ingest is not worth waiting for, and the current folder may be gone.
    with suppress(BusyError, FileNotFoundError):
        checkout = app.checkout(Path.cwd())
        if checkout and str(checkout.project) not in app.project_map.repositories:
            follow_repositories(app, wait=0)


def place_sessions(app: Hippo, also: Collection[Path], *, full: bool, wait: float) -> None:
    """After transcripts were read. `also` has the folders of those that were left out."""
    index = app.whole_index
    done = app.project_map.revision
    recent = index.sessions(after_revision=max(done - 1, 0))
    # An index that has gone back, as after a restore, is not the one whose sessions were placed.
    full = full or not recent
    new = _own(index.sessions() if full else [s for s in recent if s.revision > done])
    folders = {Path(str(f)) for session in new for f in (session.cwd, session.project)}
    follow_repositories(app, folders.union(also), wait=wait)
    if not (also or index.sessions(after_revision=0 if full else app.project_map.revision)):
        return
    from hippo_core.grouping.matching import Matching
    from hippo_core.grouping.placing import place
    from hippo_core.grouping.strays import Strays

    with suppress(ReadOnlyError), changing(app, wait) as known:
        listed = index.sessions()
        sessions = _own(listed)
        changed = [s for s in sessions if full or s.revision > known.revision]
        for cwd in filter(os.path.exists, {*also, *(Path(str(each.cwd)) for each in changed)}):
            _note_working_copy(app, known, cwd.resolve())
        if not index.team:  # There, each was placed before it was let in.
            strays = Strays(app, Matching(known, find_live(app, known, ())), sessions)
            _owe(app, known, sessions, place(strays, {session.id for session in changed}))
        known.revision = max((session.revision for session in listed), default=0)


def _note_working_copy(app: Hippo, known: ProjectMap, folder: Path) -> None:
    """What a folder is now replaces what it was, for the time when it is gone again."""
    checkout = app.checkout(folder)
    for place in (folder, *folder.parents):
        if not checkout or place.is_relative_to(checkout.root):
            known.inferred.pop(str(place), None)
            known.former.pop(str(place), None)
    if checkout and checkout.root != checkout.project:
        known.former[str(checkout.root)] = str(checkout.project)


def forget_unused_folders(app: Hippo, sessions: Iterable[Session]) -> None:
    """Keep no folder unless one of these sessions, or a setting, has to do with it."""
    every = [*sessions, *app.whole_index.sessions()]  # What is hidden may be shown again.
    used = {Path(os.path.realpath(f)) for s in every for f in (s.cwd, s.project) if f}
    needed = {str(above) for folder in used for above in (folder, *folder.parents)}
    if ProjectMap.load(app.home) != ProjectMap():
        with changing(app, 600) as known:
            checkouts = filter(None, map(app.checkout, _folders_in_settings(app)))
            needed.update(_shared(app), (str(checkout.project) for checkout in checkouts))
            needed.update([known.clones.get(folder, folder) for folder in needed])
            needed.update(clone for clone, project in known.clones.items() if project in needed)
            needed.update([s.origin or "" for f, s in known.repositories.items() if f in needed])
            for table in (known.former, known.inferred, known.repositories, known.clones):
                for folder in table.keys() - needed:
                    del table[folder]


@contextmanager
def changing(app: Hippo, wait: float) -> Iterator[ProjectMap]:
    """What follows from a change is saved with it and then done, so that a crash loses nothing."""
    with app.lock("projects", wait=wait):
        known = app.project_map = ProjectMap.load(app.home)
        _pay(app, known, wait)
        before = deepcopy(known)
        try:
            yield known
        except BaseException:
            app.project_map = before
            raise
        if known != before:
            with writing_in(app.home):
                known.save(app.home)
            _pay(app, known, wait)


def _pay(app: Hippo, known: ProjectMap, wait: float) -> None:
    if not (known.owed_names or known.owed_projects):
        return
    from hippo_core.exclusion import settle

    index = app.whole_index
    if known.owed_names and index.team and hasattr(index.team, "rename"):
        index.team.rename(known.owed_names)
    if known.owed_projects:
        with index.writer(wait=wait) as writer:
            if hasattr(writer, "move"):
                for id, project in known.owed_projects.items():
                    writer.move(id, project)
            else:
                app.warn(f"the index {app.config.index} cannot regroup projects; upgrade it")
            since = index.sessions(after_revision=known.revision) if known.revision else ()
            # The moves themselves call for no second look.
            if since and all(session.id in known.owed_projects for session in since):
                known.revision = max(session.revision for session in since)
        app.exclusion.reread()
    known.owed_names, known.owed_projects = {}, {}
    known.save(app.home)
    settle(app, wait=wait)  # A session may have joined an excluded project.


def _follow(app: Hippo, known: ProjectMap, live: Live) -> None:
    shared = _shared(app)
    for folder, name in shared.items():
        # All that is known of one that left before hippo first looked is its remote, the name.
        if folder not in known.repositories and not os.path.exists(folder) and "/" in name:
            known.repositories[folder] = Seen(remotes=[name], went=known.changes + 1)
    before = deepcopy(known)
    moves = survey(known, live)
    if (known.changes, known.basis) == (before.changes, _basis(app)):
        return
    was, is_now = before.repositories, known.repositories
    same = {f: to for f, to in moves.items() if was[f].mark and was[f].mark == is_now[to].mark}
    move_registrations(app, same)
    known.former = {tree: moves.get(f, f) for tree, f in known.former.items() if tree not in live}
    known.former |= {folder: to for folder, to in moves.items() if folder not in live}
    names = {moves[folder]: name for folder, name in shared.items() if folder in moves}
    names |= {folder: name for folder, name in shared.items() if folder not in moves}
    firsts = {moves.get(folder, folder) for folder in before.clones.values()}
    known.clones = _clones(app, known, live, names, firsts)
    names = {known.clones.get(folder, folder): name for folder, name in names.items()}
    known.owed_names = {f: names.get(f) for f in {*shared, *names} if names.get(f) != shared.get(f)}

    def now(folder: str) -> str:
        folder = moves.get(folder, folder)
        return known.clones.get(folder, folder)

    def project_of(session: Session) -> str:
        # By the clone that it ran in, in case that has turned out to be a project of its own.
        folder, clone = str(session.project), _clone_of(app, before, Path(str(session.cwd)))
        if before.clones.get(clone) == folder:
            return now(clone)
        is_plain = folder not in live and folder not in moves and os.path.exists(folder)
        return app.project(Path(folder)) if is_plain else now(folder)

    known.inferred = {
        tree: now(project) for tree, project in known.inferred.items() if tree not in live
    }
    sessions = _own(app.whole_index.sessions())
    _owe(app, known, sessions, {session.id: project_of(session) for session in sessions})
    known.revision, known.basis = 0, _basis(app, names)


def _clone_of(app: Hippo, before: ProjectMap, cwd: Path) -> str:
    if not before.clones:
        return ""
    if around := before.vanished_around(cwd):
        return str(around[1])
    checkout = app.checkout(cwd)
    return str(checkout.project) if checkout else ""


def _clones(
    app: Hippo, known: ProjectMap, live: Live, names: Mapping[str, str], firsts: Collection[str]
) -> dict[str, str]:
    checkouts = filter(None, map(app.checkout, app.registered_roots))
    registered = {str(checkout.project) for checkout in checkouts}

    def rank(f: str) -> object:
        return f not in names, f not in registered, f not in firsts, known.repositories[f].came, f

    def may_join(*folders: str) -> bool:
        """`exclude` names folders, and a team may know two clones by different names."""
        if app.config.exclude and len({app.exclusion.holds(Path(f)) for f in folders}) > 1:
            return False
        return len({names[folder] for folder in folders if folder in names}) < 2

    return find_clones(known, live, rank, may_join)


def _owe(
    app: Hippo, known: ProjectMap, sessions: Iterable[Session], projects: Mapping[str, str]
) -> None:
    # Not even the folder of a project that is not shared may reach a team's server.
    allowed = {**_shared(app), **known.owed_names} if app.whole_index.team else None
    for session in sessions:
        project = projects.get(session.id)
        if project and project != session.project and (allowed is None or allowed.get(project)):
            known.owed_projects[session.id] = project


def _own(sessions: Sequence[Session]) -> list[Session]:
    here = (s for s in sessions if not (s.owner or s.elsewhere) and s.project)
    return [session for session in here if os.path.isabs(session.cwd or "")]


def _shared(app: Hippo) -> Mapping[str, str]:
    return team.projects if (team := app.whole_index.team) else {}


def _folders_in_settings(app: Hippo) -> list[Path]:
    named = [*app.config.workspaces, *filter(None, [app.chosen_workspace]), *_shared(app)]
    folders = [Path(folder).expanduser().absolute() for folder in named]
    if app.config.exclude:
        folders += map(Path, app.exclusion.folders)
    return folders


def _folders_in_use(app: Hippo) -> list[Path]:
    folders = _folders_in_settings(app)
    with suppress(FileNotFoundError):  # The folder where this started may be gone.
        folders.append(Path.cwd())
    return folders


def _basis(app: Hippo, shared: Mapping[str, str] | None = None) -> int:
    config, names = app.config, _shared(app) if shared is None else shared
    basis = [_RULES, config.index, config.exclude, config.workspaces, sorted(names.items())]
    return zlib.crc32(ascii(basis).encode())
