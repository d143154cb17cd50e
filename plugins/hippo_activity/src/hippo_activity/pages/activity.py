"""Activity over time, incidents, and today's sessions."""

from collections.abc import Sequence
from math import ceil, floor, log10
from pathlib import PurePath
from typing import NamedTuple

from hippo_activity.days import Day, daily, duration
from hippo_activity.fleet import todays_sessions
from hippo_activity.incidents import find_incidents
from hippo_core.errors import HippoError
from hippo_web.handling import Values, Visit, view

_MEASURES = {
    "work_seconds": "Work time",
    "sessions": "Sessions",
    "edits": "Edits",
    "corrections": "Corrections",
}
_SPANS, _MOST_DAYS = (7, 30, 90), 366
_INCIDENT_DAYS, _INCIDENTS = 7, 20


class Bar(NamedTuple):
    day: Day
    share: float
    """Of the chart's height."""
    amount: str


@view("/activity", "activity.html")
def activity(visit: Visit) -> Values:
    length, measure = visit.number("days", 30), visit.text("show", "work_seconds")
    if not 1 <= length <= _MOST_DAYS:
        raise HippoError(f"days must be from 1 to {_MOST_DAYS}")
    if measure not in _MEASURES:
        raise HippoError(f"cannot chart {measure!r}; choose one of {', '.join(_MEASURES)}")
    # The fleet reads what is new in the transcripts, which the rest should then include.
    members, days = todays_sessions(visit.app), daily(visit.app, length)
    amounts: list[int] = [getattr(day.total, measure) for day in days]
    top = _top(amounts, measure)
    bars = [Bar(d, n / top, _written(n, measure)) for d, n in zip(days, amounts, strict=True)]
    return {
        "measures": _MEASURES,
        "measure": measure,
        "spans": _SPANS,
        "bars": bars,
        "ticks": [(_written(top, measure), 1), (_written(top // 2, measure), 0.5)],
        "duration": duration,
        "incident_days": _INCIDENT_DAYS,
        "incidents": visit.paged(find_incidents(visit.app, _INCIDENT_DAYS), _INCIDENTS),
        "fleet": [(member, PurePath(member.project or "").name) for member in members],
    }


def _top(amounts: Sequence[int], measure: str) -> int:
    """The top of the scale: twice a round number."""
    half = max(max(amounts) / 2, 1)
    unit = 1 if measure != "work_seconds" else 3600 if half > 1800 else 60
    step: int = unit * 10 ** max(0, floor(log10(half / unit)))
    return 2 * step * ceil(half / step)


def _written(amount: int, measure: str) -> str:
    return duration(amount).removesuffix(" 0 min") if measure == "work_seconds" else f"{amount:,}"
