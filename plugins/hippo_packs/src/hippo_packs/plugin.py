"""Announces this plugin's settings and pages."""

from typing import TYPE_CHECKING

from hippo_core.providers import hookimpl
from hippo_core.settings import TEXT, MachineSettings, Setting

if TYPE_CHECKING:
    from hippo_web.hookspecs import Page

HIPPO_API = 1


class PackSettings(MachineSettings):
    theme = Setting[str | None](None, TEXT, "The theme pack that styles the dashboard.")


@hookimpl
def hippo_settings() -> list[type[MachineSettings]]:
    return [PackSettings]


@hookimpl(optionalhook=True)
def hippo_pages() -> "list[Page]":
    from hippo_web.hookspecs import Page

    return [
        Page("Packs", "/packs", "hippo_packs.pages.packs", "System", 30, served=True),
        Page("Themes", "/themes", "hippo_packs.pages.theme", "System", 31),
        Page("Theme", "/theme.css", "hippo_packs.pages.theme", served=True),
    ]
