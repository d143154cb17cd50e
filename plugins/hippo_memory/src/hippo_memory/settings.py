"""This plugin's settings."""

from hippo_core.settings import FLAG, MachineSettings, Setting


class MemorySettings(MachineSettings):
    capture_errors = Setting(True, FLAG, "Keep agents' telling tool errors as memories.")
    recall_fixes = Setting(True, FLAG, "Tell an agent what fixed the same failure before.")
