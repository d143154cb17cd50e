"""A session reduced to times and turn numbers, cached so that views need not read its text."""

import json
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from hippo_activity.plugin import SUMMARIES
from hippo_core.app import Hippo
from hippo_core.errors import is_denied
from hippo_core.files import write_atomic
from hippo_core.storage import Session

# A session's last turns may still be completed, or be calls that await their results.
_UNSETTLED_TURNS = 100


class Summary(NamedTuple):
    session: Session
    times: list[int]
    """Each turn's time in Unix seconds, by ordinal; 0 for copies and a harness's text."""
    marks: dict[str, list[list[int]]]
    """By kind, each marked ordinal; then for a failure a checksum, and for a result its call."""

    def marked(self, kind: str, start: float, end: float) -> list[list[int]]:
        return [mark for mark in self.marks.get(kind, ()) if start <= self.times[mark[0]] < end]


def own_sessions(app: Hippo) -> list[Session]:
    """This person's sessions that hold something; a team's index also has others'."""
    return [session for session in app.index.sessions() if session.ended and not session.owner]


def top_sessions(sessions: Iterable[Session]) -> dict[str, str]:
    """For each session, the one that a person started: itself, unless it is a sub-agent."""
    parents = {session.id: session.parent for session in sessions}
    tops = {}
    for id in parents:
        chain = [id]
        while (parent := parents.get(chain[-1])) and parent not in chain:
            chain.append(parent)
        tops[id] = chain[-1]
    return tops


def active_between(sessions: Iterable[Session], start: datetime, end: datetime) -> list[Session]:
    return [s for s in sessions if s.started and s.ended and s.ended >= start and s.started < end]


def summary_of(app: Hippo, session: Session) -> Summary:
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
