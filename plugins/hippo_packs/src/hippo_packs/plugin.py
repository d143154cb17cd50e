"""Announces this plugin's settings."""

from hippo_core.providers import hookimpl
from hippo_core.settings import TEXT, MachineSettings, Setting

HIPPO_API = 1


class PackSettings(MachineSettings):
    theme = Setting[str | None](None, TEXT, "The theme pack that styles the dashboard.")


@hookimpl
def hippo_settings() -> list[type[MachineSettings]]:
    return [PackSettings]
