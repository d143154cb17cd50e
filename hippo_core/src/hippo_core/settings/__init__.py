"""Settings: how core and plugins declare theirs, and the TOML files that hold them."""

from hippo_core.settings.declaring import MachineSettings, Setting, SettingsGroup, TeamSettings
from hippo_core.settings.own import BACKEND_KEY, PROVIDER_TABLES, Config, WorkspaceSettings
from hippo_core.settings.shapes import COUNT, FLAG, LIST, NAME, NOTE, TEXT, Shape
from hippo_core.settings.toml_files import load_toml, parse_toml, read_toml

__all__ = [
    "BACKEND_KEY",
    "COUNT",
    "FLAG",
    "LIST",
    "NAME",
    "NOTE",
    "PROVIDER_TABLES",
    "TEXT",
    "Config",
    "MachineSettings",
    "Setting",
    "SettingsGroup",
    "Shape",
    "TeamSettings",
    "WorkspaceSettings",
    "load_toml",
    "parse_toml",
    "read_toml",
]
