"""`hippo setup`."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from hippo_cli.commanding import command, own_command
from hippo_cli.commands.history import ingest
from hippo_cli.commands.hooks import hook_steps
from hippo_cli.model_offers import offer_models
from hippo_cli.output import complain, say, table
from hippo_core.app import Hippo
from hippo_core.errors import HippoError, describe
from hippo_core.hookspecs import hippo_setup
from hippo_core.setup_steps import SetupStep
from hippo_core.text import count

if TYPE_CHECKING:
    from hippo_core.setup_steps import StepState

_INSTALLING: dict[StepState, str] = {"absent": "add", "outdated": "update", "current": "keep"}
_UNDOING: dict[StepState, str] = {"outdated": "remove", "current": "remove"}
_DONE = {"add": "Added", "update": "Updated", "remove": "Removed"}
_SCHEDULE = "schedule"


class _Failures(list[str]):
    @contextmanager
    def kept(self, name: str) -> Iterator[None]:
        """Report a failure in the block, and let the other steps go on."""
        try:
            yield
        except (click.Abort, BrokenPipeError):
            raise
        except Exception as error:
            self.report(name, describe(error))

    def report(self, name: str, cause: str) -> None:
        self.append(name)
        complain(f"{name}: {cause}")


@command("Set up", position=1)
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@click.option("--dry-run", is_flag=True, help="Show the plan and change nothing.")
@click.option("--undo", is_flag=True, help="Remove what setup added. History and notes stay.")
@click.option("--no-schedule", is_flag=True, help="Leave the schedule as it is.")
@click.pass_context
def setup(context: click.Context, yes: bool, dry_run: bool, undo: bool, no_schedule: bool) -> None:
    """Connect every installed agent and index its history.

    It shows each file that it would change, and asks first. In a project, it ends with what
    hippo can tell of it.
    """
    app: Hippo = context.obj
    failures = _Failures()
    plan = _plan(app, _UNDOING if undo else _INSTALLING, failures)
    connecting = [(action, step) for action, step in plan if step.name != _SCHEDULE]
    plan = connecting if no_schedule else plan
    rows = [(action, step.name, step.place) for action, step in plan]
    if not undo:
        if not connecting and not failures:
            say("No agent was found. Run yours once, so that it makes its folder, then try again.")
        rows.append(("index", "past sessions", str(app.home)))
    table(rows)
    if not rows:
        say("Nothing to remove.")
    elif _agreed(yes=yes, dry_run=dry_run):
        if not undo:
            # First, since the schedule asks whether to dream and says who would pay.
            with failures.kept("model"):
                offer_models(app, asking=not yes)
        advice = _carry_out(plan, failures, asking=not yes)
        if undo:
            say(f"Your notes stay, and so does the history in {app.home}.")
        else:
            with failures.kept("index"):
                context.invoke(ingest)
            with failures.kept("settings"):
                _introduce(app, advice)
    if failures:
        raise HippoError(
            f"{count(len(failures), 'step')} failed ({', '.join(failures)}); "
            "mend the cause and run the command again"
        )


def offer_schedule(app: Hippo) -> None:
    """Ask for that one step, if a plugin offers it and the machine lacks it."""
    for step in app.plugins.call(hippo_setup, app, own_command()):
        if step.name == _SCHEDULE:
            with _Failures().kept(step.name):
                question = f"\nKeep every workspace up to date with a job in {step.place}?"
                if step.state() == "absent" and click.confirm(question, default=True):
                    step.ask()
                    step.install()


def _plan(
    app: Hippo, actions: dict[StepState, str], failures: _Failures
) -> list[tuple[str, SetupStep]]:
    program, steps, plan = own_command(), [], []
    for agent in app.providers.names("sources"):
        with failures.kept(f"{agent} hooks"):
            steps += hook_steps(app, agent)
    steps += app.plugins.call(hippo_setup, app, program)
    app.plugins.verify()
    app.plugins.warn_of_failures()
    failures.extend(f"plugin {plugin}" for plugin in app.plugins.failures)
    for step in sorted(steps, key=lambda step: step.name.lower()):
        with failures.kept(step.name):
            if action := actions.get(step.state()):
                plan.append((action, step))
    return plan


def _agreed(*, yes: bool, dry_run: bool) -> bool:
    say()
    if dry_run:
        say("Nothing was changed: this is a dry run.")
    elif not yes and not sys.stdin.isatty():
        say("Nothing was changed: there is no terminal to ask on. Add --yes to go ahead.")
    elif yes or click.confirm("Go ahead?", default=True):
        return True
    else:
        say("Nothing was changed.")
    return False


def _carry_out(
    plan: list[tuple[str, SetupStep]], failures: _Failures, *, asking: bool
) -> list[str]:
    """Returns what is left for the person to do."""
    installed: list[SetupStep] = []
    for action, step in plan:
        if action == "keep":
            continue
        with failures.kept(step.name):
            if action == "remove":
                step.uninstall()
            else:
                if asking:
                    step.ask()
                step.install()
                installed.append(step)
            say(f"{_DONE[action]} {step.name}.")
    advice = [step.advice for step in installed if step.advice]
    connected = any(step.name != _SCHEDULE for step in installed)
    return ["Restart any agent that is running.", *advice] if connected else advice


def _introduce(app: Hippo, advice: list[str]) -> None:
    from hippo_cli.first_look import show_first_look
    from hippo_core.remarks import Project

    for line in advice:
        say(line)
    say("Your sessions stay private, unless you set share_evidence or share_handoffs for a team.")
    show_first_look(app, Project.at_hand(app))
