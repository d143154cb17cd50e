"""This plugin's settings."""

import re

from hippo_core.settings import COUNT, MachineSettings, Setting, Shape

_TIME = Shape(
    'a time such as "03:30"', lambda v: re.fullmatch(r"([01]?\d|2[0-3]):[0-5]\d", f"{v}"), "string"
)


class ScheduleSettings(MachineSettings):
    dream_at = Setting("03:30", _TIME, "The local time for a scheduled dream.")
    ingest_interval_minutes = Setting(10, COUNT, "The time between scheduled ingests.")
