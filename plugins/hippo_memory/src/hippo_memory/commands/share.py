"""`hippo share` and `hippo peers`."""

import click

from hippo_cli.commanding import command, json_option
from hippo_cli.output import complain, emit, say
from hippo_core.app import Hippo


@command("Remember", listed=False)
@click.argument("id", required=False)
@click.option("--force", is_flag=True, help="Share it despite a low transfer score.")
@click.option("--auto", is_flag=True, help="Share all with a transfer score of 0.6 or more.")
@click.pass_obj
def share(app: Hippo, id: str | None, force: bool, auto: bool) -> None:
    """Copy a memory to the global store, for all projects.

    One that held a secret, or that is a tool's output, is never shared.

    \b
    hippo share mem_7c2e
    hippo share --auto
    """
    from hippo_memory import sharing

    if auto == (id is not None) or (auto and force):
        raise click.UsageError("give a memory's ID, or --auto alone")
    workspace = app.require_workspace()
    if id is None:
        say(sharing.share_portable(app, workspace))
    else:
        say(sharing.share_one(app, workspace, id, force=force))


@command("Remember", listed=False)
@json_option
@click.pass_obj
def peers(app: Hippo, as_json: bool) -> None:
    """List the projects that have shared memories."""
    from hippo_memory import sharing

    found = sharing.peers(app)
    for peer in found:
        if as_json:
            emit(peer._asdict())
        else:
            say(peer)
    if not found and not as_json:
        complain("no project has shared a memory; see `hippo share --help`")
