"""Memories with their decay curves; pinning and forgetting."""

from datetime import datetime, timedelta
from typing import NamedTuple

from hippo_core import clock
from hippo_core.errors import HippoError
from hippo_core.recallable import Asking
from hippo_core.storage import Scope
from hippo_core.text import count
from hippo_memory.describing import explanation
from hippo_memory.feedback import set_pinned
from hippo_memory.memory import AT_RISK, Memory
from hippo_memory.pages.losses import erased_with
from hippo_memory.places import stores_for
from hippo_memory.recalling import Memories
from hippo_memory.store import find
from hippo_web.handling import NotFoundError, Values, Visit, action, view

_SIZE = 40
_DAYS_BEHIND, _DAYS_AHEAD, _POINTS = 30, 60, 24


class Curve(NamedTuple):
    """SVG points in a box of 90 by 30. A unit is a day, and today is at 30 in every curve."""

    past: str
    future: str
    today: float


class Row(NamedTuple):
    memory: Memory
    strength: float
    standing: str
    outlook: str
    at_risk: bool
    curve: Curve


@view("/memories", "memories.html")
def memories(visit: Visit) -> Values:
    stores, now = stores_for(visit.app, visit.app.workspace), clock.now()
    counting = "SELECT count(*) FROM memories WHERE status = ?"
    totals = {
        (store.name, status): sum(total for (total,) in store.sql(counting, status))
        for status in ("active", "archived")
        for store in stores
    }
    asked = (visit.text("store"), visit.text("status", "active"))
    name, status = (
        asked if asked in totals else next(filter(totals.get, totals), next(iter(totals)))
    )
    store = next(store for store in stores if store.name == name)
    paged = visit.paged(range(totals[name, status]), _SIZE)
    # The store has an index in this order, so a late page costs little more than the first.
    order = "WHERE status = ? ORDER BY pinned DESC, fades DESC, number DESC LIMIT ? OFFSET ?"
    found = store.select(order, status, _SIZE, (paged.number - 1) * _SIZE)
    rows = [_row(memory, now) for memory in found]
    return {"totals": totals, "shown": (name, status), "paged": paged, "rows": rows}


@view("/memories/{id}", "memory.html")
def memory(visit: Visit) -> Values:
    found, now = find(stores_for(visit.app, visit.app.workspace), visit.text("id")), clock.now()
    if found is None:
        raise NotFoundError(f"no memory has the id {visit.text('id')!r}; it may be forgotten")
    return {"row": _row(found[1], now), "explanation": explanation(*found, now)}


@action("/memories/{id}/pin", scope="curate", back="/memories")
def pin(visit: Visit) -> str:
    stores = stores_for(visit.app, visit.app.workspace)
    return set_pinned(stores, visit.text("id"), pinned=not visit.text("off"))


@action("/memories/{id}/forget", scope="curate", back="/memories")
def forget(visit: Visit) -> str:
    app = visit.app
    stores = stores_for(app, app.workspace)
    if (found := find(stores, visit.text("id"))) is None:
        raise HippoError(f"no memory has the id {visit.text('id')!r}; it may be forgotten already")
    id = found[1].id
    losses = [
        loss for s in stores if (held := s.get(id)) for loss in erased_with(visit.app, s, held)
    ]
    visit.confirm("Erase this memory?", losses, button="Erase for good")
    Memories(app, Asking(app.workspace, Scope(), archived=True)).forget(id)
    return f"Forgot {id}."


def _row(memory: Memory, now: datetime) -> Row:
    strength, left = memory.strength(now), round(memory.days_to_fade - memory.idle_days(now))
    fading = f"fades in {count(left, 'day')}" if left > 0 else "faded"
    outlook = "never fades" if memory.pinned else fading
    curve = _curve(memory, now)
    return Row(memory, strength, memory.standing(now), outlook, strength < AT_RISK, curve)


def _curve(memory: Memory, now: datetime) -> Curve:
    def height(day: float) -> float:
        return round(30 * (1 - memory.strength(now + timedelta(days=day))), 2)

    def points(first: float, last: float) -> str:
        days = (first + (last - first) * step / _POINTS for step in range(_POINTS + 1))
        return " ".join(f"{_DAYS_BEHIND + day:.1f},{height(day)}" for day in days)

    # How strong it was before its last use is not recorded.
    behind = min(memory.idle_days(now), _DAYS_BEHIND)
    return Curve(points(-behind, 0), points(0, _DAYS_AHEAD), height(0))
