"""The hooks that other plugins implement to join a dream."""

# mypy: disable-error-code="empty-body"
from collections.abc import Iterable
from typing import NamedTuple

from hippo_core.app import Hippo
from hippo_core.providers import OnFailure, hookspec
from hippo_core.workspace import Workspace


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


@hookspec(Lesson, OnFailure.WARN)
def hippo_lessons(app: Hippo, workspace: Workspace) -> Iterable[Lesson]:
    """Offer `dream` records for the catch-all note, best first. It skips those it has seen."""


@hookspec(str, OnFailure.WARN)
def hippo_dreams_off(app: Hippo) -> Iterable[str]:
    """Say why nobody expects a dream each night, so that none is called overdue."""


@hookspec(str, OnFailure.WARN)
def hippo_dream_time(app: Hippo) -> str | None:
    """Say when dreams run by themselves, in a few words."""
