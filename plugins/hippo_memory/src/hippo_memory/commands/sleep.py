"""`hippo sleep`, `learn`, `conflicts` and `resolve`."""

from typing import Any

import click

from hippo_cli.commanding import command, json_option
from hippo_cli.output import emit, say
from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.text import count, one_line


@command("Remember", listed=False)
@click.option("--dry-run", is_flag=True, help="Say what would happen, and change nothing.")
@click.option("--no-learn", is_flag=True, help="Skip the last day's commits.")
@click.option("--limit", type=click.IntRange(1), metavar="N", help="File at most N episodes.")
@click.option("--offline", is_flag=True, help="Call no model: episodes in free text wait.")
@click.option("--unattended", is_flag=True, help="As --offline, unless curate_unattended is set.")
@json_option
@click.pass_obj
def sleep(app: Hippo, /, no_learn: bool, as_json: bool, **given: Any) -> None:
    """Merge and archive memories, find conflicts and file facts.

    It first learns from the last day's commits. It covers this workspace's memories and the
    global ones, calls no model for them, and deletes none. Where the workspace keeps facts, the
    curator then files the inbox's episodes; the exit status is 2 if some of them failed.

    \b
    hippo sleep --dry-run
    """
    from hippo_memory.hookspecs import SleepOptions
    from hippo_memory.places import workspace_here
    from hippo_memory.sleeping import sleep_results

    options, failed = SleepOptions(**given), False
    for result in sleep_results(app, workspace_here(app), options, learns=not no_learn):
        failed |= result.failed
        if as_json:
            emit({**result.as_json, "dry_run": options.dry_run})
        elif result.lines:
            say("Dry run. " if options.dry_run else "", "\n".join(result.lines))
    if failed:
        raise click.exceptions.Exit(2)


@command("Remember", listed=False)
@click.option("--git", is_flag=True, expose_value=False, help="From commits, the only source.")
@click.option(
    "--days",
    type=click.IntRange(1, 36_500),
    default=7,
    show_default=True,
    metavar="N",
    help="How far to look back.",
)
@json_option
@click.pass_obj
def learn(app: Hippo, days: int, as_json: bool) -> None:
    """Remember the causes and reasons that recent commits give.

    \b
    hippo learn --git --days 30
    """
    from hippo_memory import learning
    from hippo_memory.places import store_for, workspace_here

    workspace = workspace_here(app)
    if workspace is None:
        raise HippoError("there is no workspace here; run `hippo init` in your project")
    store = store_for(app, workspace)
    lessons = learning.unlearned(app, store, app.copy_at_hand(workspace.root), days)
    if lessons is None:
        raise HippoError(f"{workspace.root} is in no git repository; run this in one that is")
    learning.learn(store, lessons)
    for memory, _ in lessons:
        if as_json:
            created = clock.format_time(memory.created)
            emit(
                {"id": memory.id, "text": memory.text, "source": memory.source, "created": created}
            )
        else:
            say(
                f"{memory.id}  {memory.created.astimezone():%Y-%m-%d}  {one_line(memory.text, 100)}"
            )
    if not as_json:
        say(f"Learned {count(len(lessons), 'new lesson')} from {count(days, 'day')} of commits.")


@command("Remember", listed=False)
@json_option
@click.pass_obj
def conflicts(app: Hippo, as_json: bool) -> None:
    """List the unresolved contradictions that `sleep` found."""
    from hippo_memory.conflicts import Conflict, open_conflicts, open_disputes
    from hippo_memory.hookspecs import Disagreement
    from hippo_memory.places import stores_for, workspace_here

    here = workspace_here(app)
    found, disputes = open_conflicts(stores_for(app, here)), open_disputes(app, here)
    listed: list[Conflict | Disagreement] = [*found, *disputes]
    for each in listed:
        if as_json:
            emit(dict(each.as_json))
        else:
            say("\n".join(each.lines), "\n")
    if as_json:
        return
    if disputes:
        say("Rule on a fact with `hippo resolve DISPUTE --keep N`, or `--value VALUE`.")
    if found or not disputes:
        say("Settle one with `hippo resolve N --keep ID`." if found else "No open conflicts.")


@command("Remember", listed=False)
@click.argument("name", metavar="N|DISPUTE")
@click.option("--keep", metavar="ID", help="The memory, or the number of the claim, that is right.")
@click.option("--value", help="For a dispute: the right value, if no claim has it.")
@click.option("--forget", is_flag=True, help="Erase the other memory.")
@click.pass_obj
def resolve(app: Hippo, name: str, keep: str | None, value: str | None, forget: bool) -> None:
    """Settle a conflict for good, or rule on a disputed fact.

    The other memory's half-life is halved. A ruling on a fact becomes your canon.

    \b
    hippo resolve 1 --keep mem_7c2e
    """
    from hippo_memory import conflicts
    from hippo_memory.hookspecs import Ruling
    from hippo_memory.places import stores_for, workspace_here

    here = workspace_here(app)
    if name.isdecimal() and len(name) < 100:
        if keep is None or value is not None:
            raise click.UsageError("a conflict between memories takes --keep ID, and no --value")
        say(conflicts.resolve(app, stores_for(app, here), int(name), keep, forget=forget))
    elif forget or (keep is None) == (value is None):
        raise click.UsageError("a dispute takes either --keep or --value, and no --forget")
    else:
        say(conflicts.resolve_dispute(app, here, Ruling(name, keep, value)))
