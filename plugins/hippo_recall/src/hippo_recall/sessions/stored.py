"""Erases from the cache of handoffs, which holds their text, and from what was made of that."""

from __future__ import annotations

from collections.abc import Callable, Collection
from contextlib import suppress
from typing import TYPE_CHECKING

from hippo_core.app import Hippo
from hippo_core.stored_data import StoredData, holds_text

if TYPE_CHECKING:
    from hippo_recall.sessions.handoffs import Handoff

_CACHES = "derived/handoffs-*"


class HandoffTerms(StoredData):
    rebuildable_in_home = (_CACHES,)

    def erase_sessions(self, app: Hippo, sessions: Collection[str]) -> None:
        _erase(app, lambda handoff: handoff.session in sessions)

    def erase_text(self, app: Hippo, clean: Callable[[str], str]) -> None:
        _erase(app, lambda handoff: holds_text(handoff, clean))


def _erase(app: Hippo, is_affected: Callable[[Handoff], bool]) -> None:
    import shutil

    from hippo_recall.hookspecs import hippo_items_erased
    from hippo_recall.search.term_cache import all_data
    from hippo_recall.sessions.handoffs import CACHE_FILE, Handoff

    cached = map(Handoff._make, all_data(app.home / CACHE_FILE))
    if texts := [handoff.text for handoff in cached if is_affected(handoff)]:
        app.plugins.call(hippo_items_erased, app, texts)
    for folder in app.home.glob(_CACHES):
        with suppress(FileNotFoundError):
            shutil.rmtree(folder)
