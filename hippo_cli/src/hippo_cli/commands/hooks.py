"""`hippo hooks`, and `hippo hook` where it is reached through click."""

from __future__ import annotations

import shlex
from pathlib import PurePath
from typing import TYPE_CHECKING

import click

from hippo_cli.commanding import command, group, json_option, own_command
from hippo_cli.output import emit, for_each, say
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.hookspecs import hippo_tool_failed

if TYPE_CHECKING:
    from hippo_core.setup_steps import SetupStep, StepState
    from hippo_core.sources import AgentHooks, HookEvent

_agent_option = click.option(
    "--agent", metavar="NAME", help="Only this agent.  [default: every one found]"
)


@group("Set up", listed=False)
def hooks() -> None:
    """Connect hippo to your agents' sessions."""


@hooks.command()
@_agent_option
@click.pass_obj
def install(app: Hippo, agent: str | None) -> None:
    """Add hippo's hooks to the agent's settings, after a backup.

    \b
    hippo hooks install --agent codex
    """
    known = _agents(app, agent)
    # An agent that was never run has no folder yet. Without any, prepare for the default one.
    present = {name: found for name, found in known.items() if agent or _is_present(found)}
    chosen = present or _agents(app, app.providers.select("sources", None).name)

    def add(name: str) -> None:
        found = chosen[name]
        state = "installed" if found.install(_commands(app, name)) else "already installed"
        say(f"{name}: {state} in {found.location}")
        if found.advice:
            say(found.advice)

    for_each(chosen, add)
    if not app.registered_roots:
        say("Hooks act only inside a workspace; run `hippo init` in your project.")


@hooks.command()
@_agent_option
@click.pass_obj
def uninstall(app: Hippo, agent: str | None) -> None:
    """Remove hippo's hooks and nothing else.

    \b
    hippo hooks uninstall --agent codex
    """
    agents = _agents(app, agent)

    def remove(name: str) -> None:
        found = agents[name]
        state = f"removed from {found.location}" if found.uninstall() else "not installed"
        say(f"{name}: {state}")

    for_each(agents, remove)


@hooks.command()
@_agent_option
@json_option
@click.pass_obj
def status(app: Hippo, agent: str | None, as_json: bool) -> None:
    """Say which hooks are installed.

    \b
    hippo hooks status --agent codex
    """
    agents = _agents(app, agent)

    def report(name: str) -> None:
        found = agents[name]
        events, plugin = list(found.installed()), plugin_of(found)
        if as_json:
            emit(
                {
                    "agent": name,
                    "installed": bool(events),
                    "events": events,
                    "file": str(found.location),
                    **({"plugin": plugin} if plugin else {}),
                }
            )
        elif events:
            say(f"{name}: ", f"installed for {', '.join(events)} in {found.location}")
        else:
            say(f"{name}: ", f"run by the plugin {plugin}" if plugin else "not installed")

    for_each(agents, report)


def plugin_of(found: AgentHooks | None) -> str | None:
    """The agent's own plugin that runs hippo's hooks, if there is one."""
    name: str | None = getattr(found, "plugin", lambda: None)()
    return name


def _agents(app: Hippo, only: str | None) -> dict[str, AgentHooks]:
    if only:
        if named := app.agent_hooks(only):
            return {only: named}
        raise HippoError(f"the source {only} has no hooks; see `hippo plugins`")
    found = {}
    for name in app.providers.names("sources"):
        with app.as_warning():
            if offered := app.agent_hooks(name):
                found[name] = offered
    if not found:
        raise HippoError("no installed source has hooks; see `hippo plugins`")
    return found


def _is_present(found: AgentHooks) -> bool:
    return bool(getattr(found, "present", found.location.parent.exists()))


def _commands(app: Hippo, agent: str) -> dict[HookEvent, list[str]]:
    events: list[HookEvent] = ["session-start", "prompt", "session-end"]
    touch_events = getattr(app.agent_hooks(agent), "touch_events", ())
    events += touch_events[:1]
    # Some agents fire this one after every tool call, so it is there only if it has a use.
    if app.plugins.implement(hippo_tool_failed):
        events.append("tool-failure")
    return {event: [*own_command(), "hook", event, "--agent", agent] for event in events}


def is_incomplete(app: Hippo, agent: str, found: AgentHooks) -> bool:
    """Whether installing again would add to what is there, as after an upgrade."""
    lines = found.installed()
    # An agent may lack some of the events.
    events = _commands(app, agent).keys() & getattr(found, "events", lines).keys()
    return bool(events - lines.keys() or getattr(found, "outdated", False))


def is_unconnected(app: Hippo, agent: str) -> bool:
    """Whether `hippo setup` would give the agent hooks that it has from nowhere."""
    found = app.agent_hooks(agent)
    return bool(found and _is_present(found) and not (found.installed() or plugin_of(found)))


def hook_steps(app: Hippo, agent: str) -> list[SetupStep]:
    """For `hippo setup`: one step if the agent has hooks and has been run here."""
    from hippo_core.setup_steps import SetupStep

    found, wanted = app.agent_hooks(agent), _commands(app, agent)
    if found is None or not _is_present(found):
        return []

    def state() -> StepState:
        lines = found.installed()
        if not lines:
            return "absent"
        same = all(
            list(map(PurePath, shlex.split(line))) == list(map(PurePath, wanted.get(event, ())))
            for event, line in lines.items()
        )
        return "current" if same and not is_incomplete(app, agent, found) else "outdated"

    return [
        SetupStep(
            f"{agent} hooks",
            str(found.location),
            state,
            install=lambda: found.install(wanted),
            uninstall=found.uninstall,
            advice=found.advice,
        )
    ]


@command(
    "Hand over between sessions", listed=False, context_settings={"ignore_unknown_options": True}
)
@click.argument("words", metavar="EVENT", nargs=-1)
@click.option("--agent", metavar="NAME", is_flag=False, flag_value="", help="The agent that calls.")
def hook(words: tuple[str, ...], agent: str | None) -> None:
    """Answer an agent's event; the installed hooks run this.

    EVENT is session-start, prompt, file-touch, tool-failure or session-end. The agent's payload
    comes on standard input. It always exits 0, within five seconds.

    \b
    hippo hook session-start --agent codex < payload.json
    """
    from hippo_cli.hook_guard import run_hook

    run_hook([*words, *(["--agent", agent] if agent else [])])
