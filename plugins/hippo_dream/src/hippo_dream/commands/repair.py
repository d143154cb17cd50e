"""`hippo repair`."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from hippo_cli.commanding import command
from hippo_cli.output import say, show_diff, style
from hippo_core.app import Hippo
from hippo_core.errors import HippoError

if TYPE_CHECKING:
    from hippo_core.notes import Note
    from hippo_dream.merges.damage import Damage


@command("Keep notes true", listed=False)
@click.argument("note", required=False)
@click.option(
    "--keep",
    type=click.Choice(["1", "2", "both"]),
    multiple=True,
    help="The side to keep. Repeat it for each choice in turn; the last also answers the rest.",
)
@click.pass_obj
def repair(app: Hippo, note: str | None, keep: tuple[str, ...]) -> None:
    """Mend what a git merge left twice in a note.

    Without NOTE, shows the damage in all notes and changes nothing. `hippo revert` undoes a repair.

    \b
    hippo repair Payments --keep both
    """
    from hippo_core.gate import Ledger
    from hippo_core.notes import require_note
    from hippo_dream.merges import repairing
    from hippo_dream.merges.finding import DamageFinder

    app.stay_in_worktree()
    workspace, answers = app.require_workspace(), list(keep)
    if note is None:
        if keep:
            raise click.UsageError("--keep needs a NOTE")
        found = list(DamageFinder(workspace, Ledger(workspace.store, app.warn)).everywhere())
        for damaged, damage in found:
            _show_sides(damaged, damage)
        say("Mend a note with `hippo repair NOTE`." if found else "No note has merge damage.")
        return

    def choose(damaged: Note, damage: Damage) -> str:
        _show_sides(damaged, damage)
        if answers:
            return answers.pop(0) if len(answers) > 1 else answers[0]
        choices = ["1", "2", "both"] if damage.may_be_meant else ["1", "2"]
        if not sys.stdin.isatty():
            options = " or ".join(f"--keep {choice}" for choice in choices)
            raise HippoError(f"this needs a choice, so nothing changed; add {options}")
        return str(click.prompt("Keep", type=click.Choice(choices)))

    outcome = repairing.repair(app, workspace, require_note(app, workspace, note), choose)
    if outcome is None:
        say("The note has no merge damage.")
        return
    show_diff(outcome.diff)
    if outcome.status == "held":
        say("The repair waits for `hippo review`.")
    else:
        say(f"Repaired. Undo it with `hippo revert {outcome.receipts[0]}`.")


def _show_sides(note: Note, damage: Damage) -> None:
    from hippo_core.redaction import redact

    rows = note.text.split("\n")
    say(style(f"{note.path}: {damage}", bold=True))
    for number, side in enumerate(damage.sides, 1):
        if side:
            say(f"  side {number}")
        for at in side:
            say(f"  {at + 1:>4}  {redact(rows[at])}".rstrip())
