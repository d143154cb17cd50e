"""`hippo review` and `hippo revert`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from hippo_cli.commanding import command, json_option
from hippo_cli.output import emit, say, show_diff
from hippo_core.app import Hippo

if TYPE_CHECKING:
    from hippo_core.gate import Changes


@command("Keep notes true", position=3)
@click.option("--approve", metavar="ID", help="Apply a change that waits.")
@click.option("--reject", metavar="ID", help="Turn down a change that waits.")
@click.option("--reopen", metavar="ID", help="Undo a rejection, so that the change waits again.")
@click.option("--ok", metavar="RECEIPT", help="Mark an applied change as looking right.")
@json_option
@click.pass_obj
def review(
    app: Hippo,
    approve: str | None,
    reject: str | None,
    reopen: str | None,
    ok: str | None,
    as_json: bool,
) -> None:
    """List and answer the changes that wait or are unread.

    \b
    hippo review --approve 01KKP3
    """
    from hippo_cli.worktrees import stay_if_recorded_here
    from hippo_core.gate import Changes

    if sum(id is not None for id in (approve, reject, reopen, ok)) > 1:
        raise click.UsageError("give one of --approve, --reject, --reopen and --ok")
    if ok:
        stay_if_recorded_here(app, ok)
    changes = Changes(app, app.require_workspace())
    if ok is not None:
        say(f"Marked {changes.mark_read(ok).id} as looking right.")
    elif reopen is not None:
        _reopen(app, changes, reopen)
    elif approve is not None or reject is not None:
        outcome = changes.decide(approve or reject or "", approve=approve is not None)
        show_diff(outcome.diff)
        decided = ", ".join(outcome.proposals)
        say(f"{outcome.status.capitalize()} {decided}; receipt {outcome.receipts[0]}.")
        if reject is not None:
            say(f"Undo that with `hippo review --reopen {outcome.proposals[0]}`.")
    else:
        _list_changes(changes, as_json=as_json)


def _reopen(app: Hippo, changes: Changes, id: str) -> None:
    from hippo_core.gate import Changes

    outcome = changes.reopen(id)
    say(f"Rejection undone: {outcome.proposals[0]} waits again; receipt {outcome.receipts[0]}.")
    now = Changes(app, app.require_workspace())
    group = next((c.group for c in now.waiting() if c.id in outcome.proposals), "")
    if misfit := now.trouble(group):
        say(f"It no longer fits: {misfit.why}. {misfit.remedy}")


def _list_changes(changes: Changes, *, as_json: bool) -> None:
    from hippo_cli import change_view
    from hippo_core.gate import grouped

    waiting = grouped(changes.waiting())
    applied = [item for item in changes.decided() if item.state == "unread"]
    # A script gets a line for each receipt.
    unread = [[item] for item in applied] if as_json else grouped(applied)
    for group in [*waiting, *unread]:
        misfit = changes.trouble(group[0].group) if group[0].state == "waiting" else None
        if as_json:
            why = misfit.why if misfit else None
            emit(change_view.group_json(group, changes.evidence_of(group), why))
        else:
            change_view.print_group(group, changes.evidence_of(group), misfit)
    if as_json:
        return
    if waiting:
        say("Answer one that waits with `hippo review --approve ID` or `--reject ID`.")
    if unread:
        say("Mark one as read with `hippo review --ok ID`, or undo it with `hippo revert ID`.")
    if not waiting and not unread:
        say("Nothing waits for review, and no change is unread.")


@command("Keep notes true", position=5)
@click.argument("receipt")
@click.option(
    "--force",
    is_flag=True,
    help="If the inverse no longer applies, restore the whole note as it was.",
)
@click.pass_obj
def revert(app: Hippo, receipt: str, force: bool) -> None:
    """Undo one change, keeping every other edit to the note.

    Later dreams will not make the same change again.

    \b
    hippo revert 01KKP3
    """
    from hippo_cli.worktrees import stay_if_recorded_here
    from hippo_core.gate import Changes

    stay_if_recorded_here(app, receipt)
    outcome = Changes(app, app.require_workspace()).revert(receipt, force=force)
    show_diff(outcome.diff)
    say(f"Reverted. {outcome.detail} Receipt {outcome.receipts[0]}.")
