"""`hippo facts init`, `get` and `ask-canon`."""

import click

from hippo_cli.commanding import command, group, json_option
from hippo_cli.output import emit, say
from hippo_core.app import Hippo
from hippo_facts.elsewhere import reads_anywhere
from hippo_facts.plugin import keeps_facts


@group("Remember", listed=keeps_facts)
def facts() -> None:
    """Keep facts about people, places and things."""


@facts.command()
@click.pass_obj
def init(app: Hippo) -> None:
    """Make this workspace's notes a vault of facts. It overwrites nothing."""
    from hippo_facts.initialising import init_vault

    say("\n".join(init_vault(app.require_workspace())) or "The vault is already set up.")


@command("Remember", listed=False)
@click.argument("entity", nargs=-1, required=True)
@json_option
@reads_anywhere
@click.pass_obj
def get(app: Hippo, entity: tuple[str, ...], as_json: bool) -> None:
    """Show an entity's facts, with who reported each. A secret shows as a lock.

    ENTITY is a slug, id, title or alias.

    \b
    hippo get flat
    """
    from hippo_facts.describing import entity_json, entity_lines, look_up
    from hippo_facts.vault import require_vault

    vault = require_vault(app.require_workspace(), app.warn)
    found = entity_json(vault, look_up(vault, " ".join(entity)))
    if as_json:
        emit(found)
    else:
        say("\n".join(entity_lines(found)))


@command("Remember", listed=False, name="ask-canon")
@click.argument("question", nargs=-1, required=True)
@json_option
@reads_anywhere
@click.pass_obj
def ask_canon(app: Hippo, question: tuple[str, ...], as_json: bool) -> None:
    """List the recorded facts that bear on a question. It calls no model.

    \b
    hippo ask-canon what is the rent
    """
    from hippo_facts import asking
    from hippo_facts.vault import require_vault

    vault = require_vault(app.require_workspace(), app.warn)
    answer = asking.ask_canon(app, vault, " ".join(question))
    if as_json:
        emit(answer)
    else:
        say("\n".join(asking.answer_lines(answer)))
