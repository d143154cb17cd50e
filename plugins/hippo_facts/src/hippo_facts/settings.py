"""This plugin's settings."""

from hippo_core.settings import FLAG, MachineSettings, Setting


class FactSettings(MachineSettings):
    curate_unattended = Setting(
        False, FLAG, "Let an unattended sleep send the inbox's episodes to the model."
    )
