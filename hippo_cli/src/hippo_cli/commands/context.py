"""`hippo context`."""

from pathlib import Path

import click

from hippo_cli.commanding import command, json_option
from hippo_cli.output import emit, say
from hippo_core.app import Hippo


@command("Hand over between sessions")
@click.option("--task", help="Add the notes and past sessions that clearly match this.")
@click.option("--auto", is_flag=True, help="Take the task from the branch and the changed files.")
@click.option("--session", metavar="ID", help="The session that asks.  [default: a new id]")
@click.option(
    "--budget",
    type=click.IntRange(min=1),
    metavar="TOKENS",
    help="In place of the setting context_tokens.",
)
@json_option
@click.pass_obj
def context(
    app: Hippo, task: str | None, auto: bool, session: str | None, budget: int | None, as_json: bool
) -> None:
    """Print what a new session should be handed."""
    from hippo_core.clock import new_id
    from hippo_core.context.matches import matching_parts
    from hippo_core.context.opening import opening_parts
    from hippo_core.context.parts import fit

    if task and auto:
        raise click.UsageError("give --task or --auto, not both")
    workspace, here, session = app.require_workspace(), Path.cwd(), session or new_id()
    if auto:
        task = " ".join(
            phrase for _, phrase in app.plugins.collect("hippo_current_work", folder=here)
        )
    budget = budget or workspace.settings.context_tokens
    matches = matching_parts(app, workspace, task, cwd=here, session=session) if task else []
    fitted = fit(opening_parts(app, workspace, session), matches, budget)
    if as_json:
        parts = [
            {"kind": part.kind, "ref": part.ref, "text": part.text.strip()} for part in fitted.parts
        ]
        sizes = {"tokens": fitted.tokens, "budget": budget, "omitted": fitted.omitted}
        emit({"session": session, "text": fitted.text, **sizes, "parts": parts})
    else:
        say(fitted.text)
