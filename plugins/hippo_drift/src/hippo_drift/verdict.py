"""What became of something that a note names."""

from typing import NamedTuple

from hippo_drift.code.owning import Ownership


class Gone(NamedTuple):
    commit: str | None
    file: str
    """Where the code had it last."""
    now: str | None
    kind: str
    ownership: Ownership | None = None
    """None for a link or a path with its folder, which has no namesake."""
