"""Announces what this plugin offers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hippo_core.providers import hookimpl

if TYPE_CHECKING:
    from hippo_core.workspace import Reserved, Workspace

HIPPO_API = 1


@hookimpl
def hippo_reserved_paths(workspace: Workspace) -> list[Reserved]:
    from hippo_facts.reserved import reserved_paths

    return reserved_paths(workspace)
