"""Announces what this plugin offers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hippo_core.providers import hookimpl

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from hippo_core.app import Hippo
    from hippo_core.notebook import Note
    from hippo_core.providers import Check, Finding
    from hippo_core.recallable import Asking, Recallable
    from hippo_core.tools import Tool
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
    from hippo_facts.note_checks import check_notes
    from hippo_facts.secret_checks import check_secrets

    return [*check_notes(vault.workspace), *check_secrets(vault)]


# Core calls plugins in the reverse of pluggy's order, so this follows the rule that it overrides.
@hookimpl(tryfirst=True)
def hippo_init(workspace: Workspace) -> Iterable[str]:
    from hippo_facts.founding import add_git_rules

    return add_git_rules(workspace)


@hookimpl
def hippo_tools() -> Iterable[Tool]:
    from hippo_facts.curator_tools import CURATOR_TOOLS
    from hippo_facts.reading_tools import READING_TOOLS

    return [*READING_TOOLS, *CURATOR_TOOLS]


@hookimpl
def hippo_note_texts(
    app: Hippo, workspace: Workspace, notes: Sequence[Note]
) -> Iterable[tuple[str, str]]:
    if _is_vault(workspace):
        from hippo_facts.describing import retold
        from hippo_facts.vault import require_vault

        with app.as_warning():
            yield from retold(require_vault(workspace, app.warn), notes)


@hookimpl
def hippo_recallables(app: Hippo, asking: Asking) -> Iterable[Recallable]:
    if asking.deliberate and asking.workspace and _is_vault(asking.workspace):
        from hippo_facts.pending import written_by_hand
        from hippo_facts.vault import require_vault

        with app.as_warning():
            yield written_by_hand(app, require_vault(asking.workspace, app.warn))


def _is_vault(workspace: Workspace) -> bool:
    """Spares other workspaces the imports."""
    return workspace.holds(f"{workspace.settings.notes_dir}/_hippo/config.yaml".removeprefix("./"))


@hookimpl
def hippo_check(workspace: Workspace) -> list[Finding]:
    from hippo_facts.team_checks import check_inbox

    return list(check_inbox(workspace))
