"""The folders that macOS keeps from a job, though the terminal that installed it may read them."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from hippo_core.app import Hippo
from hippo_schedule.records import MACHINE, Attempt, Job
from hippo_schedule.schedulers import SCHEDULERS

_GUARDED = (
    "~/Desktop",
    "~/Documents",
    "~/Downloads",
    "~/Library/CloudStorage",
    "~/Library/Mobile Documents",
    "/Volumes",
)


def access_warning(app: Hippo, job: Job, attempts: Sequence[Attempt]) -> str | None:
    """No program can ask whether it has the grant, so only a step that worked ends the warning."""
    if not (program := SCHEDULERS[job.scheduler](app.home).grantee):
        return None
    reached = {each.workspace for each in attempts if each.state == "ok" and each.at}
    own = () if MACHINE in reached else (str(app.home), job.program[0], sys.prefix)
    needed = (_real(folder) for folder in (*own, *app.config.workspaces))
    guarded = [path for path in dict.fromkeys(needed) if path not in reached and _is_guarded(path)]
    if not guarded:
        return None
    return (
        f"macOS may keep the job out of {', '.join(guarded)}, or hold it at a dialog; "
        f"add {program} to Full Disk Access in System Settings > Privacy & Security"
    )


def _real(path: str) -> str:
    return os.path.realpath(os.path.expanduser(path))


def _is_guarded(path: str) -> bool:
    return any(Path(path.lower()).is_relative_to(_real(folder).lower()) for folder in _GUARDED)
