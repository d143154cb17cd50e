"""`hippo dream`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from hippo_cli.commanding import command, json_option
from hippo_cli.output import complain, emit, progress, say, show_diff, style
from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import BusyError
from hippo_core.text import count

if TYPE_CHECKING:
    from hippo_dream.report import Report, Result

_PENDING_SHOWN = 5


@command("Keep notes true")
@click.option("--pass", "only", metavar="NAME", help="Run only this pass.")
@click.option("--dry-run", is_flag=True, help="Propose and review, but write only the report.")
@click.option(
    "--offline",
    is_flag=True,
    help="Call no model: file handoff paragraphs under the notes they link.",
)
@click.option("--since", metavar="TIME", help="Start from a date, or a span such as 7d.")
@json_option
@click.pass_obj
def dream(
    app: Hippo, only: str | None, dry_run: bool, offline: bool, since: str | None, as_json: bool
) -> int:
    """Fold recent sessions into the notes, reviewing each change.

    It works from the last successful dream, or at first from a day ago. Exits 2 if it fails; the
    next run then takes up the same work.

    \b
    hippo dream --dry-run
    hippo dream --since 7d --pass verify
    """
    from hippo_dream.run import dream as run_dream

    if only and offline:
        raise click.UsageError("--offline runs no pass, so it cannot go with --pass")
    workspace, start = app.require_workspace(), clock.parse_since(since) if since else None
    if start and start > clock.now():
        raise click.UsageError(f"--since {since} is in the future; give a past date or a span")
    try:
        with progress() as watch:
            report = run_dream(
                app,
                workspace,
                only=only,
                offline=offline,
                dry_run=dry_run,
                since=start,
                watch=watch,
            )
    except BusyError:
        complain("another dream is running in this workspace; try again when it has finished")
        return 2
    if as_json:
        emit(_as_json(report))
    else:
        _print(report)
    for failure in report.failures:
        complain(f"dream failed: {failure}")
    return 2 if report.failures else 0


def _print(report: Report) -> None:
    for result in report.results:
        _print_result(report, result)
    span = f"{count(report.sessions, 'session')} since {clock.local_time(report.since)}"
    spent = f"{count(report.calls, 'model call')}, {count(report.tokens, 'token')}"
    say(f"{'Dry run' if report.dry_run else 'Dream'} over {span}: {report.tally}; {spent}.")
    if report.pending:
        if report.cap:
            say(f"Stopped at a cap: {report.cap}.")
        say("Pending; the same command carries on from here:")
        for line in report.pending[:_PENDING_SHOWN]:
            say(f"  {line}")
        if more := report.pending[_PENDING_SHOWN:]:
            say(f"  and {len(more):,} more")
    if not report.sessions and not report.failures:
        say("No session of this workspace is in that window; --since looks further back.")
    say(f"Report: {report.path}")


def _print_result(report: Report, result: Result) -> None:
    outcome, dry_run = result.outcome, report.dry_run
    heading = style(f"{report.word(outcome.status)} {result.note} ({result.pass_})", bold=True)
    if outcome.status not in ("applied", "held"):
        say(heading, f": {outcome.detail}\n")
        return
    say(heading)
    show_diff(outcome.diff)
    if not dry_run and outcome.status == "held":
        say(f"approve with `hippo review --approve {outcome.proposals[0]}`")
    elif not dry_run:
        say(f"receipt {outcome.receipts[0]}")
    say()


def _as_json(report: Report) -> dict[str, object]:
    results = [
        {"pass": r.pass_, "note": r.note, "status": r.outcome.status, "detail": r.outcome.detail}
        | {"proposals": r.outcome.proposals, "receipts": r.outcome.receipts}
        for r in report.results
    ]
    keys = (
        "status",
        "dry_run",
        "since",
        "until",
        "sessions",
        "calls",
        "tokens",
        "pending",
        "cap",
        "failures",
    )
    return {
        **{key: getattr(report, key) for key in keys},
        "results": results,
        "report": report.path,
    }
