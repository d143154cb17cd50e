"""The hooks that other plugins implement to join a search."""

# mypy: disable-error-code="empty-body"
from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from hippo_core.providers import OnFailure, hookspec

if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Sequence

    from hippo_core.app import Hippo
    from hippo_core.notes import Note
    from hippo_core.workspace import Workspace
    from hippo_recall.meaning import Meaning


class NoteText(NamedTuple):
    path: str
    text: str


@hookspec(NoteText, OnFailure.WARN)
def hippo_note_texts(app: Hippo, workspace: Workspace, notes: Sequence[Note]) -> Iterable[NoteText]:
    """For each found note whose source reads badly, give the text to show instead."""


@hookspec(object, OnFailure.WARN)
def hippo_meaning(app: Hippo) -> Meaning | None:
    """Offer a search by meaning, if the person has turned it on. Load no model until it is used."""


@hookspec(object, OnFailure.STOP)
def hippo_items_erased(app: Hippo, texts: Collection[str]) -> None:
    """Drop what you derived from the texts of these recallable items, such as their vectors."""
