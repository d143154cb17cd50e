"""A session reduced to times and turn numbers, cached so that views need not read its text."""

import json
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from attrs import frozen

from hippo_activity.plugin import SUMMARIES
from hippo_core.app import Hippo
from hippo_core.errors import is_denied
from hippo_core.files import write_atomic
from hippo_core.storage import Session

# A session's last turns may still be completed, or be calls that await their results.
_UNSETTLED_TURNS = 100
_BREAK_SECONDS = 10 * 60


@frozen(slots=False)
class Summary:
    session: Session
    times: list[int]
    """Each turn's time in Unix seconds, by ordinal; 0 for copies and a harness's text."""
    marks: dict[str, list[list[int]]]
    """By kind, each marked ordinal; then for a failure a checksum, and for a result its call."""

    def marked(self, kind: str, start: float, end: float) -> list[list[int]]:
        return [mark for mark in self.marks.get(kind, ()) if start <= self.times[mark[0]] < end]

    @cached_property
    def moments(self) -> list[int]:
        """The times of the turns that count, earliest first."""
        return sorted(filter(None, self.times))

    @cached_property
    def stretches(self) -> list[tuple[int, int]]:
        """From when to when it ran without a break."""
        times = self.moments
        breaks = [pair for pair in pairwise(times) if pair[1] - pair[0] > _BREAK_SECONDS]
        edges = [*times[:1], *(edge for pair in breaks for edge in pair), *times[-1:]]
        return list(zip(edges[::2], edges[1::2], strict=True))


class _Kept(dict[tuple[str, str], Summary]):
    """What a server has read, by index and session."""


def own_sessions(app: Hippo) -> list[Session]:
    """This person's sessions that hold something; a team's index also has others'."""
    return _own(app.index.sessions())


def own_sessions_around(app: Hippo, start: datetime, end: datetime) -> list[Session]:
    """At least those that overlap the span, and their parents. An index may spare the rest."""
    if not (between := getattr(app.index, "sessions_between", None)):
        return own_sessions(app)
    found: dict[str, Session] = {session.id: session for session in between(start, end)}
    waiting = list(found.values())
    for session in waiting:
        id = session.parent
        if id and id not in found and (parent := app.index.session(id)):
            found[id] = parent
            waiting.append(parent)
    return _own(found.values())


def _own(sessions: Iterable[Session]) -> list[Session]:
    return [session for session in sessions if session.ended and not session.owner]


def top_sessions(sessions: Iterable[Session], wanted: Iterable[Session]) -> dict[str, str]:
    """For each wanted one, the session that a person started: itself, unless it is a sub-agent."""
    parents = {session.id: session.parent for session in sessions if session.parent}
    tops = {}
    for session in wanted:
        chain = [session.id]
        while (parent := parents.get(chain[-1])) and parent not in chain:
            chain.append(parent)
        tops[session.id] = chain[-1]
    return tops


def active_between(sessions: Iterable[Session], start: datetime, end: datetime) -> list[Session]:
    return [s for s in sessions if s.started and s.ended and s.ended >= start and s.started < end]


def summary_of(app: Hippo, session: Session) -> Summary:
    if (kept := app.kept(_Kept)) is None:
        return _brought_up_to_date(app, session)
    key = app.config.index, session.id
    if key not in kept or kept[key].session != session:
        kept[key] = _brought_up_to_date(app, session)
    return kept[key]


def _brought_up_to_date(app: Hippo, session: Session) -> Summary:
    file = SUMMARIES.of(app, session.id)
    # These change when earlier turns do: by a scrub, or on turning out to be a fork's copies.
    basis = [app.config.index, str(session.started), session.scrubbed]
    revision, known = _cached(file, session, basis)
    if revision == session.revision:
        return known
    from hippo_activity.marking import mark_turns

    grew = len(known.times) < session.turns
    settled = max(0, len(known.times) - _UNSETTLED_TURNS) if grew else 0
    times, marks = mark_turns(app.index, session, settled)
    for kind, earlier in known.marks.items():
        marks[kind] = [mark for mark in earlier if mark[0] < settled] + marks.get(kind, [])
    summary = Summary(session, known.times[:settled] + times, marks)
    stored = [session.revision, basis, summary.times, summary.marks]
    try:
        write_atomic(file, json.dumps(stored, separators=(",", ":")).encode(), mode=0o600)
    except OSError as error:
        if not is_denied(error):
            app.warn(f"cannot keep summaries in {file.parent}: {error.strerror}")
    return summary


def _cached(file: Path, session: Session, basis: list[object]) -> tuple[int | None, Summary]:
    with suppress(OSError, ValueError, TypeError):
        revision, its_basis, times, marks = json.loads(file.read_bytes())
        if its_basis == basis:
            return revision, Summary(session, list(times), dict(marks))
    return None, Summary(session, [], {})
