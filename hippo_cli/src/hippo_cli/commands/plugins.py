"""`hippo plugins`."""

import click

from hippo_cli.command_loading import broken_commands
from hippo_cli.commanding import command, json_option
from hippo_cli.output import emit, say, style, table
from hippo_core.app import Hippo
from hippo_core.plugins import KIND_NAMES


@command("Set up", listed=False)
@json_option
@click.pass_obj
def plugins(app: Hippo, as_json: bool) -> None:
    """List the installed plugins and what each offers."""
    app.plugins.verify()
    offers = [
        (noun, offer) for kind, noun in KIND_NAMES.items() for offer in app.providers.offers(kind)
    ]
    for point in app.plugins.entry_points:
        own = [(noun, offer.item) for noun, offer in offers if offer.plugin == point.name]
        error = app.plugins.failures.get(point.name)
        hooks = app.plugins.hooks_of(point.name)
        if as_json:
            providers = [
                {"kind": noun, "name": p.name, "summary": p.summary, "settings": p.settings_schema}
                for noun, p in own
            ]
            found = {
                "name": point.name,
                "distribution": point.distribution,
                "version": point.version,
            }
            emit({**found, "error": error, "hooks": hooks, "providers": providers})
            continue
        say(style(point.name, bold=True), f" ({point.distribution} {point.version})")
        table((f"  {noun}", provider.name, provider.summary) for noun, provider in own)
        if others := [hook for hook in hooks if hook.removeprefix("hippo_") not in KIND_NAMES]:
            say(f"  implements {', '.join(others)}")
        if error:
            say(style(f"  failed: {error}", fg="red"))
    for trouble in (*app.providers.clashes(), *broken_commands(app)):
        app.warn(trouble)
