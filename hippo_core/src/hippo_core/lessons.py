"""What a plugin offers to `dream` for the catch-all note."""

from typing import NamedTuple


class Lesson(NamedTuple):
    """A record that has proved its worth. Its text is proposed as it stands, and only once."""

    kind: str
    """Such as `memory`."""
    id: str
    text: str
    origin: str
    """`human` or `agent`: who wrote it."""
    reason: str
    """Why it deserves a place in the notes."""
