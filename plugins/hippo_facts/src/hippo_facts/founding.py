"""Makes a workspace's notes a vault."""

from hippo_core.workspace import Workspace
from hippo_facts.config import (
    CONFIG_FILE,
    HANDBOOK_PAGE,
    HOUSE_RULES_FILE,
    REVIEW_PAGE,
    TEMPLATE,
    read_config,
    vault_path,
)
from hippo_facts.inbox import keep_out_of_git
from hippo_facts.vault import open_vault
from hippo_git.rules import exempt_from_union

_HOUSE_RULES = "<!-- House rules: what you write outside comments is in every curator prompt. -->\n"


def init_vault(workspace: Workspace) -> list[str]:
    """Create what is missing, and say what changed."""
    store, notes_dir, changes = workspace.store, workspace.settings.notes_dir, []
    # A config that is damaged or newer stops this before anything is written.
    read_config(store, notes_dir)
    for name, text in ((CONFIG_FILE, TEMPLATE), (HOUSE_RULES_FILE, _HOUSE_RULES)):
        if not store.exists(path := vault_path(notes_dir, name)):
            store.write(path, text.encode())
            changes.append(f"created {path}")
    return changes + add_git_rules(workspace)


def add_git_rules(workspace: Workspace) -> list[str]:
    """Keeping both sides of a merge would give a fact two values, and hide one of them."""
    vault = open_vault(workspace)
    if vault is None:
        return []
    keep_out_of_git(vault)
    config = vault.config
    folders = [*(kind.folder for kind in config.types.values()), config.disputes]
    pages = [config.path(HANDBOOK_PAGE), config.path(REVIEW_PAGE)]
    return exempt_from_union(vault.store, folders, pages)
