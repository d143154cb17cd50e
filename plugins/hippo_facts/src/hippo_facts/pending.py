"""Episodes that wait in the inbox, for `recall` and `ask-canon`. Never a secret-bearing one."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.recallable import Item
from hippo_core.redaction import redact
from hippo_core.terms import index_terms, terms
from hippo_core.text import one_line
from hippo_facts.entity import Entity
from hippo_facts.episode import Episode
from hippo_facts.inbox import list_inbox
from hippo_facts.past import Claimed, parted, past_values
from hippo_facts.vault import Vault

_SHOWN = 5
_REMEMBERED = re.compile(r"ep-[0-9A-Z]{26}")


class Pending:
    name = "memories"

    def __init__(
        self, app: Hippo, vault: Vault, episodes: Iterable[Episode], about: Iterable[Entity] = ()
    ) -> None:
        self._app, self._vault, self._about = app, vault, list(about)
        self._terms = {
            episode: set(
                index_terms(" ".join((episode.statement, *episode.about)), prose=True).split()
            )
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
        told = ((episode, self._still_true(episode)) for episode in best)
        return list(islice((_item(*each) for each in told if each[1]), min(limit, _SHOWN)))

    def _still_true(self, episode: Episode) -> str:
        """Without the values that lost since it was written."""
        past = (*self._past, *self._past_of(episode.about))
        return parted(episode.statement, (e for e in past if _lost_after(e, episode)))[0]

    @cached_property
    def _past(self) -> list[Claimed]:
        ruled = {each.entity for each in self._vault.disputes(settled=True)}
        given = (each for entity in self._about for each in past_values(self._vault, entity))
        return [*given, *self._past_of(ruled)]

    def _past_of(self, names: Iterable[str]) -> Iterator[Claimed]:
        for name in names:
            with suppress(HippoError):
                if entity := self._vault.find(name):
                    yield from past_values(self._vault, entity)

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


def pending_about(
    app: Hippo, vault: Vault, question: str, entities: Iterable[Entity]
) -> list[dict[str, Any]]:
    weights = dict.fromkeys(terms(question), 1.0)
    pending = Pending(app, vault, list_inbox(app, vault), entities)
    items = pending.search(weights, require=(), limit=_SHOWN)
    return [{"id": item.id, "text": one_line(item.text, 400), **item.fields} for item in items]


def _lost_after(past: Claimed, episode: Episode) -> bool:
    """A later report of the old value may be news."""
    fact = past.entity.facts[past.field]
    with suppress(ValueError):
        return episode.at.replace(microsecond=0) <= clock.parse_time(fact.at or "")
    return False


def _item(episode: Episode, text: str) -> Item:
    fields = {"by": episode.agent, "at": clock.format_time(episode.at)}
    label = f"pending, by {episode.agent}"
    return Item("episode", episode.id, redact(text), label, fields=fields)
