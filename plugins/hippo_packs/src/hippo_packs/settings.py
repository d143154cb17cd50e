"""This plugin's settings."""

from hippo_core.settings import TEXT, MachineSettings, Setting


class PackSettings(MachineSettings):
    theme = Setting[str | None](None, TEXT, "The theme pack that styles the dashboard.")
