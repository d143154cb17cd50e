"""The schedule as a step of `hippo setup` and `hippo init`."""

from functools import partial

import click
from attrs import evolve

from hippo_cli.output import say
from hippo_core.app import Hippo
from hippo_core.setup_steps import SetupStep, StepState
from hippo_schedule import installing
from hippo_schedule.costs import cost_lines
from hippo_schedule.privacy import access_warning
from hippo_schedule.records import Job, Records
from hippo_schedule.schedulers import SCHEDULERS
from hippo_schedule.settings import ScheduleSettings


def setup_step(app: Hippo, job: Job) -> SetupStep:
    scheduler = SCHEDULERS[job.scheduler](app.home)

    def state() -> StepState:
        if Records(app.home).job() is None:
            return "absent"
        return "current" if scheduler.holds(job) else "outdated"

    def ask() -> None:
        nonlocal job
        job = ask_about_dreams(app, job)

    def install() -> None:
        installing.install(app, job)
        announce(app, job)

    advice = "See what runs, and when, with `hippo schedule status`."
    uninstall = partial(installing.uninstall, app)
    return SetupStep("schedule", scheduler.place, state, install, uninstall, advice, ask)


def ask_about_dreams(app: Hippo, job: Job) -> Job:
    say("\n".join(cost_lines(app, job)))
    return evolve(job, dream=click.confirm("Dream each night?", default=job.dream))


def announce(app: Hippo, job: Job) -> None:
    """Say what the job will do."""
    nightly = "learns from git, sleeps and dreams" if job.dream else "learns from git and sleeps"
    at = ScheduleSettings.of(app).dream_at
    say(
        f"{job.scheduler} starts hippo every {job.minutes} min. It indexes new history, and once "
        f"a day, at {at}, {nightly}. {SCHEDULERS[job.scheduler].advice}".strip()
    )
    if not job.dream:
        say("It calls no model; `hippo schedule install --dream` adds the dream.")
    if warning := access_warning(app, job, Records(app.home).runs().attempts):
        app.warn(warning)
    if app.config.index != "local":
        app.warn(
            f"the job gets no password or address from this shell; if the index "
            f"{app.config.index} needs a variable, set it in {job.scheduler}'s own environment"
        )
