"""What a repository tells of one file, and what hippo makes of that and the sessions."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple, Protocol

from attrs import frozen

from hippo_core.sessions import ShownLesson
from hippo_core.storage import Session


class FileCommit(NamedTuple):
    """A commit, with what it did to one file. Nothing is redacted."""

    id: str
    at: datetime
    """When it was committed, which a rebase or a squash renews."""
    subject: str
    landed: bool
    """The default branch has it."""
    body: str = ""
    """The rest of its message."""
    added: str = ""
    removed: str = ""


class Blamed(NamedTuple):
    """Where a line was written, before any formatter or rename."""

    commit: FileCommit
    text: str
    """The file after that commit."""
    line: int
    """Counted from 1, in `text`."""
    reformatted: FileCommit | None = None
    """The latest commit that changed only its layout."""


class FileLog(Protocol):
    """One file's past, as seen from a working copy."""

    def names(self) -> Mapping[str, datetime | None]:
        """Its path and its earlier ones, each with any time from which that is another file's."""

    def commits(self) -> Sequence[FileCommit]:
        """Those of any branch that changed it under one of its names, oldest first."""

    def blame(self, text: str, line: int) -> Blamed | None:
        """For a line of the working copy's `text`. None if it is not committed."""


@frozen
class Request:
    text: str
    turn: int
    is_plan: bool = False
    """`text` is then the title and opening of a plan that a person approved."""
    following: str | None = None
    """The request before, where this one cannot be understood alone."""
    agreed_to: str | None = None
    """What the agent offered next, where the person then only said yes."""


@frozen
class FileChange:
    """What a session did to the file on one request."""

    session: str
    """That of the turn, which may be a sub-agent."""
    turn: int
    at: datetime
    asked: Request | None
    why: tuple[str, ...]
    """Passages of the agent's, in whole sentences."""
    commit: FileCommit | None
    landed: bool | None
    path: str
    """The file's name at the time."""
    deleted: bool = False


@frozen
class Visit:
    """One session's changes to the file, newest first."""

    session: Session
    changes: tuple[FileChange, ...]
    lessons: tuple[ShownLesson, ...]
    pull_requests: tuple[str, ...]


@frozen
class FileHistory:
    """Its texts are redacted."""

    path: str
    """From the top of the repository."""
    visits: tuple[Visit, ...] = ()
    """Newest first. For a line, at most the one that wrote it."""
    earlier: int = 0
    """How many more sessions changed the file."""
    line: int | None = None
    text: str | None = None
    """The line's."""
    commit: FileCommit | None = None
    """The one that wrote the line, or else the file's latest."""
    reformatted: FileCommit | None = None
    committed_by: Session | None = None
    """The session that made `commit`, where no transcript shows the edit."""
