"""The system's schedulers."""

import sys
from pathlib import Path

from hippo_schedule.schedulers.base import Scheduler
from hippo_schedule.schedulers.cron import Cron
from hippo_schedule.schedulers.launchd import Launchd
from hippo_schedule.schedulers.systemd import Systemd

SCHEDULERS: dict[str, type[Scheduler]] = {"launchd": Launchd, "systemd": Systemd, "cron": Cron}


def usual_scheduler(home: Path) -> str | None:
    names = ["launchd"] if sys.platform == "darwin" else ["systemd", "cron"]
    return next((name for name in names if SCHEDULERS[name](home).usable()), None)
