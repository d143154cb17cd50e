"""An index without the sessions that `exclude` hides."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager

from hippo_core.storage import (
    Bookmark,
    Index,
    IndexWriter,
    Mention,
    NewTurn,
    Scope,
    Session,
    Team,
    Turn,
)


class VisibleIndex:
    """A hidden session is answered for like one that never existed."""

    def __init__(self, whole: Index, hidden: Callable[[], Collection[str]]) -> None:
        self._whole, self._hidden = whole, hidden

    @property
    def team(self) -> Team | None:
        return self._whole.team

    def writer(self, *, wait: float) -> AbstractContextManager[IndexWriter]:
        return self._whole.writer(wait=wait)

    def bookmarks(self) -> Mapping[str, Bookmark]:
        return self._whole.bookmarks()

    def forgotten(self) -> Collection[str]:
        return self._whole.forgotten()

    def check(self) -> str | None:
        return self._whole.check()

    def export(self, session: str) -> Iterable[NewTurn]:
        return () if session in self._hidden() else self._whole.export(session)

    def session(self, id: str) -> Session | None:
        return None if id in self._hidden() else self._whole.session(id)

    def sessions(self, *, prefix: str = "", after_revision: int = 0) -> Sequence[Session]:
        hidden = self._hidden()
        found = self._whole.sessions(prefix=prefix, after_revision=after_revision)
        return [session for session in found if session.id not in hidden]

    def turns(self, session: str, start: int = 0, stop: int | None = None) -> Iterable[Turn]:
        return () if session in self._hidden() else self._whole.turns(session, start, stop)

    def around(self, session: str, ordinal: int, reach: int) -> Sequence[Turn]:
        return () if session in self._hidden() else self._whole.around(session, ordinal, reach)

    def mentions(self, session: str) -> Iterable[tuple[int, Mention]]:
        return () if session in self._hidden() else self._whole.mentions(session)

    def search(
        self,
        weights: Mapping[str, float],
        scope: Scope,
        *,
        prose: bool,
        require: Collection[str],
        limit: int,
    ) -> Sequence[Turn]:
        hidden, asked = self._hidden(), limit
        while True:
            found = self._whole.search(weights, scope, prose=prose, require=require, limit=asked)
            shown = [turn for turn in found if turn.session not in hidden]
            if len(shown) >= limit or len(found) < asked:
                return shown[:limit]
            asked *= 8

    def frequencies(self, terms: Collection[str]) -> tuple[int, Mapping[str, int]]:
        total, held = self._whole.frequencies(terms)
        if not self._hidden():
            return total, held
        # Or the correction of a typo would spell out a hidden session's words.
        return total, {term: n if n and self._shows(term) else 0 for term, n in held.items()}

    def _shows(self, term: str) -> bool:
        return any(
            self.search({term: 1.0}, Scope(), prose=prose, require=(), limit=1)
            for prose in (True, False)
        )
