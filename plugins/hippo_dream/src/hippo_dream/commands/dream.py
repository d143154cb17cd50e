"""`hippo dream`."""

import click

from hippo_cli.commanding import command, json_option
from hippo_cli.output import complain, progress
from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import BusyError


@command("Keep notes true", position=2)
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
    """Fold recent sessions into the notes, reviewing each change.

    Each session is read once, and the first dream starts a day back. Exits 2 if it fails; the
    next run then takes up the same work. With --estimate, --prompts prints what would go first.

    \b
    hippo dream --dry-run
    hippo dream --backlog --estimate
    hippo dream --since 7d --pass verify
    """
    from hippo_dream.calling import Rehearsal
    from hippo_dream.commands import telling
    from hippo_dream.run import dream as run_dream

    if offline and (only or estimate):
        raise click.UsageError(
            "--offline calls no model, so it cannot go with --pass or --estimate"
        )
    if since and backlog:
        raise click.UsageError("--backlog takes all history, so it cannot go with --since")
    workspace, start = app.require_workspace(), clock.parse_since(since) if since else None
    if start and start > clock.now():
        raise click.UsageError(f"--since {since} is in the future; give a past date or a span")
    if prompts:
        app.meter.on_send = telling.emit_prompt if as_json else telling.print_prompt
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
        telling.tell_estimate(app, report, rehearsal, as_json=as_json, backlog=backlog)
    else:
        telling.tell_report(app, report, as_json=as_json, backlog=backlog)
    for failure in report.failures:
        complain(f"dream failed: {failure}")
    return 2 if report.failures else 0
