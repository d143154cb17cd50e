"""`hippo sessions`."""

from collections.abc import Sequence
from pathlib import Path

import click

from hippo_cli.commanding import command, json_option
from hippo_cli.output import complain, emit, table
from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.storage import Session
from hippo_core.text import one_line


@command("Find past work", position=3)
@click.option("--project", "this_project", is_flag=True, help="Only this project's sessions.")
@click.option("--agent", metavar="NAME", help="Only this agent's sessions.")
@click.option(
    "--since", metavar="TIME", help="Only sessions active since a date, or a span such as 3d."
)
@click.option("--file", metavar="PATH", help="Only sessions that changed this file or folder.")
@click.option("--branch", metavar="NAME", help="Only sessions that were on this branch.")
@click.option(
    "--pr", metavar="NUMBER|URL", help="Only sessions that opened or worked on this pull request."
)
@click.option("--work", "with_work", is_flag=True, help="Show what each changed, and if it landed.")
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="At most this many.")
@json_option
@click.pass_obj
def sessions(
    app: Hippo,
    *,
    this_project: bool,
    agent: str | None,
    since: str | None,
    file: str | None,
    branch: str | None,
    pr: str | None,
    with_work: bool,
    limit: int | None,
    as_json: bool,
) -> None:
    """List the indexed sessions, newest first.

    With --json, each has its files, commits, pull requests and whether its work landed.

    \b
    hippo sessions --project --since 3d
    hippo sessions --file src/billing --work
    hippo sessions --pr 128 --json
    """
    asks_work = as_json or with_work or (file, branch, pr) != (None, None, None)
    project = None
    if this_project:
        from hippo_core.grouping import current_project

        project = current_project(app)
    elif asks_work:
        from hippo_core.grouping import notice_current_repository

        notice_current_repository(app)
    start = clock.parse_since(since) if since else None
    every = app.index.sessions()
    found = [
        session
        for session in every
        if project in (None, session.project)
        and agent in (None, session.agent)
        and (start is None or (session.ended and session.ended >= start))
    ]
    if asks_work:
        from hippo_cli.work_filter import WorkFilter
        from hippo_cli.work_view import WORK_HEADINGS, work_cells, work_json

        chosen = WorkFilter(app, file, branch, pr).choose(found, limit)
        if as_json:
            for session, work in chosen:
                emit(work_json(session, work))
            return
        headings, rows = WORK_HEADINGS, [_row(s, work_cells(work)) for s, work in chosen]
    else:
        headings, rows = (), [_row(session, ()) for session in found[:limit]]
    if rows:
        table([("ID", "AGENT", "PROJECT", "STARTED", "TURNS", *headings, "TASK"), *rows])
    else:
        complain(f"no sessions{' match' if every else ''}; `hippo ingest` indexes new ones")


def _row(s: Session, work: Sequence[object]) -> Sequence[object]:
    return (
        s.id,
        f"{s.agent} ({s.owner})" if s.owner else s.agent,
        Path(s.project or "-").name,
        clock.local_time(s.started) if s.started else "-",
        s.turns,
        *work,
        one_line(f"sub-agent of {s.parent}" if s.parent else s.title or s.task or "", 60),
    )
