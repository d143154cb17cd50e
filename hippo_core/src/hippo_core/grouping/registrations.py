"""Keeps a workspace registered when its repository moves."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hippo_core.app import Hippo
from hippo_core.workspace import SETTINGS_FILE


def move_registrations(app: Hippo, moves: Mapping[str, str]) -> None:
    """Give only moves of the very same folder. Nobody has asked for hooks to run in a clone."""

    def moved(named: str) -> str:
        folder = Path(named).expanduser().resolve()
        for old, new in moves.items():
            if folder.is_relative_to(old) and not (folder / SETTINGS_FILE).is_file():
                place = new / folder.relative_to(old)
                if (place / SETTINGS_FILE).is_file():
                    return str(place)
        return named

    def change(document: Any) -> None:
        if "workspace" in document:
            document["workspace"] = moved(document["workspace"])
        if "workspaces" in document:
            document["workspaces"] = list(dict.fromkeys(map(moved, document["workspaces"])))

    named = [*app.config.workspaces, *filter(None, [app.config.workspace])]
    if any(moved(folder) != folder for folder in named):
        app.edit_settings(change)
        del app.config
