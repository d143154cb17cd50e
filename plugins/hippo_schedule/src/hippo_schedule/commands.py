"""`hippo schedule`."""

import sys
from contextlib import ExitStack

import click
from attrs import evolve

from hippo_cli.commanding import group, json_option, own_command
from hippo_cli.output import emit, say, table
from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import BusyError, HippoError


@group("Set up", listed=False)
def schedule() -> None:
    """Ingest, sleep and dream by themselves, in every workspace."""


@schedule.command()
@click.option(
    "--scheduler",
    type=click.Choice(["launchd", "systemd", "cron"]),
    help="By default launchd on macOS; elsewhere systemd, or else cron.",
)
@click.option(
    "--dream/--no-dream", default=None, help="With --no-dream, the job never calls a model."
)
@click.pass_obj
def install(app: Hippo, scheduler: str | None, dream: bool | None) -> None:
    """Add this machine's one job, or bring it up to date.

    It first says who pays for dreams. With neither --dream nor --no-dream it asks at a terminal;
    elsewhere a new job dreams, and an existing one stays as it is.

    \b
    hippo schedule install --no-dream
    """
    from hippo_schedule import installing
    from hippo_schedule.costs import cost_lines
    from hippo_schedule.offering import announce, ask_about_dreams
    from hippo_schedule.records import Records
    from hippo_schedule.schedulers import SCHEDULERS

    job = installing.planned_job(app, own_command(), scheduler)
    if job is None:
        raise HippoError(
            "no scheduler was found; hippo needs launchd, a systemd user session or cron"
        )
    if dream is None and sys.stdin.isatty():
        job = ask_about_dreams(app, job)
    else:
        if dream is None:
            dream = job.dream or Records(app.home).job() is None
        job = evolve(job, dream=dream)
        if job.dream:
            say("\n".join(cost_lines(app, job)))
    changed, place = installing.install(app, job), SCHEDULERS[job.scheduler](app.home).place
    say(f"Installed the schedule in {place}." if changed else f"Nothing to change in {place}.")
    announce(app, job)


@schedule.command()
@json_option
@click.pass_obj
def status(app: Hippo, as_json: bool) -> int:
    """Show the job, and how each step last went. Exits 1 if there is a problem."""
    from hippo_schedule.examining import examine
    from hippo_schedule.records import Records

    records, check = Records(app.home), examine(app)
    job = records.job()
    steps = [attempt for attempt in records.runs().attempts if attempt.at]
    if as_json:
        summary = {"status": check.status, "detail": check.detail, "log": str(records.log_file)}
        emit({**summary, "job": job, "steps": steps})
    else:
        say(f"Schedule: {check.detail}")
        table((f"  {a.step}", clock.local_time(a.at), a.state, a.workspace) for a in steps if a.at)
        if steps:
            say(f"Log: {records.log_file}")
    return 1 if check.status == "problem" else 0


@schedule.command()
@click.pass_obj
def uninstall(app: Hippo) -> None:
    """Remove the job, and nothing else."""
    from hippo_schedule import installing

    say("Removed the schedule." if installing.uninstall(app) else "No schedule is installed.")


@schedule.command()
@click.option("--retry", is_flag=True, help="Also repeat the steps that failed, dreams included.")
@click.option(
    "--timeout",
    type=click.IntRange(1, 86_400),
    metavar="SECONDS",
    help="Stop each step after this long, in place of its own limit.",
)
@click.pass_obj
def run(app: Hippo, retry: bool, timeout: int | None) -> int:
    """Do what is due now. This is what the scheduler starts. Exits 1 if a step fails.

    \b
    hippo schedule run --retry
    """
    import signal

    from hippo_schedule.runner import Runner

    # A scheduler that stops the job should leave no child behind, and a record of it.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    with ExitStack() as held:
        try:
            held.enter_context(app.lock("schedule", wait=0))
        except BusyError:
            say("Another run is still going, so this one does nothing.")
            return 0
        return 0 if Runner(app, own_command(), retry=retry, timeout=timeout).run() else 1
