"""A period's incidents as the page lists them."""

import re
from collections import Counter

from hippo_activity.days import Day
from hippo_activity.incidents import Incident, find_incidents
from hippo_web.handling import Values, Visit

WEEK = 7
_PER_PAGE = 10
# The reader may hold a key, and then is not the person who spoke.
_LABELS = {"you said": "person said", "you stopped": "person stopped", "reply": "agent replied"}
_SAID_BY_AGENT = ("after", "reply", "agent said", "you stopped")
_MARKUP = re.compile(r"(`[^`]*`)|(?<!\S)#{2,6} |(?<!\S)\*\*(?=[\w`])|(?<=[\w`.:!?)])\*\*(?![\w/])")


def incident_list(visit: Visit, days: list[Day]) -> Values:
    """Finding incidents reads turns, so they are those of the last active week of `days`."""
    last = max((day.date for day in days if day.total.turns), default=None)
    week = [day.date for day in days if last and day.date <= last][-WEEK:]
    found = find_incidents(visit.app, len(week), last) if week else []
    kinds: Counter[str] = Counter(incident.kind for incident in found)
    kind = visit.text("kind") if visit.text("kind") in kinds else None
    chosen = [incident for incident in found if kind in (None, incident.kind)]
    return {
        "week": week,
        "kinds": kinds,
        "kind": kind,
        "incidents": visit.paged(chosen, _PER_PAGE),
        "context_of": _context_of,
    }


def _context_of(incident: Incident) -> list[tuple[str, str]]:
    """An agent's Markdown is on one line by now, where headings and bold are only noise."""
    return [
        (_LABELS.get(label, label), _MARKUP.sub(r"\1", text) if label in _SAID_BY_AGENT else text)
        for label, text in incident.context.items()
    ]
