"""`hippo storage`."""

import click

from hippo_cli.commanding import group, json_option
from hippo_cli.output import emit, progress, say
from hippo_core.app import Hippo
from hippo_core.text import count


@group("Work as a team", listed=False)
def storage() -> None:
    """Move history between indexes."""


@storage.command()
@click.argument("source")
@click.argument("target")
@json_option
@click.pass_obj
def copy(app: Hippo, source: str, target: str, as_json: bool) -> None:
    """Copy the sessions that the index TARGET lacks from the index SOURCE.

    Turns keep their numbers, and SOURCE stays as it is. What was forgotten or scrubbed there is
    forgotten or scrubbed in TARGET too. A team's index gets only the projects that you opted in.
    Run it again at any time.

    \b
      hippo storage copy local postgres
    """
    from hippo_cli.copying import copy_history

    if source == target:
        raise click.UsageError("name two different indexes; `hippo plugins` lists them")
    with progress() as advance:
        report = copy_history(app, app.open_index(source), app.open_index(target), advance)
    if as_json:
        emit(report)
    else:
        say(f"Copied {count(report.turns, 'turn')} of {count(report.sessions, 'session')}.")
        if report.forgotten:
            say(f"Forgot {count(report.forgotten, 'session')} in {target} too.")
        if report.withheld:
            say(f"Left out {count(report.withheld, 'session')}: excluded, or not opted in.")
        if app.config.index != target:
            say(f"To use it, run `hippo config set index {target}`.")
    if report.failed:
        raise SystemExit(1)
