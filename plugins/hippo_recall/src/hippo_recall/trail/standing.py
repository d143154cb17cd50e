"""How far a past session's work still holds."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.hookspecs import hippo_branch
from hippo_core.real_paths import real_path
from hippo_core.storage import Session
from hippo_core.work import lines_of
from hippo_recall.trail import tables
from hippo_recall.trail.reading import Past, Trail

_MOST = 0.6
_FEWEST_LINES = 3
_LARGEST_FILE = 2 << 20
# Until then it may simply be waiting for a review.
_ABANDONED_AFTER = timedelta(days=7)


class Standing(NamedTuple):
    landed: bool | None = None
    remarks: tuple[str, ...] = ()
    """A few words each, such as `landed`. Empty where nothing is known."""


def standings(app: Hippo, sessions: Iterable[Session]) -> dict[str, Standing]:
    """For each of a few sessions, by id. A sub-agent has the standing of its parent."""
    projects: dict[str, list[str]] = {}
    for session in sessions:
        projects.setdefault(session.project or "", []).append(session.id)
    found = {id: Standing() for ids in projects.values() for id in ids}
    for project, ids in projects.items():
        if (trail := Trail(app, project)).file.exists():
            with app.as_warning():
                pasts = {id: past for id in ids for past, _ in trail.labelled("member", id)}
                known = standings_in(trail, list(pasts.values()), Path(project))
                found |= {id: known[past.id] for id, past in pasts.items()}
    return found


def standings_in(trail: Trail, sessions: Sequence[Past], copy: Path) -> dict[str, Standing]:
    """`copy` is the working copy in which to look for what they wrote."""
    landed = _landed(trail, sessions)
    return {past.id: _standing(trail, past, landed[past.id], copy) for past in sessions}


def repository_stamp(app: Hippo, project: Path) -> str:
    branch = app.plugins.first(hippo_branch, project)
    return branch.stamp if branch else ""


def _standing(trail: Trail, past: Past, landed: bool | None, copy: Path) -> Standing:
    remarks = ["landed"] if landed else []
    if landed is False:
        is_old = clock.now() - past.ended > _ABANDONED_AFTER
        remarks.append("never landed" if is_old else "has not landed")
    lines = trail.lines(past)
    removers = Counter(remover for _, _, remover in lines if remover)
    for remover, removed in removers.most_common(1):
        if removed >= _MOST * len(lines):
            undone = f"session {remover} later undid or replaced most of it"
            return Standing(landed, (*remarks, undone))
    # A replay would compare the past with today's files.
    if (
        landed
        and len(lines) >= _FEWEST_LINES
        and not trail.is_replay
        and is_gone(trail, past, copy)
    ):
        remarks.append("its files have changed much since")
    return Standing(landed, tuple(remarks))


def is_gone(trail: Trail, past: Past, copy: Path) -> bool:
    """Whether the working copy lacks most of what the session wrote."""
    lines = trail.lines(past)
    texts = {path: _text(copy, path) for path in {path for path, _, _ in lines}}
    missing = sum(line not in texts[path] for path, line, _ in lines)
    return bool(lines) and missing >= _MOST * len(lines)


def _text(copy: Path, path: str) -> str:
    with suppress(OSError):
        if (real := real_path(copy, path)) and (copy / real).is_file():
            with (copy / real).open("rb") as file:
                return b"".join(lines_of(file.read(_LARGEST_FILE))).decode(errors="replace")
    return ""


def _landed(trail: Trail, sessions: Sequence[Past]) -> dict[str, bool | None]:
    """Work is mostly merged between two sessions, when no ingest runs."""
    app, found = trail.app, {s.id: None if s.landed is None else bool(s.landed) for s in sessions}
    waiting = [past for past in sessions if found[past.id] is False and not trail.is_replay]
    stamp = repository_stamp(app, Path(trail.project)) if waiting else ""
    if behind := [past.id for past in waiting if past.judged != stamp]:
        from hippo_core.work import work_of

        works = work_of(app, list(filter(None, map(app.index.session, behind))))
        found |= {work.session: work.landed for work in works}
        with (
            suppress(OSError, sqlite3.Error),
            tables.writing(app, trail.file, wait=0) as kept,
            kept,
        ):
            rows = [(work.landed, stamp, work.session) for work in works]
            kept.executemany("UPDATE sessions SET landed = ?, judged = ? WHERE id = ?", rows)
    return found
