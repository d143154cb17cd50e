"""Offers handoffs to `recall`: those that were declared, and those that teammates shared.

One that hippo derived is a session's last answer, and is found as that turn.
"""

import shlex
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import cache, cached_property, partial
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, NamedTuple

from hippo_core import clock, records
from hippo_core.app import Hippo
from hippo_core.recallable import Asking, Item
from hippo_core.storage import Redacted, Session
from hippo_core.text import one_line
from hippo_core.workspace import Workspace
from hippo_recall.search.term_cache import Entry, Shelf, TermCache

if TYPE_CHECKING:
    from hippo_core.history import Erasure

CACHE_FILE = "derived/handoffs-1/terms.sqlite"
# `hippo_core.sessions` has these too, but is slow to import and needed only when a file changed.
_OWN, _SHARED = ".hippo/sessions", ".hippo/handoffs"
_FACTORS = {"a handoff": 1.2}


class Handoff(NamedTuple):
    """Its texts are redacted."""

    session: str
    text: str
    at: float
    agent: str | None
    owner: str | None
    task: str | None
    branch: str | None
    root: str
    shared_as: str | None = None
    """Its name, if it was read from the shared ones."""

    @property
    def ended(self) -> datetime:
        return datetime.fromtimestamp(self.at, UTC)


class Handoffs:
    """Like history, they are searched from anywhere. Nothing is read until a search asks."""

    name = "handoffs"
    follows_scope = True

    def __init__(self, app: Hippo, asking: Asking, *, keeps: bool = True) -> None:
        """Without `keeps`, not even the cache is written."""
        self._app, self._asking, self._keeps = app, asking, keeps

    def of(self, session_start: str) -> list[Handoff]:
        """Those of the sessions whose ids start so, newest first."""
        rows = self._cache.newest(session_start=session_start) if self._cache else ()
        return [Handoff(*row) for row in rows]

    def newest(self, limit: int) -> list[Handoff]:
        return [Handoff(*row) for row in (self._cache.newest(limit) if self._cache else ())]

    def frequencies(self, terms: Collection[str]) -> tuple[int, Mapping[str, int]]:
        return (self._cache.total, self._cache.frequencies(terms)) if self._cache else (0, {})

    def search(
        self, weights: Mapping[str, float], *, require: Collection[str], limit: int
    ) -> Iterator[Item]:
        return self._items(self._cache.weightiest(weights, require, limit) if self._cache else ())

    def foremost(self, limit: int) -> Iterator[Item]:
        return self._items(self._cache.newest(limit) if self._cache else ())

    def delivered(self, items: Sequence[Item]) -> None:
        """Being found changes no handoff."""

    def forget(self, id: str) -> None:
        """A handoff is forgotten with its session."""

    @cached_property
    def _cache(self) -> TermCache | None:
        app, scope = self._app, self._asking.scope
        if not (shelves := list(self._shelves())):
            return None
        hidden = [*app.excluded_sessions(), *filter(None, [scope.not_session])]
        found = TermCache(app, app.home / CACHE_FILE, shelves, scope, hidden, keeps=self._keeps)
        return found if found.total else None

    def _shelves(self) -> Iterator[Shelf]:
        app, here, project = self._app, self._asking.workspace, self._asking.scope.project
        roots = [*([here.root] if here else []), *([] if app.confined else app.registered_roots)]
        erased = cache(partial(_erased, app))
        readers = {_OWN: partial(_declared, erased), _SHARED: partial(_shared, app, erased)}
        for root in dict.fromkeys(roots):
            if project and project != app.project(root):
                continue
            if app.config.exclude and app.exclusion.holds(root):
                continue
            opened = cache(partial(self._workspace, root))
            for folder, read in readers.items():
                if here.holds(folder) if here and here.root == root else (root / folder).is_dir():
                    yield Shelf(root, folder, opened, read, folder == _OWN)

    def _workspace(self, root: Path) -> Workspace:
        here = self._asking.workspace
        return here if here and here.root == root else self._app.open_for_reading(root)

    def _items(self, rows: Sequence[Sequence[object]]) -> Iterator[Item]:
        for handoff in map(Handoff._make, rows):
            session = told_of(self._app, handoff)
            if not (session and handoff.shared_as and self._is_last_answer(handoff, session)):
                yield self._item(handoff, session)

    def _is_last_answer(self, handoff: Handoff, session: Session) -> bool:
        last = self._app.index.around(session.id, session.turns, 2)
        return any(turn.text.strip() == handoff.text for turn in last)

    def _item(self, handoff: Handoff, session: Session | None) -> Item:
        project = self._app.project(Path(handoff.root))
        owner = handoff.owner if handoff.shared_as else None
        facts = [
            owner and f"shared by {owner}",
            handoff.agent,
            PurePath(project).name,
            clock.local_time(handoff.ended),
            f"task: {one_line(handoff.task, 110)}" if handoff.task and not session else None,
        ]
        command = f"hippo resume {shlex.quote(handoff.session)}"
        fields = {
            "session": handoff.session,
            "ts": handoff.ended,
            "agent": handoff.agent,
            "project": project,
            "owner": owner,
            "task": handoff.task,
            "command": command,
        }
        return Item(
            "handoff",
            handoff.shared_as or handoff.session,
            Redacted(handoff.text),
            ", ".join(filter(None, facts)),
            factors=_FACTORS,
            fields=fields,
            command=command,
            session=session.id if session else "",
        )


