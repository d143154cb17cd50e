"""`hippo init`."""

import sys
from pathlib import Path

import click

from hippo_cli.commanding import command
from hippo_cli.output import say, table
from hippo_core.app import Hippo
from hippo_core.hookspecs import hippo_next_steps


@command("Set up", position=2)
@click.option("--notes-dir", metavar="FOLDER", help="The notes folder.  [default: notes]")
@click.option("--entry-note", metavar="FILE", help="The note that every session is handed.")
@click.option(
    "--global", "only_global", is_flag=True, help="Instead, create the store that projects share."
)
@click.option("--no-schedule", is_flag=True, help="Do not offer the schedule at a terminal.")
@click.pass_obj
def init(
    app: Hippo, notes_dir: str | None, entry_note: str | None, only_global: bool, no_schedule: bool
) -> None:
    """Make this folder a workspace, or adopt the one that is here.

    It lists the instruction files and docs that it finds in the setting documents.
    Safe to repeat: it overwrites nothing, and refreshes the core pack's unedited files.

    \b
    hippo init --notes-dir docs/notes
    """
    from hippo_cli.initialising import init_global, init_workspace

    if only_global:
        if notes_dir or entry_note:
            raise click.UsageError("--global makes no workspace, so it takes no other option")
        say("\n".join(init_global(app)) or "nothing to change")
        app.plugins.warn_of_failures()
        return
    root = Path(app.workspace_option or ".").expanduser().resolve()
    changes = init_workspace(app, root, notes_dir=notes_dir, entry_note=entry_note)
    for change in changes or ([] if app.plugins.failures else ["nothing to change"]):
        say(change)
    app.plugins.warn_of_failures()
    if app.chosen_workspace and Path(app.chosen_workspace).expanduser().resolve() != root:
        app.warn(f"HIPPO_WORKSPACE makes commands use {app.chosen_workspace}; unset it")
    if not no_schedule and sys.stdin.isatty() and sys.stdout.isatty():
        from hippo_cli.commands.setup import offer_schedule

        offer_schedule(app)
    state = "lacks what the failed plugins add" if app.plugins.failures else "is ready"
    say(f"\nThe workspace {root} {state}. Next:")
    steps = [
        ("hippo setup", "connect your agents, if you have not yet"),
        *app.plugins.call(hippo_next_steps, app.open_workspace(root)),
    ]
    table((f"  {step}", purpose) for step, purpose in steps)
