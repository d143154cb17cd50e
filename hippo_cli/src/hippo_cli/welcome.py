"""Bare `hippo`: where things stand, and what to do next."""

import sys
from typing import cast

import click

from hippo_cli.attention import next_steps, remarks_on, say_attention, say_next
from hippo_cli.command_loading import load_command
from hippo_cli.output import say, table
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.remarks import Project
from hippo_core.text import count


def welcome(context: click.Context, as_json: bool) -> None:
    app = cast(Hippo, context.obj)
    overview = load_command(app, "overview")
    if overview and (as_json or app.index.sessions()):
        context.invoke(overview, as_json=as_json)
    elif as_json:
        raise HippoError("--json needs the overview; install hippo-activity")
    else:
        _introduce(context, app)


def _introduce(context: click.Context, app: Hippo) -> None:
    if sessions := app.index.sessions():
        turns = count(sum(session.turns for session in sessions), "turn")
        say(f"hippo holds {count(len(sessions), 'session')} with {turns}.")
    else:
        say("hippo is one memory for your coding agents. Nothing is indexed yet.")
        offer_ingest(context, app)
    project = Project.at_hand(app)
    if project and project.workspace:
        say(f"The workspace is {project.root}.")
    remarks = remarks_on(app, project, "overview")
    say_attention(remarks)
    say_next(next_steps(app, project, remarks)[0])


def offer_ingest(context: click.Context, app: Hippo) -> None:
    from hippo_cli.commands.history import ingest
    from hippo_core.history import discover

    if not (found := discover(app)):
        say(
            "No history is in the agents' usual folders; the setting transcript_roots names others."
        )
        return
    say("\nHistory on this machine:")
    sizes: dict[str, list[int]] = {}
    for item in found:
        sizes.setdefault(item.agent, []).append(item.transcript.size)
    table(
        (f"  {a}", count(len(s), "transcript"), f"{sum(s) / 1e6:,.1f} MB") for a, s in sizes.items()
    )
    question = "\nIndex it now? Secrets are redacted, and nothing leaves this machine."
    if sys.stdin.isatty() and sys.stdout.isatty() and click.confirm(question, default=True):
        context.invoke(ingest)
