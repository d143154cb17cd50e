"""What plugins tell of a workspace's code: its default branch, and the names that it has lost."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple, Protocol


class Drift(NamedTuple):
    """A name in a note or document that the code once had and has no longer, or a dead link."""

    path: str
    line: int
    """Counted from 1."""
    name: str
    """As it is written there."""
    commit: str | None
    """The one that removed it. None if that is not committed yet, or the link never worked."""
    now: str | None = None
    """What to write in its place, if the repository proves a rename."""
    subject: str = ""
    """Of the commit."""
    file: str = ""
    """Where the code had it last, as a path in the repository."""
    kind: str = "name"
    """`name`, `path` or `link`."""


class Landed(NamedTuple):
    """A commit of the default branch."""

    id: str
    at: datetime
    message: str


class Patch(NamedTuple):
    """What a commit did to one file."""

    commit: str
    path: str
    text: str
    """A unified diff's hunks, after a line that says if the file is new, deleted or renamed."""


class Codebase(Protocol):
    """The code on a repository's default branch. Paths start at the repository's root.

    Markdown, tests and what hippo keeps are no code, nor is a binary, generated or huge file.
    Nothing is redacted.
    """

    @property
    def tip(self) -> str:
        """The id of the branch's last commit."""

    def commits(self, most: int) -> Sequence[Landed]:
        """Its last ones, newest first. A merge stands for the commits that it brought."""

    def commit(self, id: str) -> Landed | None:
        """None unless the id, which may be shortened, names a commit that the branch holds."""

    def patches(self, commits: Sequence[str]) -> Iterator[Patch]:
        """What each changed, in that order. Of what is no code, only a deletion or a move."""

    def files(self) -> Collection[str]:
        """The paths of all its code."""

    def read(self, path: str) -> str | None:
        """The file as it stands."""

    def search(self, words: Collection[str]) -> Iterator[tuple[str, int, str]]:
        """The path, number and text of each line that holds one of these as a whole word."""

    def written_in(self, note: str) -> Mapping[str, str]:
        """The commit that last wrote each line of the note at this workspace path, by its text."""


def redacted_lines(lines: Sequence[str], *, signed: bool = False) -> list[str]:
    """Redacted as a whole, since a secret can span lines, and yet each at its own number.

    The lines of a diff are `signed`, which would hide such a secret's shape.
    """
    from hippo_core.redaction import redact

    parts = [(line[:1], line[1:]) if signed else ("", line) for line in lines]
    kept = set(redact("\n".join(text for _, text in parts)).split("\n"))

    def safe(text: str) -> str:
        return alone if (alone := redact(text)) in kept else "[redacted]"

    return [sign + (text if text in kept else safe(text)) for sign, text in parts]
