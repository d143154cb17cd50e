"""What `hippo dream` prints."""

from collections.abc import Iterator

from hippo_cli.output import emit, say, show_diff, style, table
from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.gate import Changes, grouped
from hippo_core.models import Request
from hippo_core.text import count, one_line
from hippo_dream.calling import Rehearsal
from hippo_dream.estimate import estimate
from hippo_dream.report import Report, Result

_PENDING_SHOWN = 5


def emit_prompt(request: Request) -> None:
    emit({"system": request.system, "prompt": request.prompt})


def print_prompt(request: Request) -> None:
    for heading, text in (("system", request.system), ("prompt", request.prompt)):
        say(style(f"==> {heading} <==", bold=True))
        say(text)


def tell_estimate(
    app: Hippo, report: Report, rehearsal: Rehearsal, *, as_json: bool, backlog: bool
) -> None:
    cost = estimate(app, report, rehearsal)
    if as_json:
        emit(cost)
        return
    config, roles = app.config, cost.payers
    calls = f"{cost.reading_calls:,} to read, {cost.pass_calls:,} for passes"
    caps = f"{config.max_model_calls:,} calls a run and {config.max_model_tokens:,} tokens a day"
    payers = {payer: [role for role in roles if roles[role] == payer] for payer in roles.values()}
    table(
        [
            ("sessions", f"{cost.sessions:,}"),
            ("calls", f"about {cost.calls:,}: {calls}, {cost.reviews:,} to review"),
            ("tokens", f"about {round(cost.tokens, -3):,}"),
            ("nights", f"{cost.nights:,}, at {caps}"),
            *(("who pays", f"{payer} ({', '.join(own)})") for payer, own in payers.items()),
        ]
    )
    say("No model was called. How many passes and reviews follow depends on what is found.")
    if report.backlog and not backlog:
        say(_backlog_line(report))


def tell_report(app: Hippo, report: Report, *, as_json: bool, backlog: bool) -> None:
    if as_json:
        emit(_as_json(report))
        return
    for result in report.results:
        if report.dry_run or result.outcome.status != "held":
            _print_result(report, result)
    share = f"{report.done:,} of " if report.cap and report.done is not None else ""
    span = f"{share}{count(report.sessions, 'session')} since {clock.local_time(report.since)}"
    spent = f"{count(report.calls, 'model call')}, {count(report.tokens, 'token')}"
    say(f"{'Dry run' if report.dry_run else 'Dream'} over {span}: {report.tally}; {spent}.")
    for line in (*_pending_lines(report), *_waiting_lines(report, backlog=backlog)):
        say(line)
    say(f"Report: {report.path}")
    if report.number("held") and not report.dry_run:
        _print_answers_wanted(app, report)


def _print_answers_wanted(app: Hippo, report: Report) -> None:
    """Without their diffs, which can run to a thousand lines and bury what was done."""
    held = {id for result in report.results for id in result.outcome.proposals}
    groups = grouped(Changes(app, app.require_workspace()).waiting())
    wanted = [group for group in groups if any(change.id in held for change in group)]
    say(f"\nWhat is held waits for you as {count(len(wanted), 'change')}; run `hippo review`.")
    for group in wanted:
        first, files = group[0].proposal, {change.proposal.note for change in group}
        where = count(len(files), "file") if len(files) > 1 else first.note
        say(f"  {first.id} {one_line(f'{where}: {first.reason or first.new}', 120)}")


def _pending_lines(report: Report) -> Iterator[str]:
    if report.cap:
        yield f"Stopped at a cap: {report.cap}."
    if report.pending:
        yield "Pending; the same command carries on from here:"
        yield from (f"  {line}" for line in report.pending[:_PENDING_SHOWN])
        if more := report.pending[_PENDING_SHOWN:]:
            yield f"  and {len(more):,} more"


def _waiting_lines(report: Report, *, backlog: bool) -> Iterator[str]:
    if report.homeless:
        yield (
            f"No note took {count(report.homeless, 'lesson')}, which only `hippo recall` finds. "
            "Set `catch_all_note` to a note, and run `hippo dream --pass consolidate --since TIME`."
        )
    if report.unlanded:
        work = f"The work of {count(report.unlanded, 'session')}"
        yield f"{work} has not landed; what they claim about the code waits until it does."
    if report.ahead:
        yield f"Turns of {count(report.ahead, 'session')} are dated after now, and wait until then."
    if backlog and not report.failures:
        yield f"Backlog: {count(report.backlog, 'session')} left."
    elif report.backlog:
        yield _backlog_line(report)
    elif not report.sessions and not report.failures:
        yield "No session of this workspace has anything new in that window."


def _backlog_line(report: Report) -> str:
    waiting = f"{count(report.backlog, 'earlier session')} waiting"
    return f"Backlog: {waiting}; `hippo dream --backlog --estimate` says what they would cost."


def _print_result(report: Report, result: Result) -> None:
    outcome, dry_run = result.outcome, report.dry_run
    heading = style(f"{report.word(outcome.status)} {result.note} ({result.pass_})", bold=True)
    if outcome.status not in ("applied", "held"):
        say(heading, f": {outcome.detail}\n")
        return
    say(heading)
    show_diff(outcome.diff)
    if not dry_run:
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
        "done",
        "homeless",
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
