"""A session's work, and what its transcript tells of it."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from attrs import frozen

from hippo_core.storage import Session

Family = Sequence[Session]
"""A session, followed by its sub-agents and theirs."""


@frozen
class Work:
    """What a session and its sub-agents did to their repository."""

    session: str
    files: tuple[str, ...] = ()
    """Those that it changed, sorted, from the repository's top and with forward slashes."""
    commits: tuple[str, ...] = ()
    """The ids of those that it made, in full where the repository knows them."""
    pull_requests: tuple[str, ...] = ()
    """The URLs of those that it opened or worked on."""
    branches: tuple[str, ...] = ()
    """Each one that it was on."""
    landed: bool | None = None
    """Whether its changes reached the default branch. None if it made none, or nothing tells."""


class Edit(NamedTuple):
    """One change to a file. Either text is empty where the transcript does not have it."""

    path: str
    old: str = ""
    new: str = ""
    whole: bool = False
    """`new` is all that the file holds now."""
    deleted: bool = False
    moved_from: str | None = None
    session: str = ""
    """With `turn` and `at`, the call that made it. Only `trace` fills them in."""
    turn: int = 0
    at: datetime = datetime.fromtimestamp(0, UTC)


class Commit(NamedTuple):
    id: str
    subject: str
    here: bool
    """False if it was made in a folder that is not known as a copy of this repository."""


class CommitCall(NamedTuple):
    """A command that committed and printed no id."""

    text: str
    started: datetime
    ended: datetime


class Trace(NamedTuple):
    """What transcripts tell, before the repository is asked."""

    work: Work
    edits: Sequence[Edit]
    """In the order in which they were made."""
    commits: Sequence[Commit]
    quiet_commits: Sequence[CommitCall]
    opened: Sequence[str]
    """The URLs of the pull requests that it opened from this repository."""
