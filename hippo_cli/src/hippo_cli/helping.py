"""The lists of commands in `hippo --help` and `--help-all`."""

from collections.abc import Iterator
from typing import get_args

import click

from hippo_cli.command_loading import command_names, load_command
from hippo_cli.commanding import Listing, Section
from hippo_core.app import Hippo
from hippo_core.errors import HippoError


def write_commands(app: Hippo, formatter: click.HelpFormatter, *, every: bool) -> None:
    """Without `every`, only the everyday ones and those of the features in use."""
    app.maintains_workspaces = False  # Asking for help changes nothing.
    sections: dict[str, list[tuple[str, str]]] = {section: [] for section in get_args(Section)}
    for name, listing, summary in sorted(_commands(app), key=lambda row: row[1].position):
        if every or _is_listed(app, listing):
            sections.setdefault(listing.section, []).append((name.ljust(10), summary))
    for section, rows in sections.items():
        if rows:
            with formatter.section(section):
                formatter.write_dl(rows)


def _commands(app: Hippo) -> Iterator[tuple[str, Listing, str]]:
    for name in command_names(app):
        try:
            if found := load_command(app, name):
                yield name, getattr(found, "listing", Listing()), found.get_short_help_str(80)
        except HippoError:
            yield name, Listing(), "Broken; run it to see why."


def _is_listed(app: Hippo, listing: Listing) -> bool:
    try:
        return listing.listed(app) if callable(listing.listed) else listing.listed
    except (HippoError, OSError):
        return False  # Help must work where the settings are broken.
