"""The nearest days on which an agent did something, however long the pause in between.

A session's start and end only narrow the search: it may have lain idle for weeks, and either may
be the time of a harness's text, which is no activity.
"""

from bisect import bisect_left
from collections.abc import Sequence
from datetime import UTC, date, datetime
from math import inf

from hippo_activity.summaries import summary_of
from hippo_core.app import Hippo
from hippo_core.storage import Session


def active_day_before(app: Hippo, sessions: Sequence[Session], moment: datetime) -> date | None:
    edge, best = moment.timestamp(), -inf
    earlier = [(s.ended, s) for s in sessions if s.started and s.ended and s.started < moment]
    for ended, session in sorted(earlier, key=lambda pair: pair[0], reverse=True):
        if ended.timestamp() < best:
            break
        times = summary_of(app, session).moments
        if place := bisect_left(times, edge):
            best = max(best, times[place - 1])
    return None if best == -inf else _local_day(best)


def active_day_from(app: Hippo, sessions: Sequence[Session], moment: datetime) -> date | None:
    edge, best = moment.timestamp(), inf
    later = [(s.started, s) for s in sessions if s.started and s.ended and s.ended >= moment]
    for started, session in sorted(later, key=lambda pair: pair[0]):
        if started.timestamp() > best:
            break
        times = summary_of(app, session).moments
        if (place := bisect_left(times, edge)) < len(times):
            best = min(best, times[place])
    return None if best == inf else _local_day(best)


def _local_day(seconds: float) -> date:
    return datetime.fromtimestamp(seconds, UTC).astimezone().date()
