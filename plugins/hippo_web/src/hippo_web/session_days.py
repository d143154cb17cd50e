"""The sessions that were active on a day, by the rule that the Activity page counts them with."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta

from hippo_core.errors import HippoError
from hippo_core.storage import Index, Session


def parse_day(text: str) -> date:
    try:
        day = date.fromisoformat(text)
        _bounds(day)
    except (ValueError, OverflowError, OSError):
        raise HippoError("day must be a date, such as 2026-03-14") from None
    return day


def active_on(index: Index, known: Sequence[Session], day: date) -> list[Session]:
    """One's own sessions with a turn on that local day. A sub-agent counts as its parent."""
    start, end = _bounds(day)
    own = {session.id: session for session in known if session.ended and not session.owner}
    active: dict[str, Session] = {}
    for session in own.values():
        if session.started and session.ended and session.started < end and session.ended >= start:
            top = top_of(session, own)
            # Sub-agents whose parent is not indexed still count once.
            key = top.parent or top.id
            if key not in active and any(
                turn.is_original and start <= turn.ts < end for turn in index.turns(session.id)
            ):
                active[key] = top
    return list(active.values())


def _bounds(day: date) -> tuple[datetime, datetime]:
    start = datetime.combine(day, time())
    return start.astimezone(), (start + timedelta(days=1)).astimezone()


def top_of(session: Session, by_id: dict[str, Session]) -> Session:
    """The session that started this sub-agent, as far up as `by_id` reaches."""
    seen = {session.id}
    while session.parent in by_id and session.parent not in seen:
        session = by_id[session.parent]
        seen.add(session.id)
    return session
