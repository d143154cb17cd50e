"""As many of a window's sessions as are read and passed together, so that a cap wastes nothing."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial

from attrs import evolve, frozen

from hippo_core.gate import Guarded
from hippo_core.notes import NoteNames
from hippo_core.records import DamagedError
from hippo_dream.digests.record import Digest, Lesson, all_digests, digest_path, load_digest
from hippo_dream.reading.lines import Line, lines_of
from hippo_dream.state import Progress
from hippo_dream.window import SessionSoFar, Window

# Five reading calls. Their lessons take about the rest of a run's default calls.
_WAVE_BYTES = 300_000
_WAVE_SESSIONS = 500


@frozen
class Wave:
    window: Window
    sessions: Sequence[SessionSoFar]
    lines: Mapping[str, Sequence[Line]]
    """By session, what no dream is done with."""
    digests: Mapping[str, Digest]
    stored: Callable[[], Sequence[Digest]]
    """All of the workspace's, read once and only if a pass asks."""
    guarded: Container[str] = ()
    """Documents and agents' instructions, which take no lessons."""
    catch_alls: Sequence[str] = ()
    """The catch-all note and its continuations. The last takes new lessons."""
    unlanded: Container[str] = ()
    """The sessions, of any wave or run, whose work has not landed."""

    @property
    def catch_all(self) -> str | None:
        return self.catch_alls[-1] if self.catch_alls else None

    @cached_property
    def names(self) -> NoteNames:
        return NoteNames(self.window.workspace)

    @property
    def history(self) -> list[Digest]:
        """Every digest that has lessons. Only this wave's own change between its calls."""
        own = (self.digests[session.id] for session in self.sessions if session.indexed)
        present = {digest.session: digest for digest in (*self.stored(), *own)}
        taught = (digest for digest in present.values() if digest.lessons)
        return sorted(taught, key=lambda digest: digest_path(digest.session))

    def reloaded(self) -> "Wave":
        """After a call, which may have brought digests and started a note."""
        return evolve(self, digests={s.id: _digest(self.window, s) for s in self.sessions})

    def unseen_from(self, session: SessionSoFar, seen: Progress | None) -> int:
        return _unseen_from(session, seen, self.digests[session.id])

    def lines_from(self, session: SessionSoFar, start: int) -> list[Line]:
        return [line for line in self.lines[session.id] if line.turn.ordinal >= start]

    def unread(self, session: SessionSoFar) -> list[Line]:
        """What its digest does not cover."""
        if session.shared_work:
            return []
        return self.lines_from(session, self.digests[session.id].turns)

    def named_notes(self, session: SessionSoFar) -> tuple[str, ...]:
        """Those that it changed or cited, or else the catch-all note."""
        return session.pointed_at or tuple(
            self.catch_alls[-1:] if session.teaches_catch_all else ()
        )

    def home_of(self, session: SessionSoFar, lesson: Lesson) -> str | None:
        """The one note that may take the lesson."""
        settings = self.window.workspace.settings
        # Every session is handed these, so they grow only when a session names them.
        loaded = {settings.entry_note, *settings.required_notes}.difference(session.pointed_at)
        homes = [
            *(path for path in lesson.notes[:1] if path in self.names and path not in loaded),
            *(self.catch_alls[-1:] if session.teaches_catch_all else ()),
            *session.pointed_at,
        ]
        open_ = (path for path in homes if path in self.catch_alls or path not in self.guarded)
        return next(open_, None)


def waves(window: Window) -> Iterator[Wave]:
    guarded = Guarded(window.workspace)
    sessions: list[SessionSoFar] = []
    lines, digests, size = dict[str, list[Line]](), dict[str, Digest](), 0
    for session in window.sessions:
        if size >= _WAVE_BYTES or len(sessions) >= _WAVE_SESSIONS:
            yield Wave(window, sessions, lines, digests, cache(partial(_stored, window)), guarded)
            sessions, lines, digests, size = [], {}, {}, 0
        digest = digests[session.id] = _digest(window, session)
        lines[session.id] = lines_of(window, session, _unseen_from(session, session.done, digest))
        sessions.append(session)
        size += sum(len(line.text.encode()) for line in lines[session.id])
    yield Wave(window, sessions, lines, digests, cache(partial(_stored, window)), guarded)


def _unseen_from(session: SessionSoFar, seen: Progress | None, digest: Digest) -> int:
    """Once work has landed, the turns that no digest speaks for are news again."""
    if seen is None:
        return 0
    return min(seen.turns, digest.turns) if seen.has_landed_by(session.progress) else seen.turns


def _stored(window: Window) -> list[Digest]:
    # A clone can bring digests along.
    found = all_digests(window.workspace, window.app.warn)
    return [digest for digest in found if window.app.index.session(digest.session)]


def _digest(window: Window, session: SessionSoFar) -> Digest:
    try:
        return load_digest(window.workspace, session.id) or Digest(session.id)
    except DamagedError as error:
        window.app.warn(f"{error}; this dream does so")
        return Digest(session.id)
