"""Each change beside its evidence and its verdict, and a person's answers."""

from functools import partial

from hippo_core.gate import Changes, Recorded, grouped
from hippo_core.redaction import redact
from hippo_web.change_cards import diff_rows, open_changes
from hippo_web.handling import Loss, NotFoundError, Values, Visit, action, view

_PAGE_SIZE = 10


@view("/review", "review.html")
def review(visit: Visit) -> Values:
    changes = open_changes(visit.app)
    decided = changes.decided()
    unread = [change for change in decided if change.state == "unread"]
    tabs = {"open": grouped([*changes.waiting(), *unread]), "history": grouped(decided)[::-1]}
    tab = "history" if visit.text("show") == "history" else "open"
    return _cards(visit, changes, tabs[tab]) | {"tab": tab, "tabs": tabs}


@view("/review/{id}", "review.html")
def one_change(visit: Visit) -> Values:
    changes = open_changes(visit.app)
    found = _groups_of(visit.text("id"), [*changes.waiting(), *changes.decided()], "change")
    return _cards(visit, changes, found) | {"tab": None}


def _groups_of(id: str, among: list[Recorded], noun: str) -> list[list[Recorded]]:
    found = [group for group in grouped(among) if any(id in (c.id, c.proposal.id) for c in group)]
    if not found:
        raise NotFoundError(f"no {noun} has this id")
    return found


def _cards(visit: Visit, changes: Changes, groups: list[list[Recorded]]) -> dict[str, object]:
    workspace = visit.app.require_workspace()
    return {
        "groups": visit.paged(groups, _PAGE_SIZE),
        "rows": partial(diff_rows, changes),
        "quotes": changes.evidence_of,
        "misfit": changes.misfit,
        "has_page": lambda path: (
            (workspace.is_note(path) or workspace.is_document(path)) and workspace.holds(path)
        ),
    }


@action("/review/approve", scope="curate", back="/review")
def approve(visit: Visit) -> str:
    open_changes(visit.app).decide(visit.text("id"), approve=True)
    return "Approved and applied."


@action("/review/reject", scope="curate", back="/review")
def reject(visit: Visit) -> str:
    changes = open_changes(visit.app)
    group, *_ = _groups_of(visit.text("id"), changes.waiting(), "waiting change")
    losses = [_loss("The proposed change to", change) for change in group]
    visit.confirm("Reject this change for good?", losses, button="Reject for good")
    changes.decide(group[0].id, approve=False)
    return "Rejected. Later dreams will not make the same change."


@action("/review/ok", scope="curate", back="/review")
def looks_right(visit: Visit) -> str:
    changes = open_changes(visit.app)
    for id in visit.text("id").split(" "):
        changes.mark_read(id)
    return "Marked as looking right."


@action("/review/revert", scope="curate", back="/review")
def revert(visit: Visit) -> str:
    changes = open_changes(visit.app)
    standing = [change for change in changes.decided() if change.state in ("unread", "read")]
    group, *_ = _groups_of(visit.text("id"), standing, "standing change")
    losses = [_loss("The change to", change) for change in group]
    visit.confirm("Revert this change for good?", losses, button="Revert for good")
    return f"Reverted. {changes.revert(group[0].id).detail}"


def _loss(lead: str, change: Recorded) -> Loss:
    proposal = change.proposal
    if proposal.kind == "create":
        return Loss(f"{lead} {proposal.note}, which creates that note", redact(proposal.new))
    text = proposal.new or f"(It removes: {proposal.old})"
    return Loss(f"{lead} {proposal.note}", redact(text))
