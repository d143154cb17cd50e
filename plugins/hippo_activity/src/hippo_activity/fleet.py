"""Today's sessions, and the state that each one's last turns show."""

import re
from collections import defaultdict
from datetime import datetime, timedelta
from typing import Literal, get_args

from attrs import frozen

from hippo_activity.catching_up import index_new_turns
from hippo_activity.days import midnight, today
from hippo_activity.summaries import active_between, own_sessions_around, top_sessions
from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.history import in_reading_order
from hippo_core.storage import Index, Session, Turn

State = Literal["live", "waiting", "limit", "finished"]

_LIVE, _WAITING = timedelta(minutes=5), timedelta(minutes=30)
_LAST_TURNS = 20
_LIMIT = re.compile(
    r"(?:usage|rate|session|weekly|spend\w*)[ _]limit|limit reached|(?:hit|reached) your .*limit"
    r"|\b429\b|quota|credit balance|out of (?:extra )?usage|prompt is too long",
    re.IGNORECASE,
)


@frozen
class ActiveSession:
    session: str
    state: State
    agent: str
    project: str | None
    task: str | None
    last_active: datetime
    sub_agents: int


def todays_sessions(app: Hippo) -> list[ActiveSession]:
    index_new_turns(app)
    now = clock.now()
    # Midnight must not hide a session that was at work a moment ago.
    start, end = min(midnight(today()), now - _WAITING), midnight(today() + timedelta(days=1))
    sessions = own_sessions_around(app, start, end)
    recent = active_between(sessions, start, end)
    tops, by_id = top_sessions(sessions, recent), {session.id: session for session in sessions}
    active: dict[str, list[Session]] = defaultdict(list)
    for session in recent:
        active[tops[session.id]].append(session)
    found = []
    for id, group in active.items():
        top = by_id.get(id, group[0])
        sub_agents = [session for session in group if session is not top]
        state = _state(app.index, top, now)
        if state != "limit" and any(_state(app.index, s, now) == "live" for s in sub_agents):
            state = "live"
        last, task = max(s.ended for s in group if s.ended), top.title or top.task
        found.append(
            ActiveSession(top.id, state, top.agent, top.project, task, last, len(sub_agents))
        )
    return sorted(found, key=lambda s: (get_args(State).index(s.state), now - s.last_active))


def _state(index: Index, session: Session, now: datetime) -> State:
    turns = index.turns(session.id, max(0, session.turns - _LAST_TURNS))
    last = next(filter(_shows_state, reversed(in_reading_order(turns))), None)
    if last is None:
        return "finished"
    is_notice = last.origin == "system" and last.is_prose
    if is_notice and _LIMIT.search(last.text[:500]):
        return "limit"
    is_answer, idle = last.role == "assistant", now - last.ts
    if not (is_answer or is_notice) and idle <= _LIVE:
        return "live"
    asks = is_answer and not session.parent and last.text.rstrip().endswith("?")
    return "waiting" if asks or idle <= _WAITING else "finished"


def _shows_state(turn: Turn) -> bool:
    """A harness's reminders and fillers say nothing about whose move it is."""
    if turn.origin != "system" or not turn.is_prose:
        return True
    if turn.role == "user":
        return turn.text.startswith("[Request interrupted")
    return not turn.text.startswith("No response requested")
