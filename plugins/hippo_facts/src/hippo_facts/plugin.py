"""Announces what this plugin offers."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from hippo_core.app import Hippo
from hippo_core.providers import Check, Finding, hookimpl
from hippo_core.settings import SettingsGroup
from hippo_core.stored_data import StoredData
from hippo_core.workspace import Reserved, Workspace
from hippo_facts.stored import StoredFacts

if TYPE_CHECKING:
    from hippo_core.notes import Note
    from hippo_core.recallable import Asking, Recallable
    from hippo_core.tools import Tool
    from hippo_facts.vault import Vault
    from hippo_memory.hookspecs import Accepted, Disagreement, Report, Ruling, SleepStep
    from hippo_recall.hookspecs import NoteText
    from hippo_web.hookspecs import Page

HIPPO_API = 1


@hookimpl
def hippo_reserved_paths(workspace: Workspace) -> list[Reserved]:
    from hippo_facts.reserved import reserved_paths

    return reserved_paths(workspace)


@hookimpl
def hippo_doctor(app: Hippo) -> Iterable[Check]:
    from hippo_facts.vault import open_vault

    if app.workspace and (vault := open_vault(app.workspace)):
        from hippo_facts.checks import check_notes, check_secrets

        yield from check_notes(vault.workspace)
        yield from check_secrets(vault)


@hookimpl
def hippo_check(workspace: Workspace) -> Iterable[Finding]:
    from hippo_facts.vault import open_vault

    if vault := open_vault(workspace):
        from hippo_facts.checks import check_inbox

        yield from check_inbox(vault)


@hookimpl
def hippo_init(app: Hippo, workspace: Workspace) -> None:
    if vault := _vault(app, workspace):
        from hippo_facts.inbox import keep_out_of_git

        keep_out_of_git(vault)


@hookimpl
def hippo_tools() -> Iterable[Tool]:
    from hippo_facts.tools import TOOLS

    return TOOLS


@hookimpl
def hippo_note_texts(app: Hippo, workspace: Workspace, notes: Sequence[Note]) -> Iterable[NoteText]:
    with app.as_warning():
        if vault := _vault(app, workspace):
            from hippo_facts.describing import note_texts

            yield from note_texts(vault, notes)


@hookimpl
def hippo_recallables(app: Hippo, asking: Asking) -> Iterable[Recallable]:
    with app.as_warning():
        if asking.deliberate and asking.workspace and (vault := _vault(app, asking.workspace)):
            from hippo_facts.pending import written_by_hand

            yield written_by_hand(app, vault)


# First, so that no other plugin sees a secret.
@hookimpl(tryfirst=True)
def hippo_remember(app: Hippo, workspace: Workspace, report: Report) -> Accepted | None:
    if not (vault := _vault(app, workspace)):
        return None
    from hippo_facts.inbox import add_episode, new_episode
    from hippo_memory.hookspecs import Accepted

    if not (report.facts or new_episode(vault, report).secret):
        return None
    episode = add_episode(app, vault, report)
    return Accepted(episode.id, episode.secret)


# Last, so that nothing is filed that another plugin refuses.
@hookimpl(specname="hippo_remember", trylast=True)
def hippo_remember_plain(app: Hippo, workspace: Workspace, report: Report) -> None:
    if vault := _vault(app, workspace):
        from hippo_facts.inbox import add_episode

        add_episode(app, vault, report)


@hookimpl
def hippo_sleep_steps(app: Hippo, workspace: Workspace) -> Iterable[SleepStep]:
    if _is_vault(workspace):
        from hippo_facts.sleeping import sleep

        yield partial(sleep, app, workspace)


@hookimpl
def hippo_conflicts(app: Hippo, workspace: Workspace) -> Iterable[Disagreement]:
    with app.as_warning():
        if vault := _vault(app, workspace):
            from hippo_facts.rulings import list_disputes

            yield from list_disputes(vault)


@hookimpl
def hippo_resolve(app: Hippo, workspace: Workspace, ruling: Ruling) -> str | None:
    from hippo_facts.rulings import resolve

    vault = _vault(app, workspace)
    return resolve(app, vault, ruling) if vault else None


@hookimpl
def hippo_settings() -> list[type[SettingsGroup]]:
    from hippo_facts.settings import FactSettings

    return [FactSettings]


@hookimpl(optionalhook=True)
def hippo_nightly_model_users(app: Hippo) -> list[str]:
    from hippo_facts.settings import FactSettings

    return ["the curator"] if FactSettings.of(app).curate_unattended else []


@hookimpl
def hippo_stored_data() -> list[StoredData]:
    return [StoredFacts()]


def _is_vault(workspace: Workspace) -> bool:
    """Spares other workspaces the imports."""
    return workspace.holds(f"{workspace.settings.notes_dir}/_hippo/config.yaml".removeprefix("./"))


def _vault(app: Hippo, workspace: Workspace) -> Vault | None:
    if not _is_vault(workspace):
        return None
    from hippo_facts.vault import open_vault

    return open_vault(workspace, app.warn)


@hookimpl(optionalhook=True)
def hippo_pages() -> list[Page]:
    from hippo_web.hookspecs import Page

    page = partial(Page, is_used=keeps_facts)
    return [
        page("Facts", "/facts", "hippo_facts.pages.facts", "Memory", 23, served=True),
        page("Inbox", "/inbox", "hippo_facts.pages.inbox", "Memory", 24, served=True),
        page("Setup", "/setup", "hippo_facts.pages.setup", "System", 36, "curate"),
    ]


def keeps_facts(app: Hippo) -> bool:
    return app.workspace is not None and _is_vault(app.workspace)


@hookimpl(optionalhook=True)
def hippo_human_names(workspace: Workspace) -> list[str]:
    from hippo_facts.vault import open_vault

    return [vault.config.human] if (vault := open_vault(workspace)) else []
