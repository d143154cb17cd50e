"""What the agents did on each day, in local time."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from hippo_activity.summaries import Summary, active_between, own_sessions, summary_of, top_sessions
from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.storage import Session


class Totals(NamedTuple):
    sessions: int
    """A sub-agent counts with its parent."""
    turns: int
    edits: int
    corrections: int
    work_seconds: int
    """Without pauses of over ten minutes, and counting parallel sessions once."""


class Day(NamedTuple):
    date: date
    total: Totals
    agents: dict[str, Totals]
    """Those that were active. Where they overlap, their work adds up to more than the total."""


def daily(app: Hippo, days: int) -> list[Day]:
    """Today and the days before it, oldest first, idle ones included."""
    return Period(app, own_sessions(app), today(), days).days()


def today() -> date:
    return clock.now().astimezone().date()


def midnight(day: date) -> datetime:
    return datetime.combine(day, time()).astimezone()


def last_active_day(sessions: Iterable[Session]) -> date | None:
    now = clock.now()
    # Of a session that runs past the present, by a wrong clock, only the start is certain.
    moments = (s.ended if s.ended and s.ended <= now else s.started for s in sessions)
    latest = max((moment for moment in moments if moment and moment <= now), default=None)
    return latest.astimezone().date() if latest else None


def duration(seconds: int) -> str:
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min" if minutes else f"{seconds} s"


class Period:
    """The `length` days that end with `last`."""

    def __init__(self, app: Hippo, sessions: Sequence[Session], last: date, length: int) -> None:
        self.dates = [last - timedelta(days=back) for back in reversed(range(length))]
        self.start, self.end = midnight(self.dates[0]), midnight(last + timedelta(days=1))
        active = active_between(sessions, self.start, self.end)
        self.tops = top_sessions(sessions, active)
        self.summaries = [summary_of(app, session) for session in active]

    def marks(self, kind: str) -> Iterator[tuple[Summary, list[int]]]:
        low, high = self.start.timestamp(), self.end.timestamp()
        for summary in self.summaries:
            for mark in summary.marked(kind, low, high):
                yield summary, mark

    def days(self) -> list[Day]:
        edges = [int(moment.timestamp()) for moment in (*map(midnight, self.dates), self.end)]
        running: dict[int, list[Summary]] = defaultdict(list)
        for summary in self.summaries:
            if times := summary.moments:
                for day in range(bisect_right(edges, times[0]) - 1, bisect_right(edges, times[-1])):
                    running[day].append(summary)
        return [
            self._day(day, running[number], *edges[number : number + 2])
            for number, day in enumerate(self.dates)
        ]

    def totals(self, start: datetime, end: datetime) -> Totals:
        return self._totals(self.summaries, int(start.timestamp()), int(end.timestamp()))

    def _day(self, day: date, summaries: list[Summary], low: int, high: int) -> Day:
        total, agents = self._totals(summaries, low, high), {}
        for agent in sorted({summary.session.agent for summary in summaries}):
            its = [summary for summary in summaries if summary.session.agent == agent]
            share = total if len(its) == len(summaries) else self._totals(its, low, high)
            if share.turns:
                agents[agent] = share
        return Day(day, total, agents)

    def _totals(self, summaries: Iterable[Summary], low: int, high: int) -> Totals:
        tops, spans = set(), []
        turns = edits = corrections = 0
        for summary in summaries:
            times = summary.moments
            if not times or times[-1] < low or times[0] >= high:
                continue
            spans += [
                (max(a, low), min(b, high)) for a, b in summary.stretches if b > low and a < high
            ]
            if inside := bisect_left(times, high) - bisect_left(times, low):
                tops.add(self.tops[summary.session.id])
                turns += inside
                edits += len(summary.marked("edit", low, high))
                corrections += len(summary.marked("correction", low, high))
        return Totals(len(tops), turns, edits, corrections, _covered(spans))


def _covered(spans: Iterable[tuple[int, int]]) -> int:
    seconds = reached = 0
    for start, end in sorted(spans):
        seconds += max(0, end - max(start, reached))
        reached = max(reached, end)
    return seconds
