"""Memories that contradict each other and disputed facts, and rulings on both."""

from hippo_core.errors import HippoError
from hippo_memory.conflicts import open_conflicts, open_disputes, resolve, resolve_dispute
from hippo_memory.hookspecs import Ruling
from hippo_memory.store import stores_for
from hippo_web.handling import Values, Visit, action, view

_SIZE = 25


@view("/conflicts", "conflicts.html")
def conflicts(visit: Visit) -> Values:
    app = visit.app
    found = [*open_disputes(app, app.workspace), *open_conflicts(stores_for(app, app.workspace))]
    return {"conflicts": visit.paged(found, _SIZE)}


@action("/conflicts/memories", scope="curate", back="/conflicts")
def keep_memory(visit: Visit) -> str:
    stores, forget = stores_for(visit.app, visit.app.workspace), bool(visit.text("forget"))
    return resolve(visit.app, stores, visit.number("number"), visit.text("keep"), forget=forget)


@action("/conflicts/disputes", scope="curate", back="/conflicts")
def rule(visit: Visit) -> str:
    app, id, keep = visit.app, visit.text("id"), visit.number("keep")
    listed = (each.as_json for each in open_disputes(app, app.workspace))
    dispute = next((each for each in listed if each.get("id") == id), None)
    if dispute is None:
        raise HippoError("that dispute is no longer open")
    if keep:
        values = [claim["value"].split() for claim in dispute["claims"]]
        if values[keep - 1 : keep] != [visit.text("seen").split()]:
            raise HippoError("the claims changed since the page was loaded; choose again")
        ruling = Ruling(id, keep=str(keep), agent=visit.caller.name)
        return resolve_dispute(app, app.workspace, ruling)
    if not (value := visit.text("value").strip()):
        raise HippoError("keep one of the claims, or type the right value")
    return resolve_dispute(app, app.workspace, Ruling(id, value=value, agent=visit.caller.name))