def told_of(app: Hippo, handoff: Handoff) -> Session | None:
    """Its session, if history has that. Two people may give their sessions the same id."""
    session = app.index.session(handoff.session)
    if session and handoff.shared_as:
        owner = session.owner or app.owner_in(Path(handoff.root))
        return session if owner == handoff.owner else None
    return session


def _erased(app: Hippo) -> "Erasure":
    from hippo_core.history import all_erased

    return all_erased(app)


def _declared(erased: "Callable[[], Erasure]", workspace: Workspace, path: str) -> Iterator[Entry]:
    # Nearly all records are derived, and this tells so without the slow, strict reading.
    values = records.read_values(workspace.store.read(path) or b"{}", path)
    if "handoff" not in str(values.get("declared")):
        return
    from hippo_core.sessions import SessionRecord

    record = records.load(SessionRecord, workspace.store, path)
    if record and record.handoff and (at := record.ended or record.started):
        told = record.handoff, at.timestamp(), record.tool, record.owner, record.task
        yield from _entries(erased(), Handoff(record.id, *told, record.branch, str(workspace.root)))


def _shared(
    app: Hippo, erased: "Callable[[], Erasure]", workspace: Workspace, path: str
) -> Iterator[Entry]:
    from hippo_core.sessions import record_path, shared_at

    # What `exclude` hides is left out when asked for, since the setting may change.
    with app.showing_hidden():
        if not (found := shared_at(workspace, path)):
            return
    name, shared = found
    own = workspace.store.read(record_path(shared.session))
    if not (own and records.read_values(own, shared.session).get("shared_as") == name):
        told = shared.handoff, shared.ended.timestamp(), shared.tool, shared.owner, None
        yield from _entries(
            erased(), Handoff(shared.session, *told, shared.branch, str(workspace.root), name)
        )


def _entries(erased: "Erasure", handoff: Handoff) -> Iterator[Entry]:
    from hippo_core.redaction import redact

    if handoff.session in erased.sessions:
        return

    def line(text: str | None, limit: int) -> str | None:
        return text and one_line(erased.clean(redact(text)), limit)

    handoff = handoff._replace(
        text=erased.clean(redact(handoff.text)),
        agent=line(handoff.agent, 60),
        owner=line(handoff.owner, 60),
        task=line(handoff.task, 300),
        branch=line(handoff.branch, 300),
    )
    yield Entry(handoff.session, handoff.agent, handoff.at, handoff.text, handoff)
