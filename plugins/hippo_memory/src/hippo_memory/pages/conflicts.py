"""Memories that contradict each other and disputed facts, and rulings on both."""

from hippo_core.errors import HippoError
from hippo_core.text import one_line
from hippo_memory.conflicts import (
    contenders,
    open_conflicts,
    open_disputes,
    resolve,
    resolve_dispute,
)
from hippo_memory.hookspecs import Ruling
from hippo_memory.pages.losses import erased_with
from hippo_memory.places import stores_for
from hippo_web.handling import Loss, Values, Visit, action, view

_SIZE = 25


@view("/conflicts", "conflicts.html")
def conflicts(visit: Visit) -> Values:
    app = visit.app
    found = [*open_disputes(app, app.workspace), *open_conflicts(stores_for(app, app.workspace))]
    return {"conflicts": visit.paged(found, _SIZE)}


@action("/conflicts/memories", scope="curate", back="/conflicts")
def keep_memory(visit: Visit) -> str:
    stores, forget = stores_for(visit.app, visit.app.workspace), bool(visit.text("forget"))
    number = visit.number("number")
    store, kept, loser = contenders(stores, number, visit.text("keep"))
    if forget:
        question = f"Keep “{one_line(kept.text, 80)}” and erase the other memory?"
        visit.confirm(question, erased_with(visit.app, store, loser), button="Erase for good")
    return resolve(visit.app, stores, number, kept.id, forget=forget)


@action("/conflicts/disputes", scope="curate", back="/conflicts")
def rule(visit: Visit) -> str:
    app, id, keep = visit.app, visit.text("id"), visit.number("keep")
    listed = (each.as_json for each in open_disputes(app, app.workspace))
    dispute = next((each for each in listed if each.get("id") == id), None)
    if dispute is None:
        raise HippoError("that dispute is no longer open")
    value = visit.text("seen" if keep else "value").strip()
    if keep:
        values = [claim["value"].split() for claim in dispute["claims"]]
        if values[keep - 1 : keep] != [value.split()]:
            raise HippoError("the claims changed since the page was loaded; choose again")
    elif not value:
        raise HippoError("keep one of the claims, or type the right value")
    if dispute.get("secret") and not (keep and dispute.get("sealed")):
        setting = f"hippo secrets set {dispute['entity']} {dispute['field']}"
        raise HippoError(f"a secret field takes no typed value; run `{setting}`")
    question = f"Rule that {dispute['field']} of {dispute['entity']} is “{value}”?"
    if keep and dispute.get("sealed"):
        question = f"Keep claim {keep} on {dispute['field']} of {dispute['entity']}?"
    losses = [
        Loss(f"The claim by {claim['by'] or 'a person'}", claim["value"])
        for number, claim in enumerate(dispute["claims"], 1)
        if claim["value"].split() != value.split() or (dispute.get("sealed") and number != keep)
    ]
    visit.confirm(question, losses, button="Rule for good")
    ruling = Ruling(id, keep=str(keep)) if keep else Ruling(id, value=value)
    return resolve_dispute(app, app.workspace, ruling)
