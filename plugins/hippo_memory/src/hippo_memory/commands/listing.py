"""`hippo status`, `hippo memories` and `hippo inspect`."""

import click

from hippo_cli.commanding import command, json_option
from hippo_cli.output import complain, emit, say, table
from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.text import one_line


@command("Remember", listed=False)
@json_option
@click.pass_obj
def status(app: Hippo, as_json: bool) -> None:
    """Count memories, those at risk, and conflicts."""
    from hippo_memory.describing import health, health_text
    from hippo_memory.places import stores_for

    for store in stores_for(app, app.workspace):
        if as_json:
            emit(health(store, clock.now()))
        else:
            say(health_text(store, clock.now()))


@command("Remember", listed=False)
@click.option("--all", "everything", is_flag=True, help="Also archived and merged ones.")
@click.option("--global", "only_global", is_flag=True, help="Only the global store's.")
@click.option("--tag", help="Only those with this tag.")
@click.option("--session", metavar="ID", help="Only those that this session made.")
@json_option
@click.pass_obj
def memories(
    app: Hippo,
    everything: bool,
    only_global: bool,
    tag: str | None,
    session: str | None,
    as_json: bool,
) -> None:
    """List memories, strongest first.

    \b
    hippo memories --tag python
    """
    from hippo_memory import describing
    from hippo_memory.places import stores_for

    now = clock.now()
    wanted = "WHERE (?1 = '' OR session = ?1) AND (?2 OR status = 'active') ORDER BY number"
    found = [
        (store, memory)
        for store in stores_for(app, None if only_global else app.workspace)
        for memory in store.select(wanted, session or "", everything)
        if not tag or tag.lower() in memory.tags
    ]
    found.sort(key=lambda pair: -pair[1].strength(now))
    if as_json:
        for store, memory in found:
            emit(describing.as_json(store, memory, now))
    elif found:
        table(
            (
                memory.id,
                "pinned" if memory.pinned else f"{memory.strength(now):.0%}",
                store.name,
                *([memory.status] if everything else []),
                one_line(f"{'(tool output) ' if memory.is_tool_output else ''}{memory.text}", 80),
            )
            for store, memory in found
        )
    else:
        complain("no memories; add one with `hippo remember TEXT`")


@command("Remember", listed=False)
@click.argument("id")
@json_option
@click.pass_obj
def inspect(app: Hippo, id: str, as_json: bool) -> None:
    """Show a memory, and why it has its strength.

    \b
    hippo inspect mem_7c2e
    """
    from hippo_memory import describing
    from hippo_memory.places import stores_for
    from hippo_memory.sharing import transfer_score
    from hippo_memory.store import locate

    store, memory = locate(stores_for(app, app.workspace), id)
    now, score = clock.now(), transfer_score(memory)
    if as_json:
        why = {"idle_days": memory.idle_days(now), "decay": memory.decay(now)}
        why |= {"reward": memory.reward, "practice": memory.practice}
        emit(describing.as_json(store, memory, now) | {"transfer_score": score, "why": why})
    else:
        say(memory.text, "\n")
        table([*describing.explanation(store, memory, now), ("transfer", f"{score:.2f}")])
