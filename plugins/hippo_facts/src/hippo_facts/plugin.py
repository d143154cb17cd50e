"""Announces what this plugin offers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hippo_core.providers import hookimpl

if TYPE_CHECKING:
    from hippo_core.app import Hippo
    from hippo_core.providers import Check
    from hippo_core.workspace import Reserved, Workspace

HIPPO_API = 1


@hookimpl
def hippo_reserved_paths(workspace: Workspace) -> list[Reserved]:
    from hippo_facts.reserved import reserved_paths

    return reserved_paths(workspace)


@hookimpl
def hippo_doctor(app: Hippo) -> list[Check]:
    from hippo_facts.vault import open_vault

    vault = open_vault(app.workspace) if app.workspace else None
    if vault is None:
        return []
    from hippo_facts.secret_checks import check_secrets

    return check_secrets(vault)
