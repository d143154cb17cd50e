"""`hippo remember`, `outcome` and `pin`."""

import sys

import click

from hippo_cli.commanding import command
from hippo_cli.output import complain, say
from hippo_core.app import Hippo


@command("Remember", position=1)
@click.argument("text", nargs=-1)
@click.option("--error", is_flag=True, help="It is about a failure, and lasts twice as long.")
@click.option("--pin", is_flag=True, help="It never fades.")
@click.option("--tag", "tags", multiple=True, metavar="TAG", help="Repeat it, or use commas.")
@click.option("--observed", is_flag=True, help="It was seen, but not verified.")
@click.option("--inferred", is_flag=True, help="It is a conclusion, not something seen.")
@click.option("--global", "everywhere", is_flag=True, help="Keep it for all projects.")
@click.option("-a", "--agent", metavar="NAME", help="The agent that reports it.")
@click.option("--session", metavar="ID", help="The session that it comes from.")
@click.option(
    "-k", "--kind", metavar="KIND", help="fact, observation, decision, task, beat or question."
)
@click.option("--secret", is_flag=True, help="It holds a secret, for `hippo sleep` to seal.")
@click.option("--about", multiple=True, metavar="ENTITY", help="What it concerns. Repeatable.")
@click.option(
    "--fact", "facts", multiple=True, metavar="FIELD=VALUE", help="Needs no model. Repeatable."
)
@click.option("--type", metavar="TYPE", help="The entity's type, if it is new.")
@click.pass_obj
def remember(
    app: Hippo,
    text: tuple[str, ...],
    error: bool,
    pin: bool,
    tags: tuple[str, ...],
    observed: bool,
    inferred: bool,
    everywhere: bool,
    agent: str | None,
    session: str | None,
    kind: str | None,
    secret: bool,
    about: tuple[str, ...],
    facts: tuple[str, ...],
    type: str | None,
) -> None:
    """Keep a lesson, which fades unless it is used.

    Outside any workspace it goes to the global store. Put -- before text that starts with a dash.
    In a workspace that keeps facts it also waits in the inbox, for `hippo sleep` to file.

    \b
    hippo remember "The cache key omits the locale" --error --tag python
    hippo remember --about Flat --type location --fact rent=900
    """
    from hippo_memory.hookspecs import Report
    from hippo_memory.places import workspace_here
    from hippo_memory.remembering import keep_report, reporter, split_tags

    if not text and not facts:
        raise click.UsageError("give TEXT, or --about ENTITY with --fact FIELD=VALUE")
    if not all("=" in fact for fact in facts):
        raise click.UsageError("write each fact as --fact FIELD=VALUE")
    if observed and inferred:
        raise click.UsageError("give --observed or --inferred, not both")
    workspace = None if everywhere else workspace_here(app)
    at_terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    by = reporter(agent, at_terminal=at_terminal)
    stated = [(fact.partition("=")[0].strip(), fact.partition("=")[2].strip()) for fact in facts]
    answer, memory = keep_report(
        app,
        workspace,
        Report(" ".join(text), by, kind or "fact", about, stated, type, secret=secret),
        tags=split_tags(",".join(tags), error=error),
        pinned=pin,
        confidence="observed" if observed else "inferred" if inferred else "verified",
        session=session,
    )
    say(answer)
    if workspace is None and not everywhere:
        complain("there is no workspace here, so it is in the global store")
    if memory and memory.held_a_secret:
        complain("part of it was redacted, so it will never be shared")


@command("Remember", listed=False)
@click.option("--good", is_flag=True, help="They helped, and will last longer.")
@click.option("--bad", is_flag=True, help="They misled, and will fade sooner.")
@click.option("--id", metavar="ID", help="Only this memory.")
@click.option("--session", metavar="ID", help="The session that recalled or was given them.")
@click.pass_obj
def outcome(app: Hippo, good: bool, bad: bool, id: str | None, session: str | None) -> None:
    """Say whether the memories last recalled helped.

    \b
    hippo outcome --good
    """
    from hippo_memory import feedback
    from hippo_memory.places import stores_for

    if good == bad:
        raise click.UsageError("give either --good or --bad")
    asker = feedback.asker(session, app.workspace)
    say(feedback.report_outcome(stores_for(app, app.workspace), asker, good=good, id=id))


@command("Remember", listed=False)
@click.argument("id")
@click.option("--off", is_flag=True, help="Let it fade again, starting now.")
@click.pass_obj
def pin(app: Hippo, id: str, off: bool) -> None:
    """Keep a memory from fading.

    An archived memory becomes active again.

    \b
    hippo pin mem_7c2e
    """
    from hippo_memory.feedback import set_pinned
    from hippo_memory.places import stores_for

    say(set_pinned(stores_for(app, app.workspace), id, pinned=not off))
