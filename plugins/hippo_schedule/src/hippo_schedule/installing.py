"""Puts the job into a scheduler, and takes it out."""

from collections.abc import Sequence
from contextlib import suppress

from attrs import evolve

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_schedule.environment import carried_over
from hippo_schedule.records import Job, Records
from hippo_schedule.schedulers import SCHEDULERS, usual_scheduler
from hippo_schedule.settings import ScheduleSettings


def planned_job(app: Hippo, program: Sequence[str], scheduler: str | None = None) -> Job | None:
    """The job for today's settings, with the choices made before. None without a scheduler."""
    old = Records(app.home).job()
    scheduler = scheduler or (old.scheduler if old else usual_scheduler(app.home))
    if scheduler is None:
        return None
    return Job(
        scheduler,
        list(program),
        minutes=ScheduleSettings.of(app).minutes_between_runs,
        dream=bool(old and old.dream),
        environment=carried_over(app),
        installed=old.installed if old else clock.now(),
    )


def install(app: Hippo, job: Job) -> bool:
    """Returns whether anything changed."""
    records, scheduler = Records(app.home), SCHEDULERS[job.scheduler](app.home)
    if not scheduler.usable():
        raise HippoError(
            f"{job.scheduler} cannot be used here: `{scheduler.program}` is missing or gets no "
            "answer; choose another --scheduler"
        )
    with app.lock("schedule-install"):
        old, in_place = records.job(), scheduler.holds(job)
        if in_place and old == job:
            return False
        # First, because a scheduler may start the job at once.
        records.save(evolve(job, installed=clock.now()))
        try:
            if not in_place:
                scheduler.install(job)
        except (HippoError, OSError):
            if old:
                records.save(old)
            else:
                records.job_file.unlink()
            if not old or old.scheduler != job.scheduler:
                with suppress(HippoError, OSError):
                    scheduler.uninstall()
            raise
        if old and old.scheduler != job.scheduler:
            SCHEDULERS[old.scheduler](app.home).uninstall()
    return True


def uninstall(app: Hippo) -> bool:
    """Returns whether there was anything to remove. The log stays."""
    records = Records(app.home)
    with app.lock("schedule-install"):
        job = records.job()
        # A job can outlive its record, as when HIPPO_HOME was deleted.
        names = [job.scheduler] if job else list(SCHEDULERS)
        removed = [SCHEDULERS[name](app.home).uninstall() for name in names]
        records.job_file.unlink(missing_ok=True)
        records.runs_file.unlink(missing_ok=True)
    return job is not None or any(removed)
