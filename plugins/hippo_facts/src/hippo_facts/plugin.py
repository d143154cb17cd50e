"""Announces what this plugin offers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hippo_core.providers import hookimpl
from hippo_core.stored_data import Moves, StoredData

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from pathlib import Path

    from hippo_core.app import Hippo
    from hippo_core.notes import Note
    from hippo_core.providers import Check, Finding
    from hippo_core.recallable import Asking, Recallable
    from hippo_core.settings import SettingsGroup
    from hippo_core.tools import Tool
    from hippo_core.workspace import Reserved, Workspace
    from hippo_recall.hookspecs import NoteText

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


# Last, so that its git rules follow the rule that they override.
@hookimpl(trylast=True)
def hippo_init(workspace: Workspace) -> Iterable[str]:
    from hippo_facts.founding import add_git_rules

    return add_git_rules(workspace)


@hookimpl
def hippo_tools() -> Iterable[Tool]:
    from hippo_facts.curator_tools import CURATOR_TOOLS
    from hippo_facts.reading_tools import READING_TOOLS

    return [*READING_TOOLS, *CURATOR_TOOLS]


@hookimpl(optionalhook=True)
def hippo_note_texts(app: Hippo, workspace: Workspace, notes: Sequence[Note]) -> Iterable[NoteText]:
    if _is_vault(workspace):
        from hippo_facts.describing import retold
        from hippo_facts.vault import require_vault
        from hippo_recall.hookspecs import NoteText

        with app.as_warning():
            yield from map(NoteText._make, retold(require_vault(workspace, app.warn), notes))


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


@hookimpl
def hippo_settings() -> list[type[SettingsGroup]]:
    from hippo_facts.settings import FactSettings

    return [FactSettings]


@hookimpl(optionalhook=True)
def hippo_nightly_model_users(app: Hippo) -> list[str]:
    from hippo_facts.settings import FactSettings

    return ["the curator"] if FactSettings.of(app).curate_unattended else []


class _Recipients(StoredData):
    def relocate(self, home: Path, moves: Moves) -> None:
        moves.in_json_file(home / "recipients.json")


@hookimpl
def hippo_stored_data() -> list[StoredData]:
    return [_Recipients()]
