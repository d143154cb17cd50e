"""Each change beside its evidence and its verdict, and a person's answers."""

from collections.abc import Callable
from functools import partial
from urllib.parse import urlencode

from hippo_core import verdicts
from hippo_core.errors import HippoError
from hippo_core.gate import Changes, Recorded, grouped
from hippo_core.redaction import redact
from hippo_web.change_cards import card_of, groups_with, open_changes, records_of
from hippo_web.change_rows import Row, diff_rows, nearest_rows
from hippo_web.handling import Done, Loss, NotFoundError, Values, Visit, action, view

_PAGE_SIZE = 10
_APPLIED = ("unread", "read")


@view("/review", "review.html")
def review(visit: Visit) -> Values:
    changes = open_changes(visit.app)
    tabs = {"open": _to_review(changes), "history": grouped(changes.decided())[::-1]}
    tab = "history" if visit.text("show") == "history" else "open"
    return _cards(visit, changes, tabs[tab]) | {"tab": tab, "tabs": tabs}


@view("/review/{id}", "review.html")
def one_change(visit: Visit) -> Values:
    changes = open_changes(visit.app)
    if not (found := groups_with(changes, visit.text("id"))):
        raise NotFoundError("no change has this id")
    return _cards(visit, changes, found) | {"tab": None}


def _to_review(changes: Changes) -> list[list[Recorded]]:
    return grouped([*changes.waiting(), *(c for c in changes.decided() if c.state == "unread")])


def _cards(visit: Visit, changes: Changes, groups: list[list[Recorded]]) -> dict[str, object]:
    workspace, paged = visit.app.require_workspace(), visit.paged(groups, _PAGE_SIZE)
    answered = groups_with(changes, visit.text("answered"))
    is_same_page = paged.number == visit.number("page", 1)

    def nearest(change: Recorded) -> list[Row]:
        return nearest_rows(changes.present_text(change), change.proposal.old)

    return {
        "groups": paged,
        "cards": [card_of(changes, group) for group in paged.items],
        "answered": card_of(changes, answered[0]) if answered else None,
        "answered_at": min(visit.number("at"), len(paged.items)) if is_same_page else 0,
        "page_size": _PAGE_SIZE,
        "changes": changes,
        "rows": partial(diff_rows, changes),
        "nearest": nearest,
        "has_page": lambda path: (
            (workspace.is_note(path) or workspace.is_document(path)) and workspace.holds(path)
        ),
    }


@action("/review/approve", scope="curate", back="/review")
def approve(visit: Visit) -> Done:
    return _answer(visit, ("waiting",), _APPLIED, lambda c, g: c.decide(g[0].id, approve=True))


@action("/review/reject", scope="curate", back="/review")
def reject(visit: Visit) -> Done:
    return _answer(
        visit, ("waiting",), ("rejected",), lambda c, g: c.decide(g[0].id, approve=False)
    )


@action("/review/reopen", scope="curate", back="/review")
def reopen(visit: Visit) -> Done:
    """Leads to where the change now waits, since the note may have moved on."""
    done = _answer(visit, ("rejected",), ("waiting",), lambda c, g: c.reopen(g[0].id))
    changes = open_changes(visit.app)
    group, listed = _asked_about(visit, changes), _to_review(changes)
    if group not in listed:
        return done
    page, at = divmod(listed.index(group), _PAGE_SIZE)
    return _shown("/review", group, page=page + 1, at=at)


@action("/review/ok", scope="curate", back="/review")
def looks_right(visit: Visit) -> Done:
    return _answer(visit, ("unread",), ("read",), lambda c, g: c.mark_read(g[0].id))


@action("/review/revert", scope="curate", back="/review")
def revert(visit: Visit) -> Done:
    def confirmed(changes: Changes, group: list[Recorded]) -> None:
        visit.confirm("Revert this change for good?", map(_loss, group), button="Revert for good")
        changes.revert(group[0].id)

    return _answer(visit, _APPLIED, ("reverted",), confirmed)


def _answer(
    visit: Visit,
    needs: tuple[str, ...],
    leads_to: tuple[str, ...],
    give: Callable[[Changes, list[Recorded]], object],
) -> Done:
    """An answer that has been given already, by whichever request, ends as the first one did."""
    changes = open_changes(visit.app)
    seen = set(visit.text("seen").split())
    try:
        group = _asked_about(visit, changes)
        if not any(change.state in needs for change in group):
            now = verdicts.STATES[group[0].state].lower()
            raise HippoError(f"nothing was done, because this change was answered since: {now}")
        if seen and not seen.issuperset(records_of(changes, group).split()):
            raise HippoError("nothing was done, because this changed since; read it again")
        give(changes, group)
    except HippoError:
        group = _asked_about(visit, open_changes(visit.app))
        if not all(change.state in leads_to for change in group):
            raise
    page, at = visit.number("page", 1), visit.number("at")
    if visit.text("show") == "one":
        return _shown(f"/review/{group[0].proposal.id}", group)
    tab = {"show": "history"} if visit.text("show") == "history" else {}
    return _shown("/review", group, **tab, page=page, at=at)


def _asked_about(visit: Visit, changes: Changes) -> list[Recorded]:
    if not (found := groups_with(changes, f"{visit.text('id')} {visit.text('seen')}")):
        raise NotFoundError("no change has this id")
    return found[0]


def _shown(path: str, group: list[Recorded], **place: object) -> Done:
    """The page says what became of the change, in its place. That needs no message."""
    answered = " ".join(change.proposal.id for change in group)
    return Done("", f"{path}?{urlencode(place | {'answered': answered})}#answered")


def _loss(change: Recorded) -> Loss:
    proposal = change.proposal
    if proposal.kind == "create":
        return Loss(f"The change to {proposal.note}, which creates that note", redact(proposal.new))
    text = proposal.new or f"(It removes: {proposal.old})"
    return Loss(f"The change to {proposal.note}", redact(text))
