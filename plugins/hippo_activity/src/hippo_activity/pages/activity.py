"""Activity over time, today's sessions, and incidents."""

from contextlib import suppress
from datetime import date, timedelta
from pathlib import PurePath

from hippo_activity.active_days import active_day_before, active_day_from
from hippo_activity.days import Period, midnight, today
from hippo_activity.fleet import todays_sessions
from hippo_activity.pages.chart import chart_of, written
from hippo_activity.pages.incident_list import WEEK, incident_list
from hippo_activity.summaries import own_sessions
from hippo_core.errors import HippoError
from hippo_web.handling import Values, Visit, view

_MEASURES = {
    "work_seconds": "Work time",
    "sessions": "Sessions",
    "edits": "Edits",
    "corrections": "Corrections",
}
_SPANS, _MOST_DAYS = (7, 30, 90), 366
_FIRST_YEAR = 1970


@view("/activity", "activity.html")
def activity(visit: Visit) -> Values:
    app, now = visit.app, today()
    length, measure = visit.number("days", 30), visit.text("show", "work_seconds")
    if not 1 <= length <= _MOST_DAYS:
        raise HippoError(f"days must be from 1 to {_MOST_DAYS}")
    if measure not in _MEASURES:
        raise HippoError(f"cannot chart {measure!r}; choose one of {', '.join(_MEASURES)}")
    # The fleet reads what is new in the transcripts, which the rest should then include.
    members, sessions = todays_sessions(app), own_sessions(app)
    last_active = active_day_before(app, sessions, midnight(now + timedelta(days=1)))
    is_idle = last_active and (now - last_active).days >= min(length, WEEK)
    latest = last_active if last_active and is_idle else now
    until = min(_asked_day(visit) or latest, now)
    period = Period(app, sessions, until, length)
    days = period.days()
    later = active_day_from(app, sessions, period.end) if until < latest else None
    return {
        "today": now,
        "is_idle": is_idle,
        "last_active": last_active,
        "until": until,
        "earlier": active_day_before(app, sessions, period.start),
        "later": later and later <= now and min(later + timedelta(days=length - 1), latest),
        "is_latest": until == latest,
        "spans": _SPANS,
        "measures": _MEASURES,
        "measure": measure,
        "written": written,
        "fleet": [(member, PurePath(member.project or "").name) for member in members],
        "chart": chart_of(days, measure),
        "total": period.totals(period.start, period.end),
        **incident_list(visit, days),
    }


def _asked_day(visit: Visit) -> date | None:
    if not (text := visit.text("until")):
        return None
    with suppress(ValueError):
        if (day := date.fromisoformat(text)).year >= _FIRST_YEAR:
            return day
    raise HippoError("until must be a date, such as 2026-03-14")
