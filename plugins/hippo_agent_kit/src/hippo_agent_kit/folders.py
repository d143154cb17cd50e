"""Where an agent keeps its files."""

import os
import sys
from pathlib import Path


def agent_folder(variable: str, default: Path | str) -> Path:
    """The folder that an environment variable names, or else `default`, with `~` expanded."""
    return Path(os.environ.get(variable) or default).expanduser()


def application_folder() -> Path:
    """Where desktop programs keep their data, each in a folder of its name."""
    if sys.platform == "win32":
        return agent_folder("APPDATA", "~/AppData/Roaming")
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support"
    return agent_folder("XDG_CONFIG_HOME", "~/.config")


def vscode_folders(*, forks: bool = False) -> list[Path]:
    """The `User` folder of each build of VS Code, the usual one first.

    With `forks`, also of the other editors that run its extensions.
    """
    names = ["Code", "Code - Insiders", "VSCodium", *(("Cursor", "Windsurf") if forks else ())]
    servers = [".vscode-server", ".vscode-server-insiders", *([".cursor-server"] if forks else ())]
    applications, home = agent_folder("VSCODE_APPDATA", application_folder()), Path.home()
    portable = os.environ.get("VSCODE_PORTABLE")
    return [
        *([Path(portable).expanduser() / "user-data/User"] if portable else ()),
        *(applications / f"{name}/User" for name in names),
        *(home / f"{server}/data/User" for server in servers),
    ]


def local_path(place: str) -> str:
    """The path that a `file://` URL stands for. Any other text is given back."""
    if not place.startswith("file://"):
        return place
    from urllib.parse import unquote, urlsplit

    path = unquote(urlsplit(place).path)
    return path[1:] if path[2:3] == ":" else path  # A drive on Windows.
