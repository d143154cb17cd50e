"""Puts core's settings and the plugins' together, and checks a file against them."""

from collections.abc import Callable, Iterable, Mapping
from copy import copy
from typing import Any

from hippo_core.settings.declaring import Setting, SettingsGroup, TeamSettings
from hippo_core.settings.own import PROVIDER_TABLES, Config, WorkspaceSettings

Declared = Mapping[str, Setting[Any]]


def all_declared(
    groups: Iterable[tuple[str, type[SettingsGroup]]], warn: Callable[[str], None]
) -> Declared:
    """By name. `groups` are the plugins', each after its plugin's name."""
    settings = Config.declared() | WorkspaceSettings.declared()
    owners = dict.fromkeys([*settings, "protocol", *PROVIDER_TABLES.values()], "hippo")
    for plugin, group in groups:
        if not issubclass(group, SettingsGroup):
            warn(f"the plugin {plugin} failed: {group.__name__} is no group of settings")
            continue
        for name, setting in group.declared().items():
            if (owner := owners.setdefault(name, plugin)) == plugin:
                settings[name] = setting
            else:
                warn(f"{owner} and {plugin} both declare the setting {name}; uninstall one")
                if owner != "hippo":
                    # Each checks the value as it reads it, so that only they can fail over it.
                    shared = settings[name] = copy(settings[name])
                    shared.shape = shared.shape._replace(accepts=lambda value: True, paths=None)
    return settings


def check_file(own: SettingsGroup, declared: Callable[[], Declared]) -> list[str]:
    """Raises `HippoError` for a wrong value, and returns a line for each key without effect."""
    is_shared, known, unknown = isinstance(own, TeamSettings), own.declared(), []
    tables = () if is_shared else PROVIDER_TABLES.values()
    for key in own.values:
        if key == "protocol" or key in tables:
            continue
        # Most files need no plugin's declarations, and are spared their imports.
        setting = known.get(key) or declared().get(key)
        if setting and setting.is_shared == is_shared:
            own.value_of(setting)
        else:
            unknown.append(
                f"{own.file} has the unknown key {key!r}, which is ignored; "
                "correct or remove it, or install the plugin that it is for"
            )
    return unknown
