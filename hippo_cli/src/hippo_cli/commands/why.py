"""`hippo why`."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hippo_cli.commanding import command, json_option
from hippo_cli.output import say
from hippo_core.app import Hippo
from hippo_core.errors import HippoError

if TYPE_CHECKING:
    from hippo_core.notes import Note

_SESSIONS_SHOWN = 10


@command("Find past work", position=5)
@click.argument("file")
@click.option("--line", type=click.IntRange(min=1), metavar="N", help="Only this line.")
@click.option("--sessions", is_flag=True, help="Only what sessions did, without dreams.")
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"The most sessions.  [default: {_SESSIONS_SHOWN}, and all with --json]",
)
@json_option
@click.pass_obj
def why(
    app: Hippo, file: str, line: int | None, sessions: bool, limit: int | None, as_json: bool
) -> None:
    """Say who changed a file or line, on what request, and why.

    FILE is the path of any file, or a note's name. What a dream wrote is traced to its receipt
    and evidence.

    \b
    hippo why src/cart.py --line 40
    hippo why Payments
    """
    from hippo_cli import why_view
    from hippo_core.file_history import history_of

    app.stay_in_worktree()
    path, note = _meant_by(app, file)
    if note and not sessions:
        is_dreamed = why_view.print_dreamed(app, note, line, as_json=as_json)
        # A script that reads receipts gets no lines of another shape among them.
        is_for_receipts = as_json and not line and app.require_workspace().is_note(note.path)
        if is_for_receipts or (is_dreamed and (line or as_json)):
            return
    shown = limit or (None if as_json else _SESSIONS_SHOWN)
    history = history_of(app, path, line=line, limit=shown)
    is_wanted = history.visits or sessions or not note
    if as_json and is_wanted:
        why_view.emit_history(history)
    elif not as_json and (is_wanted or line):
        if note and not sessions:
            say()
        why_view.print_history(history)


def _meant_by(app: Hippo, typed: str) -> tuple[Path, Note | None]:
    """A path counts from here, from the repository's top, or from the workspace."""
    from hippo_core.document_list import is_markdown
    from hippo_core.notes import require_note_or_document

    if not typed:
        raise click.BadParameter("it is empty", param_hint="FILE")
    given = Path(os.path.expanduser(typed))
    checkout = app.checkout(Path.cwd())
    folders = (Path.cwd(), checkout and checkout.root, app.workspace_root)
    places = [folder / given for folder in folders if folder]
    file = next(filter(os.path.isfile, places), None)
    if (workspace := app.workspace) and (file is None or is_markdown(file.name)):
        same = app.same_places(file.parent) if file else []
        inside = file if any(place.is_relative_to(workspace.root) for place in same) else None
        # The machine's default workspace may have a README too.
        if inside or file is None or app.chosen_workspace:
            with suppress(HippoError):
                note = require_note_or_document(app, workspace, str(inside or typed), unlisted=True)
                return inside or workspace.root / note.path, note
    # Of a file that is gone, the folder is often still there.
    return file or next((p for p in places if os.path.isdir(p.parent)), places[0]), None
