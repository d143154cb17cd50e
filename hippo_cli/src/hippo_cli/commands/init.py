"""`hippo init`."""

import sys
from pathlib import Path

import click

from hippo_cli.commanding import command
from hippo_cli.output import say
from hippo_core.app import Hippo


@command("Set up", position=2)
@click.option("--notes-dir", metavar="FOLDER", help="The notes folder.  [default: notes]")
@click.option("--entry-note", metavar="FILE", help="The note that every session is handed.")
@click.option(
    "--global", "only_global", is_flag=True, help="Instead, create the store that projects share."
)
@click.option("--no-schedule", is_flag=True, help="Do not offer the schedule at a terminal.")
@click.pass_context
def init(
    context: click.Context,
    notes_dir: str | None,
    entry_note: str | None,
    only_global: bool,
    no_schedule: bool,
) -> None:
    """Make this folder a workspace, or adopt the one that is here.

    It lists the instruction files and docs that it finds in the setting documents.
    It ends with what hippo can tell of the project, and calls no model.
    Safe to repeat: it overwrites nothing, and refreshes the core pack's unedited files.

    \b
    hippo init --notes-dir docs/notes
    """
    from hippo_cli.initialising import init_global, init_workspace

    app: Hippo = context.obj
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
    say(f"\nThe workspace {root} {state}.")
    with app.as_warning():
        _introduce(context, app, root)


def _introduce(context: click.Context, app: Hippo, root: Path) -> None:
    from hippo_cli.commands.history import ingest
    from hippo_cli.first_look import show_first_look
    from hippo_cli.welcome import offer_ingest
    from hippo_core.remarks import Project

    app.maintains_workspaces = True  # What is found here is kept, for the dashboard among others.
    # The first ingest reads every project's history, so it waits for a yes, and for `exclude`.
    if app.index.sessions():
        context.invoke(ingest)
    else:
        offer_ingest(context, app)
    show_first_look(app, Project(app, root, app.open_workspace(root)))
