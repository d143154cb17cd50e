"""A period's incidents as the page lists them."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date

from hippo_activity.days import Day, Period
from hippo_activity.incidents import Incident, incidents_in
from hippo_activity.summaries import own_sessions
from hippo_core.app import Hippo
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
    found = _found(visit.app, last, len(week)) if last else []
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


class _LastFound:
    """Paging, or choosing a kind or a measure, asks for the same incidents again."""

    basis: object = None
    incidents: Sequence[Incident] = ()


def _found(app: Hippo, last: date, length: int) -> Sequence[Incident]:
    period, kept = (
        Period(app, own_sessions(app), last, length),
        app.kept(_LastFound) or _LastFound(),
    )
    # A session's record changes with any of its turns.
    sessions = [summary.session for summary in period.summaries]
    basis = app.whole_index, period.dates, period.tops, sessions
    if kept.basis != basis:
        kept.basis, kept.incidents = basis, incidents_in(app.index, period)
    return kept.incidents


def _context_of(incident: Incident) -> list[tuple[str, str]]:
    """An agent's Markdown is on one line by now, where headings and bold are only noise."""
    return [
        (_LABELS.get(label, label), _MARKUP.sub(r"\1", text) if label in _SAID_BY_AGENT else text)
        for label, text in incident.context.items()
    ]
