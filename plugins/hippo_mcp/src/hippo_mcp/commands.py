"""`hippo mcp`."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

import click

from hippo_cli.commanding import group, json_option, own_command, workspace_option
from hippo_cli.output import complain, emit, for_each, say
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_mcp.clients import NAMES, known_clients
from hippo_mcp.installing import Registration, is_installed_in

# Set by a client's plugin, whose server would otherwise list each tool a second time.
_UNLESS_IN = "HIPPO_MCP_UNLESS_IN"

_client_option = click.option(
    "--client",
    "--agent",
    "names",
    type=click.Choice(NAMES),
    multiple=True,
    help="Only this client.  [default: every one found]",
)


@group(
    "Set up",
    listed=False,
    invoke_without_command=True,
    params=[workspace_option("-w", hidden=True)],
)
@click.pass_context
def mcp(context: click.Context) -> None:
    """Let agents search hippo and hand off, over MCP.

    Without a command, it runs the server.
    """
    if context.invoked_subcommand is None:
        context.invoke(serve)


@mcp.command()
@click.option(
    "--project",
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    help="Where the agent works.  [default: the current folder]",
)
@click.option(
    "--all-projects", is_flag=True, help="Search every project, for a client that works in none."
)
@click.pass_obj
def serve(app: Hippo, project: Path | None, all_projects: bool) -> None:
    """Run the server on standard input and output, until the input closes.

    \b
    hippo mcp serve --project ~/shop
    """
    from hippo_mcp import stdio
    from hippo_mcp.server import build_server, silent_server

    if app.workspace_option:
        app.workspace_option = app.workspace_option.expanduser().absolute()
    if project and project.expanduser().is_dir():
        os.chdir(project.expanduser())
    elif project:  # An editor with no folder open has none to name.
        app.warn(f"{project} is not a folder, so the project is {Path.cwd()}")
    if sys.stdin.isatty():
        complain(
            "waiting for an MCP client; Ctrl-D ends this, and `hippo mcp install` adds it to one"
        )
    if is_installed_in(app, os.environ.get(_UNLESS_IN)):
        stdio.serve(silent_server(app))
    else:
        stdio.serve(build_server(app, Path.cwd(), all_projects=all_projects))


@mcp.command()
@_client_option
@click.pass_obj
def install(app: Hippo, names: tuple[str, ...]) -> None:
    """Add the server to the client's settings, after a backup.

    \b
    hippo mcp install --client codex
    """

    def add(registration: Registration) -> None:
        state = "installed" if registration.install(own_command()) else "already installed"
        say(f"{registration.client.name}: {state} in {registration.client.file}")

    if not names and not any(client.found for client in known_clients()):
        raise HippoError(f"no MCP client was found; name one with --client: {', '.join(NAMES)}")
    _for_each(app, names, add)


@mcp.command()
@_client_option
@click.pass_obj
def uninstall(app: Hippo, names: tuple[str, ...]) -> None:
    """Remove the server's entry and nothing else.

    \b
    hippo mcp uninstall --client codex
    """

    def remove(registration: Registration) -> None:
        client = registration.client
        state = f"removed from {client.file}" if registration.uninstall() else "not installed"
        say(f"{client.name}: {state}")

    _for_each(app, names, remove)


@mcp.command()
@_client_option
@json_option
@click.pass_obj
def status(app: Hippo, names: tuple[str, ...], as_json: bool) -> None:
    """Say which clients have the server.

    \b
    hippo mcp status --client codex
    """

    def report(registration: Registration) -> None:
        name, file = registration.client.name, str(registration.client.file)
        command = registration.command()
        if as_json:
            emit({"client": name, "installed": bool(command), "command": command, "file": file})
        else:
            say(f"{name}: ", f"installed in {file}" if command else "not installed")

    _for_each(app, names, report)


def _for_each(app: Hippo, names: tuple[str, ...], act: Callable[[Registration], None]) -> None:
    chosen = [c for c in known_clients() if (c.name in names if names else c.found)]
    if not chosen:
        complain("no MCP client was found")
    for_each((Registration(app, client) for client in chosen), act)
