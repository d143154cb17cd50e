"""The records that plugins offer. One that fails is named, and costs a search only its own."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import TypeVar

from hippo_core.app import Hippo
from hippo_core.errors import describe
from hippo_core.hookspecs import hippo_recallables
from hippo_core.recallable import Asking, Item, Recallable

_Answer = TypeVar("_Answer")


def offered_records(app: Hippo, asking: Asking) -> list["Contained"]:
    found = []
    for plugin, offered in app.plugins.answers(hippo_recallables, app, asking):
        with app.as_warning(), app.plugins.blaming(plugin):
            found.append(Contained(app, plugin, offered))
    return found


class Contained:
    def __init__(self, app: Hippo, plugin: str, offered: Recallable) -> None:
        self._app, self._plugin, self._offered = app, plugin, offered
        self.name = offered.name
        self.follows_scope = bool(getattr(offered, "follows_scope", False))

    def frequencies(self, terms: Collection[str]) -> tuple[int, Mapping[str, int]]:
        return self._ask(lambda: self._offered.frequencies(terms)) or (0, {})

    def search(
        self, weights: Mapping[str, float], *, require: Collection[str], limit: int
    ) -> list[Item]:
        search = self._offered.search
        return self._ask(lambda: list(search(weights, require=require, limit=limit))) or []

    def foremost(self, limit: int) -> list[Item]:
        return self._ask(lambda: list(self._offered.foremost(limit))) or []

    def pinned(self) -> list[Item]:
        return self._ask(lambda: list(getattr(self._offered, "pinned", tuple)())) or []

    def by_id(self, ids: Collection[str]) -> list[Item]:
        offer = getattr(self._offered, "by_id", None)
        return (offer and self._ask(lambda: list(offer(ids)))) or []

    def stamp(self) -> str:
        return self._ask(getattr(self._offered, "stamp", str)) or ""

    def texts(self) -> Iterator[str]:
        yield from self._ask(lambda: list(getattr(self._offered, "texts", tuple)())) or ()

    def delivered(self, items: Sequence[Item]) -> None:
        self._ask(lambda: self._offered.delivered(items))

    def forget(self, id: str) -> str | None:
        return self._offered.forget(id)

    def _ask(self, question: Callable[[], _Answer]) -> _Answer | None:
        try:
            return question()
        except Exception as error:
            self._app.warn(f"the plugin {self._plugin} failed: {describe(error)}")
            return None
