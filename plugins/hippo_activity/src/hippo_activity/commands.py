"""`hippo overview`, `fleet`, `incidents`, `xray`, `resume` and `card`."""

from pathlib import Path

import click

from hippo_activity import printing
from hippo_cli.commanding import command, json_option
from hippo_cli.output import complain, emit, say
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.files import write_atomic
from hippo_core.text import count


@command("Find past work", listed=False)
@json_option
@click.pass_obj
def overview(app: Hippo, as_json: bool) -> None:
    """Sum up the last active day, and what needs you.

    Bare `hippo` does the same."""
    from hippo_activity.overview import sum_up

    found = sum_up(app)
    if not as_json:
        printing.overview(found)
        return
    emit(
        {
            "date": found.date and found.date.isoformat(),
            **found.total._asdict(),
            "agents": {agent: totals._asdict() for agent, totals in found.agents.items()},
            "indexed": {"sessions": found.indexed_sessions, "turns": found.indexed_turns},
            "dreaming": found.dreaming,
            "attention": [remark.text for remark in found.attention],
            "next": [step.command for step in found.steps],
        }
    )


@command("Find past work", listed=False)
@json_option
@click.pass_obj
def fleet(app: Hippo, as_json: bool) -> None:
    """List today's sessions: live, waiting, at a limit or finished.

    It first indexes what is new.
    """
    from hippo_activity.fleet import todays_sessions

    found = todays_sessions(app)
    if as_json:
        for session in found:
            emit(session)
    elif found:
        printing.fleet(found)
    else:
        complain("no session today; `hippo sessions` lists earlier ones")


@command("Find past work", listed=False)
@click.option(
    "--days",
    type=click.IntRange(1, 3650),
    default=7,
    show_default=True,
    metavar="N",
    help="How many days to cover, today included.",
)
@json_option
@click.pass_obj
def incidents(app: Hippo, days: int, as_json: bool) -> None:
    """List corrections, repeated failures and other trouble.

    Other trouble is destructive commands, and sessions that collide on a file.

    \b
    hippo incidents --days 30
    """
    from hippo_activity.incident_report import print_report
    from hippo_activity.incidents import find_incidents

    found = find_incidents(app, days)
    if as_json:
        for incident in found:
            emit(incident)
    elif found:
        print_report(found)
    else:
        complain(f"no incident in the last {count(days, 'day')}; --days looks further back")


@command("Find past work", listed=False)
@click.argument("session")
@json_option
@click.pass_obj
def xray(app: Hippo, session: str, as_json: bool) -> None:
    """Show what a session was given, recalled, used and spent.

    The start of an id is enough.

    \b
    hippo xray 3f1c
    """
    from hippo_activity.catching_up import index_new_turns
    from hippo_activity.xray import examine

    index_new_turns(app)
    (emit if as_json else printing.xray)(examine(app, session))


@command("Hand over between sessions", position=2)
@click.argument("session")
@json_option
@click.pass_obj
def resume(app: Hippo, session: str, as_json: bool) -> None:
    """Print how to reopen a session, and a handoff for other agents.

    The start of an id is enough. Nothing is run.

    \b
    hippo resume 3f1c
    """
    from hippo_activity.catching_up import index_new_turns
    from hippo_activity.resuming import resumption

    index_new_turns(app)
    (emit if as_json else printing.resumption)(resumption(app, session))


@command("Find past work", listed=False)
@click.option("--week", is_flag=True, help="Cover the seven days up to the last active one.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default="hippo-card.png",
    show_default=True,
    metavar="FILE",
    help="The picture to write or replace.",
)
@json_option
@click.pass_obj
def card(app: Hippo, week: bool, out: Path, as_json: bool) -> None:
    """Draw the last active day as a picture that is safe to share.

    It holds numbers and dates, and never a name, title or path.

    \b
    hippo card --week --out week.png
    """
    from hippo_activity.card import card_for, png

    if out.suffix.lower() != ".png":
        raise HippoError(f"the card is a PNG and {out} is not named so; end --out in .png")
    drawn = card_for(app, week=week)
    write_atomic(out.expanduser(), png(drawn))
    if as_json:
        dates = {"first": drawn.first.isoformat(), "last": drawn.last.isoformat()}
        emit({"file": str(out), **dates, **drawn.total._asdict()})
    else:
        say(f"Wrote {out}.")
