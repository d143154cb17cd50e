"""`hippo serve` and `hippo keys`."""

import sys

import click

from hippo_cli.commanding import command, group, json_option
from hippo_cli.output import emit, say, table
from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_web.hookspecs import Scope


def _has_keys(app: Hippo) -> bool:
    from hippo_web.serving.keys import Keyring

    return bool(Keyring(app).held())


@command("Work as a team", listed=_has_keys)
@click.option(
    "-p",
    "--port",
    type=click.IntRange(0, 65535),
    default=4747,
    show_default=True,
    metavar="PORT",
    help="The port to listen on; 0 takes a free one.",
)
@click.option(
    "--host", default="127.0.0.1", show_default=True, metavar="ADDRESS", help="Where to listen."
)
@click.option("--url", metavar="URL", help="The address of your TLS proxy, which clients use.")
@click.pass_obj
def serve(app: Hippo, port: int, host: str, url: str | None) -> None:
    """Offer the dashboard and MCP tools to holders of keys.

    \b
    hippo serve --url https://hippo.example.com
    """
    from hippo_web.listening import listen, run
    from hippo_web.serving.addresses import LOOPBACK, is_exposed, origin, public_origin
    from hippo_web.serving.keys import Keyring
    from hippo_web.serving.server import application, has_mcp

    root, public = app.require_workspace().root, url and public_origin(url)
    if not public and host not in LOOPBACK:
        raise HippoError("beyond loopback, hippo must know its address; give your proxy's as --url")
    if public and is_exposed(public):
        app.warn(f"keys and history reach {public} unencrypted; put a TLS proxy in front")
    if not Keyring(app).held():
        app.warn("nobody can get in yet; run `hippo keys add NAME --scope read`")
    listener = listen(host, port)
    port = listener.getsockname()[1]
    origins = [public] if public else [origin("http", name, port) for name in (host, *LOOPBACK)]
    guarded = application(app, origins, port)
    say(f"Serving {root} on {origin('http', host, port)} until you press Ctrl-C.")
    say(f"Dashboard: {origins[0]}/")
    say(f"MCP: {origins[0]}/mcp" if has_mcp() else "MCP: install hippo-mcp to offer it")
    sys.stdout.flush()
    run(guarded, listener)


@group("Work as a team", listed=False)
def keys() -> None:
    """Say who may use `hippo serve` for this workspace."""


@keys.command()
@click.argument("name")
@click.option(
    "--scope",
    type=click.Choice(["read", "remember", "curate"]),
    required=True,
    help="Each can read. `remember` also reports; `curate` also files the inbox, secrets included.",
)
@click.pass_obj
def add(app: Hippo, name: str, scope: Scope) -> None:
    """Make a key and print it, once. What its holder reports carries NAME.

    \b
    hippo keys add ci-codex --scope remember
    """
    from hippo_web.serving.keys import Keyring

    say(Keyring(app).add(name, scope))
    click.echo(f"That is {name}'s {scope} key. Copy it now: hippo keeps only its hash.", err=True)


@keys.command("list")
@json_option
@click.pass_obj
def list_(app: Hippo, as_json: bool) -> None:
    """List the keys' names and scopes."""
    from hippo_web.serving.keys import Keyring

    found = Keyring(app).held()
    if as_json:
        for key in found:
            emit({"name": key.name, "scope": key.scope, "created": key.created})
    elif found:
        table((k.name, k.scope, clock.local_time(clock.parse_time(k.created))) for k in found)
    else:
        say("No keys. `hippo keys add NAME --scope read` makes one.")


@keys.command()
@click.argument("name")
@click.pass_obj
def revoke(app: Hippo, name: str) -> None:
    """End a key at once, also for browsers that signed in with it.

    \b
    hippo keys revoke ci-codex
    """
    from hippo_web.serving.keys import Keyring

    Keyring(app).revoke(name)
    say(f"Revoked {name}'s key.")
