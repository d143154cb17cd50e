"""`hippo add`."""

from pathlib import Path

import click

from hippo_cli.commanding import command
from hippo_core.app import Hippo


@command("Keep notes true", listed=False)
@click.argument("given", metavar="SOURCE")
@click.option(
    "--registry",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="INDEX",
    help="Look a bare name up in this index.",
)
@click.option("--dry-run", is_flag=True, help="Stop after the summary; call no model.")
@click.option("--with-templates", is_flag=True, help="Also copy its templates into the notes.")
@click.pass_obj
def add(app: Hippo, given: str, registry: Path | None, dry_run: bool, with_templates: bool) -> None:
    """Add a pack of dreaming passes, or a theme, after a review.

    SOURCE is a first-party name, a path, or https://host/repo[//dir][@ref].

    \b
      hippo add decision-log --with-templates
      hippo add ./my-pack --dry-run
    """
    from hippo_packs.adding import add_pack

    add_pack(app, given, registry, dry_run=dry_run, with_templates=with_templates)
