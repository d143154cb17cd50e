"""Makes a workspace's notes a vault, and gives it the public key that it seals with."""

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.notes import Note, decode_note
from hippo_core.workspace import Workspace
from hippo_facts import keys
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
from hippo_facts.splicing import line_end, put
from hippo_facts.vault import Vault, require_vault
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
    return changes + add_git_rules(require_vault(workspace))


def add_git_rules(vault: Vault) -> list[str]:
    """Keeping both sides of a merge would give a fact two values, and hide one of them."""
    keep_out_of_git(vault)
    config = vault.config
    folders = [*(kind.folder for kind in config.types.values()), config.disputes]
    pages = [config.path(HANDBOOK_PAGE), config.path(REVIEW_PAGE)]
    return exempt_from_union(vault.store, folders, pages)


def keygen(app: Hippo, workspace: Workspace, *, reuse: bool) -> list[str]:
    """Make an identity, or take the existing one, and seal for it. Says what changed."""
    # A config that cannot be read stops this before a key is made.
    read_config(workspace.store, workspace.settings.notes_dir)
    file = keys.identity_file()
    if file.resolve().is_relative_to(workspace.root.resolve()):
        app.warn(f"{file} is inside the workspace, where a commit could share it; move it out")
    if reuse:
        return set_recipient(app, workspace, str(keys.read_identities()[0].to_public()))
    changes = set_recipient(app, workspace, keys.create_identity())
    return [*changes, f"created {file}; back it up, as nothing else opens your secrets"]


def set_recipient(app: Hippo, workspace: Workspace, public_key: str) -> list[str]:
    """Seal for this `age1…` key from now on, creating the vault if need be. Says what changed."""
    recipient = str(keys.parse_recipient(public_key))
    changes = init_vault(workspace)
    config = require_vault(workspace).config
    path = config.path(CONFIG_FILE)
    if config.recipient != recipient:
        file = decode_note(path, workspace.store.read(path) or b"")
        edited = _with_recipient(path, file.text, recipient)
        workspace.store.write(path, file._replace(text=edited).data)
        if config.recipient:
            app.warn(f"{path} had another recipient; what was sealed for it needs its identity")
    keys.record_recipient(app, workspace.root, recipient)
    return [*changes, f"secrets are sealed for {recipient}"]


def _with_recipient(path: str, text: str, recipient: str) -> str:
    """Edited as a note's front matter would be, so that comments and layout stay."""
    newline = line_end(text)
    before, marker, after = text.partition(f"---{newline}")
    if marker and all(line.strip(" \t")[:1] in ("", "#") for line in before.splitlines()):
        opening = before + marker
    else:
        opening, after = "", text
    fence = f"---{newline}"
    after += "" if after.endswith("\n") else newline
    note = Note(path, fence + after + fence)
    if note.body.strip():
        raise HippoError(f"{path} holds several YAML documents; keep one")
    edited = put(note, ["secrets", "recipient"], recipient)
    return opening + edited.text[len(fence) : -len(fence)]
