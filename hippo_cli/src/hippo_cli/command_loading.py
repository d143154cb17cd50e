"""Finds the installed commands, keeping each one's failure to itself."""

import click

from hippo_core.app import Hippo
from hippo_core.errors import HippoError, describe

_GROUP = "hippo.commands"


def command_names(app: Hippo) -> list[str]:
    return sorted({point.name for point in app.entry_points if point.group == _GROUP})


def load_command(app: Hippo, name: str) -> click.Command | None:
    offers = {p.target: p for p in app.entry_points if (p.group, p.name) == (_GROUP, name)}
    if not offers:
        return None
    owners = " and ".join(point.distribution for point in offers.values())
    if len(offers) > 1:
        raise HippoError(f"{owners} both offer the command {name}; uninstall one")
    try:
        loaded = next(iter(offers.values())).load()
        if not isinstance(loaded, click.Command):
            raise TypeError("it is not a click command")
    except (Exception, SystemExit) as error:
        raise HippoError(
            f"the command {name} cannot load ({describe(error)}); update or remove {owners}"
        ) from error
    return loaded


def broken_commands(app: Hippo) -> list[str]:
    """Why each command that cannot load does not."""
    reasons = []
    for name in command_names(app):
        try:
            load_command(app, name)
        except HippoError as error:
            reasons.append(str(error))
    return reasons
