"""Recorded changes as the pages show them."""

from typing import NamedTuple

from hippo_core.app import Hippo
from hippo_core.gate import Changes, Misfit, Recorded, grouped


class Card(NamedTuple):
    """The changes that one answer covers."""

    changes: list[Recorded]
    first: Recorded
    state: str
    """A key of `verdicts.STATES`."""
    misfit: Misfit | None
    why_final: str | None
    """Of a rejection that cannot be undone."""
    seen: str

    @property
    def files(self) -> dict[str, list[Recorded]]:
        """A fact can reach one file twice, in different places."""
        found: dict[str, list[Recorded]] = {}
        for change in self.changes:
            found.setdefault(change.proposal.note, []).append(change)
        return found


class _Latest:
    changes: Changes | None = None


def open_changes(app: Hippo) -> Changes:
    _Latest.changes = Changes(app, app.require_workspace(), _Latest.changes)
    return _Latest.changes


def card_of(changes: Changes, group: list[Recorded]) -> Card:
    first = next((change for change in group if change.state == "unread"), group[0])
    misfit = changes.trouble(first.group) if first.state == "waiting" else None
    rejection = first.receipt if first.state == "rejected" else None
    why_final = changes.why_final(rejection) if rejection else None
    state = "unfit" if misfit else first.state
    return Card(group, first, state, misfit, why_final, records_of(changes, group))


def records_of(changes: Changes, group: list[Recorded]) -> str:
    """The ids of all that is recorded of it. A form returns them, to say what it answers."""
    ids = []
    for change in group:
        ids += [change.proposal.id, *(r.id for r in changes.receipts_of(change.proposal))]
    return " ".join(ids)


def groups_with(changes: Changes, ids: str) -> list[list[Recorded]]:
    """Those that have a proposal or a receipt among the ids, which spaces divide."""
    if not (wanted := changes.proposals_of(ids.split())):
        return []
    groups = grouped([*changes.waiting(), *changes.decided()])
    return [group for group in groups if any(c.proposal.id in wanted for c in group)]
