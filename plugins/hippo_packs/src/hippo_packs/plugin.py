"""Announces what this plugin offers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hippo_core.providers import hookimpl

if TYPE_CHECKING:
    from hippo_core.settings import SettingsGroup

HIPPO_API = 1


@hookimpl
def hippo_settings() -> list[type[SettingsGroup]]:
    from hippo_packs.settings import PackSettings

    return [PackSettings]
