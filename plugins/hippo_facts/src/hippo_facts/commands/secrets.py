"""`hippo secrets keygen`, `trust`, `set` and `show`."""

import sys

import click

from hippo_cli.commanding import group, json_option, read_hidden
from hippo_cli.output import complain, emit, say
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_facts.elsewhere import reads_anywhere

_TOO_LONG = "that is too long for a secret; encrypt a file with `age` itself"


def _seals(app: Hippo) -> bool:
    from hippo_facts.vault import open_vault

    return bool(app.workspace and (vault := open_vault(app.workspace)) and vault.config.recipient)


@group("Remember", listed=_seals)
def secrets() -> None:
    """Keep values that only your own key opens."""


@secrets.command()
@click.option("--reuse", is_flag=True, help="Use the identity that this machine already has.")
@click.pass_obj
def keygen(app: Hippo, reuse: bool) -> None:
    """Make an age key pair, and put its public half in the vault's config.

    The private half goes to ~/.config/hippocampus/age-identity.txt, or to the file that
    HIPPO_AGE_IDENTITY_FILE names. An existing one is never overwritten.
    """
    from hippo_facts import initialising

    say("\n".join(initialising.keygen(app, app.require_workspace(), reuse=reuse)))


@secrets.command()
@click.pass_obj
def trust(app: Hippo) -> None:
    """Seal for the public key in the vault's config, after somebody else has changed it."""
    from hippo_facts.initialising import set_recipient
    from hippo_facts.vault import require_vault

    vault = require_vault(app.require_workspace(), app.warn)
    if not vault.config.recipient:
        raise HippoError("the vault has no key to trust; run `hippo secrets keygen`")
    say("\n".join(set_recipient(app, vault.workspace, vault.config.recipient)))


@secrets.command("set", context_settings={"allow_extra_args": True})
@click.argument("entity")
@click.argument("field")
@click.option("--type", default="item", show_default=True, help="The type, if ENTITY is new.")
@click.pass_obj
def set_(app: Hippo, entity: str, field: str, type: str) -> None:
    """Seal a value from a hidden prompt or standard input, and erase it from history.

    \b
    hippo secrets set router password
    """
    from hippo_facts.sealing import require_recipient
    from hippo_facts.setting import set_secret
    from hippo_facts.vault import open_vault
    from hippo_memory.remembering import reporter

    # click's own complaint would print the value.
    if click.get_current_context().args or "=" in field:
        raise click.UsageError("a value is never an argument; type it at the prompt, or pipe it in")
    vault = open_vault(app.require_workspace(), app.warn)
    if vault is None:
        raise HippoError("this workspace has no key to seal for; run `hippo secrets keygen`")
    require_recipient(app, vault)
    by = reporter(None, at_terminal=sys.stdin.isatty() and sys.stdout.isatty())
    say("\n".join(set_secret(app, vault, entity, field, read_hidden("Value", _TOO_LONG), by, type)))


@secrets.command()
@click.argument("entity")
@click.argument("field", required=False)
@click.option("--previous", is_flag=True, help="Also open replaced and disputed values.")
@json_option
@reads_anywhere
@click.pass_obj
def show(app: Hippo, entity: str, field: str | None, previous: bool, as_json: bool) -> None:
    """Decrypt an entity's secrets. With FIELD, print that value alone.

    \b
    hippo secrets show router password
    """
    from hippo_facts.revealing import reveal
    from hippo_facts.vault import require_vault

    vault = require_vault(app.require_workspace(), app.warn)
    failed = False
    for found in reveal(vault, entity, field, previous=previous):
        if found.problem:
            complain(found.problem)
            failed = True
        elif as_json:
            emit({key: value for key, value in found._asdict().items() if key != "problem"})
        elif previous:
            age = f"previous {found.previous}" if found.previous else "current"
            age = "offered" if found.offered else age
            label = ", ".join(filter(None, (age, found.by, found.at)))
            say(f"{found.field} ({label}): {found.value}")
        elif field and not sys.stdout.isatty():
            # A program that reads the value needs its exact bytes.
            sys.stdout.buffer.write(f"{found.value}\n".encode())
        else:
            say(found.value if field else f"{found.field}: {found.value}")
    if failed:
        raise click.exceptions.Exit(1)
