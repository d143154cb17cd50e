"""What the agents did on each day, in local time."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from hippo_activity.summaries import Summary, active_between, own_sessions, summary_of, top_sessions
from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.storage import Session

_BREAK_SECONDS = 10 * 60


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


class _Timeline(NamedTuple):
    summary: Summary
    times: list[int]
    stretches: list[tuple[int, int]]
    """From when to when it ran without a break."""


def _timeline(summary: Summary) -> _Timeline:
    times = sorted(filter(None, summary.times))
    breaks = [pair for pair in pairwise(times) if pair[1] - pair[0] > _BREAK_SECONDS]
    edges = [times[0], *(edge for pair in breaks for edge in pair), times[-1]]
    return _Timeline(summary, times, list(zip(edges[::2], edges[1::2], strict=True)))


class Period:
    """The `length` days that end with `last`."""

    def __init__(self, app: Hippo, sessions: Sequence[Session], last: date, length: int) -> None:
        self.dates = [last - timedelta(days=back) for back in reversed(range(length))]
        self.start, self.end = midnight(self.dates[0]), midnight(last + timedelta(days=1))
        self.tops = top_sessions(sessions)
        active = active_between(sessions, self.start, self.end)
        self.summaries = [summary_of(app, session) for session in active]

    @cached_property
    def _timelines(self) -> list[_Timeline]:
        return [_timeline(summary) for summary in self.summaries if any(summary.times)]

    def marks(self, kind: str) -> Iterator[tuple[Summary, list[int]]]:
        for summary in self.summaries:
            for mark in summary.marked(kind, self.start.timestamp(), self.end.timestamp()):
                yield summary, mark

    def days(self) -> list[Day]:
        edges = [*map(midnight, self.dates), self.end]
        return [
            Day(day, self.totals(*span), self._by_agent(*span))
            for day, span in zip(self.dates, pairwise(edges), strict=True)
        ]

    def _by_agent(self, start: datetime, end: datetime) -> dict[str, Totals]:
        agents = sorted({line.summary.session.agent for line in self._timelines})
        found = {agent: self.totals(start, end, agent) for agent in agents}
        return {agent: totals for agent, totals in found.items() if totals.turns}

    def totals(self, start: datetime, end: datetime, agent: str | None = None) -> Totals:
        low, high = int(start.timestamp()), int(end.timestamp())
        tops, spans = set(), []
        turns = edits = corrections = 0
        for summary, times, stretches in self._timelines:
            if times[-1] < low or times[0] >= high or agent not in (None, summary.session.agent):
                continue
            spans += [(max(a, low), min(b, high)) for a, b in stretches if b > low and a < high]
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
