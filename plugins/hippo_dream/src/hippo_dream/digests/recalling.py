"""Offers each outcome, open item and lesson to `recall`."""

from __future__ import annotations

import shlex
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.recallable import Asking, Item
from hippo_core.storage import Redacted, Session
from hippo_core.workspace import Workspace
from hippo_dream.stored import DIGESTS

if TYPE_CHECKING:
    from hippo_recall.search.term_cache import TermCache

_LEAD = "A model's reading: "


class Digests:
    """Like history, they are searched from anywhere. Nothing is read until a search asks."""

    name = "digests"
    follows_scope = True

    def __init__(self, app: Hippo, asking: Asking) -> None:
        self._app, self._asking = app, asking

    def frequencies(self, terms: Collection[str]) -> tuple[int, Mapping[str, int]]:
        return (self._cache.total, self._cache.frequencies(terms)) if self._cache else (0, {})

    def search(
        self, weights: Mapping[str, float], *, require: Collection[str], limit: int
    ) -> Iterable[Item]:
        return map(
            self._item, self._cache.weightiest(weights, require, limit) if self._cache else ()
        )

    def foremost(self, limit: int) -> Iterable[Item]:
        return map(self._item, self._cache.newest(limit) if self._cache else ())

    def delivered(self, items: Sequence[Item]) -> None:
        """Being found changes no digest."""

    def forget(self, id: str) -> str | None:
        from hippo_dream.digests.erasing import forget_entry

        return forget_entry(self._app, id)

    @cached_property
    def _cache(self) -> TermCache | None:
        if not (workspaces := list(self._workspaces())):
            return None
        from hippo_dream.digests.cache import open_cache

        return open_cache(self._app, workspaces, self._ends, self._asking.scope)

    @cached_property
    def _ends(self) -> dict[str, float]:
        return {id: s.ended.timestamp() if s.ended else 0 for id, s in self._sessions.items()}

    def _workspaces(self) -> Iterator[Workspace]:
        """Those with digests. Opening the others would slow every search."""
        here = self._asking.workspace
        if here and here.holds(DIGESTS):
            yield here
        for root in self._app.registered_roots:
            if not (here and root == here.root) and (root / DIGESTS).is_dir():
                with self._app.as_warning():
                    if (other := self._app.open_for_reading(root)).holds(DIGESTS):
                        yield other

    @cached_property
    def _sessions(self) -> dict[str, Session]:
        """History has neither what `exclude` hides, nor the sessions of a clone's digests."""
        scope = self._asking.scope
        return {
            session.id: session for session in self._app.index.sessions() if scope.covers(session)
        }

    def _item(self, data: list[Any]) -> Item:
        from hippo_dream.digests.cache import entry_of

        entry = entry_of(data, self._ends)
        session = self._sessions[entry.session]
        command = f"hippo show session {shlex.quote(session.id)}"
        command += "" if entry.ordinal is None else f" --around {entry.ordinal}"
        facts = (
            " ".join(entry.kind.split()),
            "holds only if the work landed" if entry.needs_landing else "",
            session.agent,
            PurePath(session.project or "").name,
            clock.local_time(entry.at) if entry.at else "",
        )
        fields = {
            "type": entry.kind,
            "session": session.id,
            "ordinal": entry.ordinal,
            "ts": entry.at,
            "agent": session.agent,
            "project": session.project,
            "files": entry.files,
            "notes": entry.notes,
            "needs_landing": entry.needs_landing,
            "command": command,
        }
        return Item(
            "digest",
            entry.id,
            Redacted(entry.text),
            ", ".join(filter(None, facts)),
            _LEAD,
            fields=fields,
            command=command,
            session=session.id,
            ordinal=entry.ordinal,
        )
