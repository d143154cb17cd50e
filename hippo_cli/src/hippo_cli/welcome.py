"""Bare `hippo`: where things stand, and what to do next."""

import sys
from typing import cast

import click

from hippo_cli.command_loading import command_names, load_command
from hippo_cli.output import say, table
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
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
        _offer_ingest(context, app)
    steps = [("hippo recall WORDS", "search everything that your agents did")]
    if not app.index.sessions():
        steps = [("hippo ingest", "index your history"), ("hippo demo", "try it on sample history")]
    root = None
    with app.as_warning():
        root = app.workspace_root
    if root:
        say(f"The workspace is {root}.")
        steps += [("hippo dream", "fold recent sessions into the notes")]
        steps += [("hippo review", "read what dreams changed"), ("hippo doctor", "check the setup")]
    else:
        steps.append(("hippo init", "keep notes for the project in this folder"))
    installed = command_names(app)
    steps = [(step, purpose) for step, purpose in steps if step.split()[1] in installed]
    say("\nNext:")
    table(
        (f"  {step}", purpose) for step, purpose in [*steps, ("hippo --help", "list every command")]
    )


def _offer_ingest(context: click.Context, app: Hippo) -> None:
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
