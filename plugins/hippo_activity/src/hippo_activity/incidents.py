"""The few moments in recent sessions that a person should look at."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import pairwise
from typing import Literal

from attrs import frozen

from hippo_activity.days import Period, today
from hippo_activity.summaries import Summary, own_sessions
from hippo_core.app import Hippo
from hippo_core.history import find_turn
from hippo_core.storage import Index
from hippo_core.text import one_line

Kind = Literal["destructive", "collision", "repeated-failure", "correction"]

_AT_ONCE_SECONDS = 5 * 60
_TEXT_CHARACTERS = 160


@frozen(order=True)
class Place:
    ts: datetime
    session: str
    turn: int


@frozen
class Incident:
    kind: Kind
    ts: datetime
    session: str
    turn: int
    text: str
    others: tuple[Place, ...] = ()
    """Where else it happened: one place for each other session."""


def find_incidents(app: Hippo, days: int) -> list[Incident]:
    """Those of today and the days before it, newest first."""
    period = Period(app, own_sessions(app), today(), days)
    finders = (_corrections, _destructive, _repeated_failures, _collisions)
    found = [incident for find in finders for incident in find(app.index, period)]
    return sorted(found, key=lambda incident: incident.ts, reverse=True)


def _place(summary: Summary, ordinal: int) -> Place:
    return Place(datetime.fromtimestamp(summary.times[ordinal], UTC), summary.session.id, ordinal)


def _incident(kind: Kind, place: Place, text: str, others: Sequence[Place] = ()) -> Incident:
    text = text if kind == "collision" else one_line(text, _TEXT_CHARACTERS)
    return Incident(kind, place.ts, place.session, place.turn, text, tuple(others))


def _corrections(index: Index, period: Period) -> Iterator[Incident]:
    for summary, (ordinal,) in period.marks("correction"):
        if turn := find_turn(index, summary.session.id, ordinal):
            yield _incident("correction", _place(summary, ordinal), turn.text)


def _destructive(index: Index, period: Period) -> Iterator[Incident]:
    for summary, (_, ordinal) in period.marks("destructive"):
        from hippo_activity.destruction import destructive_part

        call = find_turn(index, summary.session.id, ordinal)
        if call and (part := destructive_part(call, summary.session.cwd)):
            yield _incident("destructive", _place(summary, ordinal), part)


def _repeated_failures(index: Index, period: Period) -> Iterator[Incident]:
    latest: dict[tuple[str | None, int], dict[str, Place]] = defaultdict(dict)
    for summary, (ordinal, checksum) in period.marks("failure"):
        places, top = latest[summary.session.project, checksum], period.tops[summary.session.id]
        place = _place(summary, ordinal)
        places[top] = max(place, places.get(top, place))
    for places in latest.values():
        last, *others = sorted(places.values(), reverse=True)
        if others and (turn := find_turn(index, last.session, last.turn)):
            from hippo_activity.signs import error_line

            yield _incident("repeated-failure", last, error_line(turn.text) or turn.text, others)


def _collisions(index: Index, period: Period) -> Iterator[Incident]:
    summaries, span = period.summaries, (period.start.timestamp(), period.end.timestamp())
    edits: dict[str, list[tuple[int, int, int]]] = defaultdict(list)
    for number, summary in enumerate(summaries):
        wanted = {ordinal for (ordinal,) in summary.marked("edit", *span)}
        # The same path on another machine is another file.
        if wanted and not summary.session.elsewhere:
            for ordinal, mention in index.mentions(summary.session.id):
                if ordinal in wanted and mention.action == "edit":
                    edits[mention.target].append((summary.times[ordinal], number, ordinal))
    for path, made in edits.items():
        reported: set[frozenset[str]] = set()
        for (before, one, its_turn), (after, other, turn) in pairwise(sorted(made)):
            first, second = summaries[one], summaries[other]
            pair = frozenset((period.tops[first.session.id], period.tops[second.session.id]))
            if len(pair) == 1 or pair in reported or after - before > _AT_ONCE_SECONDS:
                continue
            # If one had stopped before the other began, the second merely took over.
            if max(first.times) > min(filter(None, second.times)):
                reported.add(pair)
                yield _incident("collision", _place(second, turn), path, [_place(first, its_turn)])
