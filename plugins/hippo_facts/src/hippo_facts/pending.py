"""Episodes that wait in the inbox, for `recall` and `ask-canon`. Never a secret-bearing one."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.recallable import Item
from hippo_core.redaction import redact
from hippo_core.terms import terms
from hippo_core.text import one_line
from hippo_facts.episode import Episode
from hippo_facts.inbox import list_inbox
from hippo_facts.vault import Vault

_SHOWN = 5
_REMEMBERED = re.compile(r"ep-[0-9A-Z]{26}")


class Pending:
    name = "memories"

    def __init__(self, app: Hippo, vault: Vault, episodes: Iterable[Episode]) -> None:
        self._app, self._vault = app, vault
        self._terms = {
            episode: set(terms(" ".join((episode.statement, *episode.about))))
            for episode in episodes
            if not episode.secret
        }

    def frequencies(self, terms: Collection[str]) -> tuple[int, Mapping[str, int]]:
        held = {term: sum(term in own for own in self._terms.values()) for term in terms}
        return len(self._terms), held

    def search(
        self, weights: Mapping[str, float], *, require: Collection[str], limit: int
    ) -> list[Item]:
        scores = {
            episode: sum(weights[term] for term in own.intersection(weights))
            for episode, own in self._terms.items()
            if own.issuperset(require) and not own.isdisjoint(weights)
        }
        best = sorted(scores, key=scores.__getitem__, reverse=True)
        return list(map(_item, best[: min(limit, _SHOWN)]))

    def foremost(self, limit: int) -> Iterable[Item]:
        return ()

    def delivered(self, items: Sequence[Item]) -> None:
        """Being recalled does not change an episode."""

    def forget(self, id: str) -> str | None:
        """Also one that is not offered, such as a secret that waits to be sealed."""
        from hippo_core.history import forget_items, unique_id

        waiting = {each.id: each for each in list_inbox(self._app, self._vault)}
        if not any(each.casefold().startswith(id.casefold()) for each in waiting) or len(id) < 4:
            return None
        id = unique_id(id, waiting, "episode", "hippo sleep --dry-run")
        forget_items(self._app, {id: waiting[id].statement})
        return id


def written_by_hand(app: Hippo, vault: Vault) -> Pending:
    """`remember` also makes a memory, so `recall` would show its episodes twice."""
    episodes = (each for each in list_inbox(app, vault) if not _REMEMBERED.fullmatch(each.id))
    return Pending(app, vault, episodes)


def pending_about(app: Hippo, vault: Vault, question: str) -> list[dict[str, Any]]:
    weights = dict.fromkeys(terms(question), 1.0)
    items = Pending(app, vault, list_inbox(app, vault)).search(weights, require=(), limit=_SHOWN)
    return [{"id": item.id, "text": one_line(item.text, 400), **item.fields} for item in items]


def _item(episode: Episode) -> Item:
    fields = {"by": episode.agent, "at": clock.format_time(episode.at)}
    label = f"pending, by {episode.agent}"
    return Item("episode", episode.id, redact(episode.statement), label, fields=fields)
