"""`hippo sessions`."""

from pathlib import Path

import click

from hippo_cli.commanding import command, json_option
from hippo_cli.output import complain, emit, table
from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.text import one_line


@command("Find past work")
@click.option("--project", "this_project", is_flag=True, help="Only this project's sessions.")
@click.option("--agent", metavar="NAME", help="Only this agent's sessions.")
@click.option(
    "--since", metavar="TIME", help="Only sessions active since a date, or a span such as 3d."
)
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="At most this many.")
@json_option
@click.pass_obj
def sessions(
    app: Hippo,
    this_project: bool,
    agent: str | None,
    since: str | None,
    limit: int | None,
    as_json: bool,
) -> None:
    """List the indexed sessions, newest first.

    \b
    hippo sessions --project --since 3d
    """
    project = app.project(Path.cwd()) if this_project else None
    start = clock.parse_since(since) if since else None
    found = [
        session
        for session in app.index.sessions()
        if project in (None, session.project)
        and agent in (None, session.agent)
        and (start is None or (session.ended and session.ended >= start))
    ][:limit]
    if as_json:
        for session in found:
            emit(session)
    elif found:
        rows = [
            (
                s.id,
                f"{s.agent} ({s.owner})" if s.owner else s.agent,
                Path(s.project or "-").name,
                clock.local_time(s.started) if s.started else "-",
                s.turns,
                one_line(f"sub-agent of {s.parent}" if s.parent else s.title or s.task or "", 60),
            )
            for s in found
        ]
        table([("ID", "AGENT", "PROJECT", "STARTED", "TURNS", "TASK"), *rows])
    else:
        complain("no sessions; `hippo ingest` indexes new ones")
