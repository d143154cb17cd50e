"""Announces drift to the rest of hippo."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hippo_core.providers import hookimpl

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from hippo_core.app import Hippo
    from hippo_core.code import Drift
    from hippo_core.notes import Note
    from hippo_core.workspace import Workspace

HIPPO_API = 1


@hookimpl
def hippo_drift(
    app: Hippo, workspace: Workspace, notes: Sequence[Note], landed: bool
) -> Iterable[Drift]:
    from hippo_drift.finding import find

    found = find(app, workspace.root, notes, landed=landed, hurried=not landed)
    return found.drift if found else ()
