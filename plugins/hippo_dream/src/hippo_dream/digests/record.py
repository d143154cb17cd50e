"""A session's digest, and where it is kept."""

from collections.abc import Callable, Iterator
from datetime import datetime

from attrs import frozen

from hippo_core import records
from hippo_core.sessions import record_path
from hippo_core.workspace import Workspace

DIGESTS = ".hippo/local/digests"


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


def digest_path(session: str) -> str:
    return f"{DIGESTS}/{record_path(session).rpartition('/')[2]}"


def load_digest(workspace: Workspace, session: str) -> Digest | None:
    return records.load(Digest, workspace.store, digest_path(session))


def save_digest(workspace: Workspace, digest: Digest) -> None:
    workspace.store.write(digest_path(digest.session), records.dump(digest))


def all_digests(workspace: Workspace, warn: Callable[[str], None]) -> Iterator[Digest]:
    """Without those of the sessions that `exclude` hides."""
    found = records.load_all(Digest, workspace.store, DIGESTS, warn)
    return (digest for digest in found if digest.session not in workspace.hidden_sessions())
