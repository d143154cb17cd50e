"""`hippo backup` and `hippo restore`."""

from pathlib import Path

import click

from hippo_cli.commanding import command, json_option
from hippo_cli.output import emit, say
from hippo_core.app import Hippo
from hippo_core.text import count

_PATH = click.Path(path_type=Path)


@command("Set up", listed=False)
@click.argument("file", type=_PATH)
@json_option
@click.pass_obj
def backup(app: Hippo, file: Path, as_json: bool) -> None:
    """Save what git does not hold: history, memories and settings.

    FILE is a new zip file, with $HIPPO_HOME and each registered workspace's personal files. It is
    not encrypted, and a secret that waits in an inbox is in it as plain text. The age identity,
    which opens sealed secrets, is not in it.

    \b
      hippo backup ~/hippo-backup.zip
    """
    from hippo_cli.backup.saving import save
    from hippo_core.exclusion import settle

    with app.as_warning():
        settle(app)  # So that the backup knows an exclusion that was made in an editor.
    saved = save(app, file)
    if as_json:
        emit(saved._asdict())
        return
    say(f"Saved {count(saved.files, 'file')} to {file}, from:")
    for folder in (app.home, *saved.workspaces):
        say(f"  {folder}")
    say("It is not encrypted: a secret that waits in an inbox is in it as plain text.")
    say("The age identity, which opens sealed secrets, is not in it; back that up yourself.")


@command("Set up", listed=False)
@click.argument("file", type=_PATH)
@click.option(
    "--moved",
    nargs=2,
    multiple=True,
    type=_PATH,
    metavar="OLD NEW",
    help="What was in or below the folder OLD is now at NEW. Repeatable.",
)
@click.option("--skip-missing", is_flag=True, help="Leave out workspaces that are not here.")
@click.option("--replace", is_flag=True, help="Replace files that differ, and keep the old ones.")
@json_option
@click.pass_obj
def restore(
    app: Hippo,
    file: Path,
    moved: tuple[tuple[Path, Path], ...],
    skip_missing: bool,
    replace: bool,
    as_json: bool,
) -> None:
    """Bring back what `hippo backup` saved, here or on a new machine.

    Clone your projects first. The whole backup is checked before anything is written.

    \b
      hippo restore hippo-backup.zip
      hippo restore hippo-backup.zip --moved /home/me/shop ~/code/shop
    """
    from hippo_cli.backup.restoring import bring_back
    from hippo_core.exclusion import settle
    from hippo_core.stored_data import Moves

    done = bring_back(app, file, Moves(moved), skip_missing=skip_missing, replace=replace)
    with app.as_warning():
        settle(app.fresh(app.warn))
    if as_json:
        emit(done._asdict())
        return
    say(f"Restored {count(done.files, 'file')}, to:")
    for folder in (app.home, *done.workspaces):
        say(f"  {folder}")
    for folder in done.skipped:
        say(f"Left out {folder}, which is no workspace here.")
    if done.kept_in:
        say(f"Kept {count(done.replaced, 'replaced file')} in {done.kept_in}.")
    say("On a new machine, run `hippo setup` to connect your agents.")
