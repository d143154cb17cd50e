"""Decides which sessions `exclude` hides. Each is looked at once for each change to it."""

import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import chain
from pathlib import Path

from hippo_core import records
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.exclusion.folders import Finder, folders_for, rehomed
from hippo_core.exclusion.state import CLEARED, Folder, State, load_state, save_state
from hippo_core.exclusion.traces import paths_in, paths_in_call
from hippo_core.exclusion.transcripts import homes_in, untraced_chunks
from hippo_core.files import write_atomic
from hippo_core.sources import HookCall, SessionInfo
from hippo_core.storage import Index, Mention, NewTurn, Session


class Exclusion:
    """One run's view of the setting, as `Hippo.exclusion` gives it.

    A session is hidden whole if it was ever in an excluded folder or used a path there, since
    what it saw can recur in any later turn. So are its parent, its sub-agents and its forks.
    """

    def __init__(self, app: Hippo) -> None:
        self._app, self._stored = app, load_state(app.home)
        self._folders = folders_for(app.config.exclude, self._stored)
        self._finder = Finder(app, self._folders)

    def holds(self, path: Path) -> bool:
        """Whether the path is in an excluded folder."""
        return self._find([str(path.absolute())]) is not None

    @property
    def folders(self) -> list[str]:
        """Everywhere that an excluded folder has been."""
        return [path for folder in self._folders for path in sorted(folder.paths)]

    @cached_property
    def sessions(self) -> Collection[str]:
        """The ids of the hidden sessions, also of those that were never indexed."""
        if not self._folders:
            return frozenset()
        index, cleared = self._app.whole_index, self._cleared()
        if cleared is None:
            self._search_transcripts(index)
        stamp = self._stamp()
        still_clear = self._search(index, self._listed, cleared or {})
        # Finding where a folder has moved can change the answer for what was looked at before.
        while self._stamp() != stamp:
            stamp, cleared = self._stamp(), None
            self._finder = Finder(self._app, self._folders)
            still_clear = self._search(index, self._listed, {})
        # A sandbox may let an agent read hippo's home but not write to it.
        with suppress(OSError, HippoError):
            self.save()
            if still_clear != cleared:
                kept = {"stamp": stamp, "sessions": still_clear}
                write_atomic(self._app.home / CLEARED, records.dump(kept, 1), mode=0o600)
        return self._hidden()

    @cached_property
    def indexed(self) -> Collection[str]:
        """Those of `sessions` that the index holds."""
        hidden = self.sessions
        return {session.id for session in self._listed if session.id in hidden} if hidden else ()

    def among(self, index: Index) -> Collection[str]:
        """Like `sessions`, but also by what another index holds."""
        if self._folders:
            self._search(index, index.sessions(), {})
        return self._hidden()

    def bars(self, session: SessionInfo, turns: Sequence[NewTurn], folder: str | None) -> bool:
        """Whether these turns, which begin in `folder`, must not be indexed. `save` after it."""
        if not self._folders:
            return False
        used = paths_in(((turn, turn.mentions) for turn in turns), folder or session.cwd)
        return self._judge(session, chain([folder], used))

    def bars_hook(self, call: HookCall) -> bool:
        """Whether nothing may be kept of the call. If so, its session is hidden from then on."""
        failure, folder = call.failure, str(call.cwd)
        named = paths_in_call(failure.tool, failure.call, folder) if failure else ()
        info = SessionInfo(call.session, folder, parent=call.parent)
        is_barred = self._judge(info, chain(named, map(str, call.files)))
        self.save()
        return is_barred

    def save(self) -> None:
        """Keep what was learnt, and look at the index anew when next asked."""
        for name in ("sessions", "indexed"):
            vars(self).pop(name, None)
        now = State(str(Path.home()), self._folders, self._stored.settled, self._stored.withdrawn)
        if (self._folders or self._stored.folders) and now.values() != self._stored.values():
            with self.changing():
                pass

    def reread(self) -> None:
        """After a change to the index."""
        for name in ("sessions", "indexed", "_listed"):
            vars(self).pop(name, None)

    @contextmanager
    def changing(self) -> Iterator[State]:
        """The stored state, with what this run and others have learnt. It is saved afterwards."""
        with self._app.lock("exclude"):
            state = load_state(self._app.home)
            theirs = folders_for(self._app.config.exclude, state)
            for ours, other in zip(self._folders, theirs, strict=True):
                ours.absorb(other)
            state.home, state.folders = str(Path.home()), self._folders
            yield state
            save_state(self._app.home, state)
            self._stored = load_state(self._app.home)

    @cached_property
    def _listed(self) -> Sequence[Session]:
        return self._app.whole_index.sessions()

    def _hidden(self) -> frozenset[str]:
        return frozenset().union(*(folder.sessions for folder in self._folders))

    def _find(self, paths: Iterable[str | None]) -> Folder | None:
        return next(filter(None, map(self._finder.folder_of, filter(None, paths))), None)

    def _judge(self, session: SessionInfo, paths: Iterable[str | None]) -> bool:
        kin = {session.id, session.parent, session.forked_from}
        known = next((folder for folder in self._folders if folder.sessions & kin), None)
        if folder := known or self._find(chain([session.cwd], paths)):
            folder.sessions.update(filter(None, (session.id, session.parent)))
        return folder is not None

    def _search(
        self, index: Index, sessions: Sequence[Session], cleared: dict[str, str]
    ) -> dict[str, str]:
        """Judge those that changed since they were `cleared`, and return the ones that are now."""
        own, hidden, clear = [s for s in sessions if not s.owner], self._hidden(), {}
        for session in (session for session in own if session.id not in hidden):
            version = f"{session.revision} {zlib.crc32(ascii(session.cwd).encode()):x}"
            is_known = cleared.get(session.id) == version
            if not is_known and (folder := self._find(_paths(self._app, index, session))):
                folder.sessions.add(session.id)
            else:
                clear[session.id] = version
        for folder in self._folders:
            _add_kin(folder.sessions, own)
        return clear

    def _search_transcripts(self, index: Index) -> None:
        bookmarks = index.bookmarks()
        for home in homes_in(self._app, bookmarks) - {Path.home()}:
            for folder in self._folders:
                folder.paths.update(rehomed(folder, Path.home(), home))
        self._finder = Finder(self._app, self._folders)
        for chunk in untraced_chunks(self._app, bookmarks):
            used = (path for e in chunk.entries for path in (e.cwd, *e.reads, *e.edits))
            self._judge(chunk.session, used)
        self._finder = Finder(self._app, self._folders)

    def _stamp(self) -> int:
        known = [(sorted(folder.paths), sorted(folder.inodes)) for folder in self._folders]
        return zlib.crc32(ascii([self._app.config.index, known]).encode())

    def _cleared(self) -> dict[str, str] | None:
        """None unless these very folders were searched for before."""
        with suppress(OSError, HippoError, LookupError, TypeError, ValueError):
            data = (self._app.home / CLEARED).read_bytes()
            kept = records.read_values(data, CLEARED, version=1)
            if kept["stamp"] == self._stamp() and self._stored.folders:
                return dict(kept["sessions"])
        return None


def _paths(app: Hippo, index: Index, session: Session) -> Iterator[str | None]:
    yield session.cwd
    # Of a project's clones, only the one that it ran in counts.
    checkout = app.checkout(Path(session.cwd)) if session.cwd and app.project_map.clones else None
    in_clone = checkout and app.project_map.clones.get(str(checkout.project)) == session.project
    yield str(checkout.project) if checkout and in_clone else session.project
    mentions: dict[int, list[Mention]] = defaultdict(list)
    for ordinal, mention in index.mentions(session.id):
        mentions[ordinal].append(mention)
    turns = ((turn, mentions.get(turn.ordinal, ())) for turn in index.turns(session.id))
    yield from paths_in(turns, session.cwd)


def _add_kin(hidden: set[str], sessions: Sequence[Session]) -> None:
    """A sub-agent is told what its parent saw and reports back; a fork has a copy."""
    following = defaultdict(list)
    for session in sessions:
        for source in filter(None, (session.parent, session.forked_from)):
            following[source].append(session.id)
        if session.parent:
            following[session.id].append(session.parent)
    pending = list(hidden)
    while pending:
        new = set(following.get(pending.pop(), ())) - hidden
        hidden |= new
        pending += new
