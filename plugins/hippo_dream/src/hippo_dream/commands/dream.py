"""`hippo dream`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from hippo_cli.commanding import command, json_option
from hippo_cli.output import complain, emit, progress, say, show_diff, style, table
from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import BusyError
from hippo_core.text import count

if TYPE_CHECKING:
    from hippo_core.models import Request
    from hippo_dream.calling import Rehearsal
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
@click.option("--backlog", is_flag=True, help="Work through all history, newest first.")
@click.option("--estimate", is_flag=True, help="Call no model: say what the run would cost.")
@click.option("--prompts", is_flag=True, help="Print each prompt exactly as it is sent.")
@json_option
@click.pass_obj
def dream(
    app: Hippo,
    only: str | None,
    dry_run: bool,
    offline: bool,
    since: str | None,
    backlog: bool,
    estimate: bool,
    prompts: bool,
    as_json: bool,
) -> int:
    """Read each new session once, and fold what it taught into the notes, reviewing each change.

    The first dream starts a day back. Exits 2 if it fails; the next run then takes up the same
    work. With --estimate, --prompts prints those that would be sent first.

    \b
    hippo dream --dry-run
    hippo dream --backlog --estimate
    hippo dream --since 7d --pass verify
    """
    from hippo_dream.calling import Rehearsal
    from hippo_dream.run import dream as run_dream

    if offline and (only or estimate):
        raise click.UsageError("--offline calls no model, so it cannot go with --pass or --estimate")
    if since and backlog:
        raise click.UsageError("--backlog takes all history, so it cannot go with --since")
    workspace, start = app.require_workspace(), clock.parse_since(since) if since else None
    if start and start > clock.now():
        raise click.UsageError(f"--since {since} is in the future; give a past date or a span")
    if prompts:
        app.meter.on_send = _emit_prompt if as_json else _print_prompt
    rehearsal = Rehearsal(app) if estimate else None
    try:
        with progress() as watch:
            report = run_dream(
                app,
                workspace,
                only=only,
                offline=offline,
                dry_run=dry_run,
                since=start,
                backlog=backlog,
                rehearsal=rehearsal,
                watch=(lambda *_: None) if prompts else watch,
            )
    except BusyError:
        complain("another dream is running in this workspace; try again when it has finished")
        return 2
    if rehearsal:
        _tell_estimate(app, report, rehearsal, as_json=as_json, backlog=backlog)
    elif as_json:
        emit(_as_json(report))
    else:
        _print(report, backlog=backlog)
    for failure in report.failures:
        complain(f"dream failed: {failure}")
    return 2 if report.failures else 0


def _emit_prompt(request: Request) -> None:
    emit({"system": request.system, "prompt": request.prompt})


def _print_prompt(request: Request) -> None:
    for heading, text in (("system", request.system), ("prompt", request.prompt)):
        say(style(f"==> {heading} <==", bold=True))
        say(text)


def _tell_estimate(
    app: Hippo, report: Report, rehearsal: Rehearsal, *, as_json: bool, backlog: bool
) -> None:
    from hippo_dream.estimate import estimate

    cost = estimate(app, report, rehearsal)
    if as_json:
        emit(cost)
        return
    config, roles = app.config, cost.payers
    calls = f"{cost.reading_calls:,} to read, about {cost.pass_calls:,} for passes and {cost.reviews:,} reviews"
    caps = f"{config.max_model_calls:,} calls a run and {config.max_model_tokens:,} tokens a day"
    payers = {payer: [role for role in roles if roles[role] == payer] for payer in roles.values()}
    table(
        [
            ("sessions", f"{cost.sessions:,}"),
            ("calls", f"about {cost.calls:,}: {calls}" if cost.calls else "0"),
            ("tokens", f"about {round(cost.tokens, -3):,}" if cost.calls else "0"),
            ("nights", f"{cost.nights:,}, at {caps}"),
            *(("who pays", f"for {', '.join(own)}: {payer}") for payer, own in payers.items()),
        ]
    )
    say("No model was called. How many passes and reviews follow depends on what is found.")
    if not backlog:
        _print_backlog(report)


def _print(report: Report, *, backlog: bool) -> None:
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
    if report.unlanded:
        say(f"What {count(report.unlanded, 'session')} found about the code waits until the work lands.")
    if report.ahead:
        say(f"Turns of {count(report.ahead, 'session')} are dated after now, and wait until then.")
    if backlog and not report.failures:
        left = f"{count(report.backlog, 'session')} left" if report.backlog else "done"
        say(f"Backlog: {left}.")
    elif report.backlog:
        _print_backlog(report)
    elif not report.sessions and not report.failures:
        say("No session of this workspace has anything new in that window.")
    say(f"Report: {report.path}")


def _print_backlog(report: Report) -> None:
    if report.backlog:
        waits = f"{count(report.backlog, 'earlier session')} of history not yet read"
        say(f"Backlog: {waits}. `hippo dream --backlog --estimate` says what that would cost.")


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
        "backlog",
        "unlanded",
        "cap",
        "failures",
    )
    return {
        **{key: getattr(report, key) for key in keys},
        "results": results,
        "report": report.path,
    }
