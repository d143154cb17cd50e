"""`hippo pin`."""

import click

from hippo_cli.commanding import command
from hippo_cli.output import say
from hippo_core.app import Hippo


@command("Remember")
@click.argument("id")
@click.option("--off", is_flag=True, help="Let it fade again, starting now.")
@click.pass_obj
def pin(app: Hippo, id: str, off: bool) -> None:
    """Keep a memory from fading.

    An archived memory becomes active again.

    \b
    hippo pin mem_7c2e
    """
    from hippo_memory.pinning import set_pinned
    from hippo_memory.store import stores_for

    say(set_pinned(stores_for(app, app.workspace), id, pinned=not off))
