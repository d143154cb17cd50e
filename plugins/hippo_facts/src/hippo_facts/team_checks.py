"""A vault's part of `hippo check`."""

from collections.abc import Iterator

from hippo_core.providers import Finding
from hippo_core.workspace import Workspace
from hippo_facts.vault import open_vault
from hippo_git.exposure import tracked_files


def check_inbox(workspace: Workspace) -> Iterator[Finding]:
    vault = open_vault(workspace)
    if vault is None:
        return
    for path in tracked_files(workspace.root) or ():
        if path.startswith(f"{vault.config.inbox}/") and not path.endswith(
            ("/.gitignore", "/.gitkeep")
        ):
            what = "is in the inbox, which is personal; untrack it with `git rm --cached`"
            yield Finding(path, 1, "problem", what)
