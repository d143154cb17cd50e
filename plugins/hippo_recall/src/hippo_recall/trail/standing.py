"""How far a past session's work still holds."""

from collections.abc import Iterable
from typing import NamedTuple

from hippo_core.app import Hippo
from hippo_core.storage import Session


class Standing(NamedTuple):
    landed: bool | None = None
    remarks: tuple[str, ...] = ()
    """A few words each, such as `landed`. Empty where nothing is known."""


def standings(app: Hippo, sessions: Iterable[Session]) -> dict[str, Standing]:
    """For each of a few sessions, by id. A sub-agent has the standing of its parent."""
    return {session.id: Standing() for session in sessions}
