"""This plugin's settings."""

import re

from hippo_core.settings import COUNT, MachineSettings, Setting, Shape

MOST_MINUTES_BETWEEN_RUNS = 60
"""However rare the ingests, a dream starts within an hour of its time."""

_TIME = Shape(
    'a time such as "03:30"', lambda v: re.fullmatch(r"([01]?\d|2[0-3]):[0-5]\d", f"{v}"), "string"
)


class ScheduleSettings(MachineSettings):
    dream_at = Setting("03:30", _TIME, "The local time for a scheduled dream.")
    ingest_interval_minutes = Setting(10, COUNT, "The time between scheduled ingests.")

    @property
    def minutes_between_runs(self) -> int:
        return min(self.ingest_interval_minutes, MOST_MINUTES_BETWEEN_RUNS)
