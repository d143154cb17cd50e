"""What became of something that a note names."""

from typing import NamedTuple


class Gone(NamedTuple):
    commit: str | None
    file: str
    """Where the code had it last."""
    now: str | None
    kind: str
    weight: int | None = None
    """As in `weights`. None for a link, which is dead whatever it meant."""
