"""`hippo show`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from hippo_cli.commanding import group, json_option
from hippo_cli.output import emit, say, style
from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError

if TYPE_CHECKING:
    from hippo_core.gate import Ledger, Proposal, Receipt

_NEARBY_TURNS = 5


@group("Find past work", position=4)
def show() -> None:
    """Print a session, or a change with its evidence.

    The start of an id is enough.
    """


@show.command()
@click.argument("id")
@click.option(
    "--around", type=click.IntRange(0, 2**31), metavar="TURN", help="Only the turns near this one."
)
@json_option
@click.pass_obj
def session(app: Hippo, id: str, around: int | None, as_json: bool) -> None:
    """Print a session's work, its digest and its turns.

    \b
    hippo show session 3f1c --around 12
    """
    from hippo_core.history import find_session, in_reading_order, turns_near
    from hippo_core.hookspecs import hippo_digests
    from hippo_core.records import plain

    found = find_session(app.index, id)
    if around is None:
        turns = in_reading_order(app.index.turns(found.id))
    else:
        turns = turns_near(app.index, found.id, around, _NEARBY_TURNS)
    digests = app.plugins.call(hippo_digests, app, found) if around is None else []
    if as_json:
        # Every line stays a turn, so the digests go with the first.
        for place, turn in enumerate(sorted(turns, key=lambda turn: turn.ordinal)):
            emit({**plain(turn), "digests": digests} if digests and not place else turn)
        return
    say(
        style(f"session {found.id}", bold=True),
        f" ({found.agent}) in {found.cwd or 'an unknown folder'}",
        f", owned by {found.owner}" if found.owner else "",
    )
    if around is None:
        from hippo_cli.digest_view import print_digest
        from hippo_cli.work_view import print_work

        print_work(app, found)
        for digest in digests:
            print_digest(digest, found)
    for turn in turns:
        facts = [
            turn.role,
            turn.tool_name,
            turn.origin,
            "failed" if turn.failed else None,
            "copied" if turn.copied else None,
        ]
        label = f"[{turn.ordinal}] {clock.local_time(turn.ts)} {' '.join(filter(None, facts))}"
        say("\n", style(label, fg="cyan"), "\n", turn.text)


@show.command()
@click.argument("id")
@json_option
@click.pass_obj
def proposal(app: Hippo, id: str, as_json: bool) -> None:
    """Print a proposed change, its evidence and its verdicts.

    \b
    hippo show proposal 01KKP3
    """
    from hippo_core.history import unique_id

    ledger = _ledger(app, id)
    found = ledger.proposals[unique_id(id, ledger.proposals, "proposal", "hippo review")]
    _show_change(app, ledger, found, found, as_json=as_json)


@show.command()
@click.argument("id")
@json_option
@click.pass_obj
def receipt(app: Hippo, id: str, as_json: bool) -> None:
    """Print a receipt with its change and evidence.

    \b
    hippo show receipt 01KKP3
    """
    ledger = _ledger(app, id)
    found = ledger.find_receipt(id)
    if mismatch := ledger.mismatch(found):
        raise HippoError(f"{mismatch}; restore the file from git")
    _show_change(app, ledger, ledger.proposals[found.proposal], found, as_json=as_json)


def _ledger(app: Hippo, id: str) -> Ledger:
    from hippo_cli.worktrees import stay_if_recorded_here
    from hippo_core.gate import Ledger

    stay_if_recorded_here(app, id)
    return Ledger(app.require_workspace().store, app.warn)


def _show_change(
    app: Hippo, ledger: Ledger, change: Proposal, asked: Proposal | Receipt, *, as_json: bool
) -> None:
    from hippo_cli import change_view
    from hippo_core import verdicts
    from hippo_core.gate import quoted_evidence
    from hippo_core.records import plain

    receipts = [receipt for receipt, other in ledger.history(change.note) if other is change]
    shared = next((receipt for receipt in receipts if receipt.quotes), None)
    evidence = list(quoted_evidence(app.index, app.require_workspace(), change, shared))
    if as_json:
        summary = {"note": change.note, "kind": change.kind, "old": change.old, "new": change.new}
        more = {
            "evidence": change_view.evidence_json(evidence),
            "receipts": [r.id for r in receipts],
        }
        emit({**summary, **plain(asked), **more})
        return
    say(
        style(f"proposal {change.id}", bold=True),
        f": {verdicts.deed([change])} (pass {change.pass_})",
    )
    change_view.print_change(change)
    say(f"  reason: {change.reason or 'none given'}")
    change_view.print_evidence(evidence)
    for verdict in receipts:
        change_view.print_verdict(verdict)
    if not receipts:
        say("  Nobody has answered it yet.")
