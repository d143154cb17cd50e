"""A session's digest, and where it is kept."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from datetime import datetime

from attrs import evolve, frozen

from hippo_core import records
from hippo_core.errors import HippoError
from hippo_core.sessions import record_path
from hippo_core.workspace import Workspace
from hippo_dream.digests.entry import Entry, entry_id
from hippo_dream.stored import DIGESTS as DIGESTS

_REMEDY = "delete it, so that a dream can read the session again"


@frozen
class Quote:
    ordinal: int
    words: str
    """As they stand in that turn."""


@frozen
class Lesson:
    kind: str
    """`rule`, `decision`, `rejected`, `trap`, `fact`, `reversal` or `change`."""
    text: str
    quotes: tuple[Quote, ...]
    at: datetime
    """When the last of them was said."""
    read_to: int
    """How many of the session's turns had been read when it was found."""
    files: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    """Those that it concerns, starting with the one that it belongs in."""
    needs_landing: bool = False
    """It is true only once the session's work has landed."""

    def cleaned(self, clean: Callable[[str], str]) -> "Lesson":
        return evolve(
            self,
            text=clean(self.text),
            quotes=tuple(evolve(quote, words=clean(quote.words)) for quote in self.quotes),
            files=tuple(map(clean, self.files)),
            notes=tuple(map(clean, self.notes)),
        )


@frozen
class Digest:
    session: str
    turns: int = 0
    """How many of the session's turns have been read."""
    characters: int = 0
    """How much of the next turn has been read, if it is too long for one call."""
    outcome: str = ""
    open: tuple[str, ...] = ()
    lessons: tuple[Lesson, ...] = ()

    @property
    def is_empty(self) -> bool:
        return not (self.outcome or self.open or self.lessons)

    def entries(self) -> Iterator[Entry]:
        def entry(kind: str, text: str) -> Entry:
            return Entry(entry_id(self.session, text), self.session, kind, text)

        if self.outcome:
            yield entry("outcome", self.outcome)
        yield from (entry("open", text) for text in self.open)
        for lesson in self.lessons:
            yield entry(lesson.kind, lesson.text)._replace(
                at=lesson.at,
                ordinal=lesson.quotes[0].ordinal if lesson.quotes else None,
                files=lesson.files,
                notes=lesson.notes,
                needs_landing=lesson.needs_landing,
            )

    def without(self, ids: Collection[str]) -> "Digest":
        """Without the entries that have these ids."""

        def stays(text: str) -> bool:
            return entry_id(self.session, text) not in ids

        return evolve(
            self,
            outcome=self.outcome if stays(self.outcome) else "",
            open=tuple(filter(stays, self.open)),
            lessons=tuple(lesson for lesson in self.lessons if stays(lesson.text)),
        )

    def cleaned(self, clean: Callable[[str], str]) -> "Digest":
        return evolve(
            self,
            outcome=clean(self.outcome),
            open=tuple(map(clean, self.open)),
            lessons=tuple(lesson.cleaned(clean) for lesson in self.lessons),
        )


def digest_path(session: str) -> str:
    return f"{DIGESTS}/{record_path(session).rpartition('/')[2]}"


def has_digest(workspace: Workspace, session: str) -> bool:
    try:
        return workspace.holds(digest_path(session))
    except HippoError:  # No file can be named after this id.
        return False


def load_digest(workspace: Workspace, session: str) -> Digest | None:
    return digest_at(workspace, digest_path(session))


def digest_at(workspace: Workspace, path: str) -> Digest | None:
    if (data := workspace.store.read(path)) is None:
        return None
    name = workspace.root / path
    digest = records.read_record(Digest, data, name, remedy=_REMEDY)
    with suppress(HippoError):
        # Erasing finds a digest by its file's name.
        if digest_path(digest.session) == path:
            return digest
    raise records.DamagedError(name, "it is not named after its session", _REMEDY)


def save_digest(workspace: Workspace, digest: Digest) -> None:
    """Leaves out what was forgotten, which may have happened while the model was reading."""
    path, erased = digest_path(digest.session), workspace.erased()
    if erased and digest.session in erased.sessions:
        return
    if erased:
        digest = digest.without(erased.items).cleaned(erased.clean)
    records.refuse_newer(workspace.store, path)
    workspace.store.write(path, records.dump(digest))


def all_digests(workspace: Workspace, warn: Callable[[str], None]) -> Iterator[Digest]:
    """Without those that `exclude` hides. A clone may bring some whose sessions history lacks."""
    for path in workspace.store.walk(DIGESTS) if workspace.holds(DIGESTS) else ():
        try:
            digest = digest_at(workspace, path)
        except HippoError as error:
            warn(str(error))
        else:
            if digest and digest.session not in workspace.hidden_sessions():
                yield digest
