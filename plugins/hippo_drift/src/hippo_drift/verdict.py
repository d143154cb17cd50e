"""What became of something that a note names."""

from typing import NamedTuple


class Gone(NamedTuple):
    commit: str | None
    file: str
    """Where the code had it last."""
    now: str | None
    kind: str
    is_doubtful: bool = False
    """It was a member, a variable or a string, which other code may well spell alike."""
