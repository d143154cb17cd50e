"""`hippo hooks`, and `hippo hook` where it is reached through click."""

from __future__ import annotations

import os
import sys
import sysconfig
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hippo_cli.commanding import command, group, json_option
from hippo_cli.output import emit, say
from hippo_core.app import Hippo
from hippo_core.errors import HippoError

if TYPE_CHECKING:
    from hippo_core.sources import AgentHooks, HookEvent

_INSTALLED: tuple[HookEvent, ...] = ("session-start", "prompt", "session-end")

_agent_option = click.option("--agent", help="Only this agent.  [default: every one found]")


@group("Set up")
def hooks() -> None:
    """Connect hippo to your agents' sessions."""


@hooks.command()
@_agent_option
@click.pass_obj
def install(app: Hippo, agent: str | None) -> None:
    """Add hippo's hooks to the agent's settings, after a backup."""
    known = _agents(app, agent)
    # An agent that was never run has no folder yet. Without any, prepare for the default one.
    present = {
        name: found for name, found in known.items() if agent or found.location.parent.exists()
    }
    for name, found in (present or _agents(app, app.plugins.select("sources", None).name)).items():
        commands = {event: [*own_command(), "hook", event, "--agent", name] for event in _INSTALLED}
        state = "installed" if found.install(commands) else "already installed"
        say(f"{name}: {state} in {found.location}")
    if not app.registered_roots:
        say("Hooks act only inside a workspace; run `hippo init` in your project.")


@hooks.command()
@_agent_option
@click.pass_obj
def uninstall(app: Hippo, agent: str | None) -> None:
    """Remove hippo's hooks and nothing else."""
    for name, found in _agents(app, agent).items():
        say(
            f"{name}: removed from {found.location}"
            if found.uninstall()
            else f"{name}: not installed"
        )


@hooks.command()
@_agent_option
@json_option
@click.pass_obj
def status(app: Hippo, agent: str | None, as_json: bool) -> None:
    """Say which hooks are installed."""
    for name, found in _agents(app, agent).items():
        events = list(found.installed())
        if as_json:
            emit(
                {
                    "agent": name,
                    "installed": bool(events),
                    "events": events,
                    "file": str(found.location),
                }
            )
        else:
            say(
                f"{name}: ",
                f"installed for {', '.join(events)} in {found.location}"
                if events
                else "not installed",
            )


def _agents(app: Hippo, only: str | None) -> dict[str, AgentHooks]:
    if only:
        if named := app.agent_hooks(only):
            return {only: named}
        raise HippoError(f"the source {only} has no hooks; see `hippo plugins`")
    found = {}
    for name in app.plugins.names("sources"):
        with app.as_warning():
            if offered := app.agent_hooks(name):
                found[name] = offered
    if not found:
        raise HippoError("no installed source has hooks; see `hippo plugins`")
    return found


def own_command() -> list[str]:
    """How to run this installation from anywhere, whatever is on the PATH there."""
    for program in (
        Path(os.path.abspath(sys.argv[0])),
        Path(sysconfig.get_path("scripts"), "hippo"),
    ):
        if program.stem == "hippo" and program.is_file():
            return [str(program)]
    return [sys.executable, "-P", "-m", "hippo_cli"]


@command("Hand over between sessions", context_settings={"ignore_unknown_options": True})
@click.argument("words", metavar="EVENT", nargs=-1)
@click.option("--agent", is_flag=False, flag_value="", help="The agent that calls.")
def hook(words: tuple[str, ...], agent: str | None) -> None:
    """Answer an agent's event; the installed hooks run this.

    EVENT is session-start, prompt, tool-failure or session-end. The agent's payload comes on
    standard input. It always exits 0, within five seconds.
    """
    from hippo_cli.hook_guard import run_hook

    run_hook([*words, *(["--agent", agent] if agent else [])])
