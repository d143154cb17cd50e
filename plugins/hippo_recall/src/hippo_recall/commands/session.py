"""`hippo session` and `hippo log`."""

from pathlib import Path
from typing import BinaryIO

import click

from hippo_cli.commanding import command, group
from hippo_cli.output import say
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.text import count

_session_option = click.option(
    "--session", "id", metavar="ID", required=True, help="The session's id."
)


@group("Hand over between sessions", listed=False)
def session() -> None:
    """Declare a session's start, or its end with a handoff."""


@session.command()
@_session_option
@click.option("--agent", metavar="NAME", help="The agent that runs it.")
@click.option("--task", help="What it sets out to do.")
@click.pass_obj
def start(app: Hippo, id: str, agent: str | None, task: str | None) -> None:
    """Record that a session works in this workspace.

    \b
    hippo session start --session 7f3a --task "Retry refunds"
    """
    from hippo_recall.sessions.declaring import start_session

    start_session(app, app.require_workspace(), id, agent=agent, task=task)
    say(f"Started session {id}.")


@session.command()
@_session_option
@click.option(
    "--note",
    "notes",
    metavar="PATH",
    multiple=True,
    help="A note that it touched; repeat for more.",
)
@click.option(
    "--handoff", type=click.File("rb"), metavar="FILE|-", help="What the next session should know."
)
@click.option("--no-change", metavar="REASON", help="Why it has nothing for the notes.")
@click.pass_obj
def end(
    app: Hippo, id: str, notes: tuple[str, ...], handoff: BinaryIO | None, no_change: str | None
) -> None:
    """Record what a session did. It needs no earlier start.

    The next dream works on the notes given with --note and those that the handoff links.

    \b
      echo "Refunds now retry five times; see [[Payments]]." |
        hippo session end --session 7f3a --handoff -
    """
    from hippo_core.sessions import MAX_HANDOFF_CHARACTERS
    from hippo_recall.sessions.declaring import end_session

    workspace = app.require_workspace()
    try:
        text = handoff.read(4 * MAX_HANDOFF_CHARACTERS + 4).decode("utf-8-sig") if handoff else None
    except UnicodeDecodeError:
        raise HippoError(
            "the handoff is not UTF-8 text, or is far too long; save it as UTF-8"
        ) from None
    record = end_session(
        app, workspace, id, Path.cwd(), notes=notes, handoff=text, no_change=no_change
    )
    pointed_at = ", ".join(dict.fromkeys((*record.notes_touched, *record.notes_cited)))
    say(f"Ended session {record.id}.", f" It points at {pointed_at}." if pointed_at else "")


@command("Hand over between sessions", listed=False)
@click.pass_obj
def log(app: Hippo) -> None:
    """Write a page that lists your sessions and their handoffs."""
    from hippo_recall.catching_up import update_records_of
    from hippo_recall.sessions.log import write_log

    workspace = app.require_workspace()
    update_records_of(app, workspace)
    say(f"Wrote {count(write_log(app, workspace), 'session')} to {workspace.settings.log_path}.")
