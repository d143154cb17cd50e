"""Lets a command that only reads work on a repository, or on a vault that is no workspace."""

import os
import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.workspace import SETTINGS_FILE, Workspace
from hippo_facts.config import CONFIG_FILE, vault_path

GITHUB = "https://github.com/"


def reads_anywhere(function: Callable[..., Any]) -> Callable[..., Any]:
    """Adds `--github` and `--remote`. The command finds what they name in `app.workspace`."""

    @click.option("--github", metavar="OWNER/REPO[#BRANCH]", help="Read a vault on GitHub.")
    @click.option("--remote", metavar="URL[#BRANCH]", help="Read a vault on an https git server.")
    @wraps(function)
    def command(*arguments: Any, github: str | None, remote: str | None, **options: Any) -> Any:
        app = click.get_current_context().ensure_object(Hippo)
        address = _address(app, github, remote)
        if workspace := _fetched(app, address) if address is not None else _bare(app):
            app.workspace, app.workspace_root = workspace, workspace.root
        return function(*arguments, **options)

    return command


def _address(app: Hippo, github: str | None, remote: str | None) -> str | None:
    if sum(given is not None for given in (github, remote, app.workspace_option)) > 1:
        raise click.UsageError("give only one of --github, --remote and --vault")
    if github is None and remote is None and not app.chosen_workspace:
        github = os.environ.get("HIPPO_GITHUB_REPO") or None
    if github is None:
        return remote
    named = re.fullmatch(r"(?a)(\w[\w-]*/(?!\.+(?:#|$))[\w.-]+?)(?:\.git)?(#.+)?", github)
    if not named:
        raise HippoError("--github and HIPPO_GITHUB_REPO take owner/repo or owner/repo#branch")
    return f"{GITHUB}{named[1]}.git{named[2] or ''}"


def _fetched(app: Hippo, address: str) -> Workspace:
    from hippo_git.remote import remote_tree
    from hippo_git.store import RemoteStore

    url, _, branch = address.partition("#")
    token = os.environ.get("HIPPO_GITHUB_TOKEN") or os.environ.get("GITHUB_TOKEN")
    fetching = remote_tree(url, branch or None, token=token if url.startswith(GITHUB) else None)
    store = RemoteStore(click.get_current_context().with_resource(fetching))
    workspace = app.open_for_reading(Path(url), store)
    config = vault_path(workspace.settings.notes_dir, CONFIG_FILE)
    if not store.exists(config):
        raise HippoError(f"{url} has no {config}; check the repository and the branch")
    return workspace


def _bare(app: Hippo) -> Workspace | None:
    root = Path(app.chosen_workspace or ".").expanduser().resolve()
    if not (root / CONFIG_FILE).is_file() or (root / SETTINGS_FILE).is_file():
        return None
    return app.open_for_reading(root)
