"""`hippo context`."""

from pathlib import Path

import click

from hippo_cli.commanding import command, json_option
from hippo_cli.output import emit, say
from hippo_core.app import Hippo
from hippo_core.recallable import Framing
from hippo_recall.commands.options import framing_option


@command("Hand over between sessions", position=1)
@click.option("--task", help="Add the notes, memories and past sessions that clearly match this.")
@click.option("--auto", is_flag=True, help="Take the task from the branch and the changed files.")
@click.option("--session", metavar="ID", help="The session that asks.  [default: a new id]")
@click.option(
    "--budget",
    type=click.IntRange(min=1),
    metavar="TOKENS",
    help="In place of the setting context_tokens.",
)
@framing_option
@json_option
@click.pass_obj
def context(
    app: Hippo,
    task: str | None,
    auto: bool,
    session: str | None,
    budget: int | None,
    framing: Framing,
    as_json: bool,
) -> None:
    """Print what a new session should be handed.

    \b
    hippo context --task "retry the charge on a timeout"
    """
    from hippo_core.clock import new_id
    from hippo_core.hookspecs import hippo_current_work
    from hippo_recall.context.fitting import fit
    from hippo_recall.context.matches import foremost_parts, matching_parts
    from hippo_recall.context.opening import start_parts
    from hippo_recall.context.situation import Situation
    from hippo_recall.settings import ContextSettings
    from hippo_recall.trail.updating import begin_trail

    if task and auto:
        raise click.UsageError("give --task or --auto, not both")
    workspace, here, session = app.require_workspace(), Path.cwd(), session or new_id()
    if auto:
        task = " ".join(app.plugins.call(hippo_current_work, here))
    budget = budget or ContextSettings.of(workspace).context_tokens
    situation = Situation(app, workspace, here, session, framing=framing)
    begin_trail(app, situation.project)
    start, matches = start_parts(situation), matching_parts(situation, task or "")
    if (auto or not task) and not any(part.item for part in matches):
        matches += foremost_parts(situation)
    fitted = fit(situation.given.without_repeats([*start, *matches]), budget)
    if as_json:
        matched = {(part.kind, part.ref) for part in matches}
        parts = [
            {
                "kind": p.kind,
                "ref": p.ref,
                "text": p.text.strip(),
                "match": (p.kind, p.ref) in matched,
            }
            for p in fitted.parts
        ]
        sizes = {"tokens": fitted.tokens, "budget": budget, "omitted": fitted.omitted}
        emit({"session": session, "text": fitted.text, **sizes, "parts": parts})
    else:
        say(fitted.text)
    fitted.record(app, session, "context")
    fitted.delivered(situation.offered)
