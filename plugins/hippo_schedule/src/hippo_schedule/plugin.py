"""Offers the schedule to `hippo setup`, and reports on it to `doctor` and to new sessions."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from types import ModuleType
from typing import TYPE_CHECKING

from hippo_core.app import Hippo
from hippo_core.files import write_atomic
from hippo_core.providers import Check, hookimpl
from hippo_core.settings import SettingsGroup
from hippo_core.stored_data import StoredData
from hippo_core.workspace import Workspace
from hippo_schedule.settings import ScheduleSettings

if TYPE_CHECKING:
    from hippo_core.setup_steps import SetupStep

HIPPO_API = 1


@hookimpl
def hippo_setup(app: Hippo, program: Sequence[str]) -> list[SetupStep]:
    from hippo_schedule.installing import planned_job
    from hippo_schedule.offering import setup_step

    job = planned_job(app, program)
    return [setup_step(app, job)] if job else []


@hookimpl
def hippo_doctor(app: Hippo) -> list[Check]:
    from hippo_schedule.examining import examine

    return [examine(app)]


@hookimpl(optionalhook=True)
def hippo_dreams_off(app: Hippo) -> list[str]:
    from hippo_schedule.health import dreams_off

    return dreams_off(app)


@hookimpl
def hippo_opening(app: Hippo, workspace: Workspace) -> list[str]:
    if not (app.home / "schedule").exists():
        return []
    from hippo_schedule.health import opening_lines

    return opening_lines(app, workspace)


@hookimpl
def hippo_settings() -> list[type[SettingsGroup]]:
    return [ScheduleSettings]


@hookimpl
def hippo_hookspecs() -> list[ModuleType]:
    from hippo_schedule import hookspecs

    return [hookspecs]


@hookimpl(optionalhook=True)
def hippo_dream_time(app: Hippo) -> str:
    return f"{ScheduleSettings.of(app).dream_at} local time on the schedule"


class _Logs(StoredData):
    """The log holds what the commands printed, and nothing says what each line was made from."""

    def erase_sessions(self, app: Hippo, sessions: Collection[str]) -> None:
        self.erase_text(app, lambda text: "")

    def erase_items(self, app: Hippo, ids: Collection[str]) -> None:
        self.erase_text(app, lambda text: "")

    def erase_text(self, app: Hippo, clean: Callable[[str], str]) -> None:
        for file in (app.home / "schedule").glob("run.log*"):
            text = file.read_text(encoding="utf-8", errors="replace")
            if (kept := clean(text)) != text:
                write_atomic(file, kept.encode())

    def forget_text(self, app: Hippo, clean: Callable[[str], str]) -> None:
        from attrs import evolve

        from hippo_schedule.records import Records

        runs = Records(app.home).runs()
        attempts = [evolve(each, error=each.error and clean(each.error)) for each in runs.attempts]
        if attempts != runs.attempts:
            Records(app.home).save(evolve(runs, attempts=attempts))


@hookimpl
def hippo_stored_data() -> list[StoredData]:
    return [_Logs()]
