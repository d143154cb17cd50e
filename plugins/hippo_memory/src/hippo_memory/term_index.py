"""Finds a store's candidates for a query, without reading all that hold a common term."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from heapq import nlargest

from hippo_memory.memory import IS_TOOL_OUTPUT, Memory
from hippo_memory.store import MemoryStore

_COMMON = 2000
"""A term that more memories hold is looked up for candidates, not read through."""
_CANDIDATES = 1000


class TermIndex:
    def __init__(self, store: MemoryStore, *, archived: bool, tool_output: bool = True) -> None:
        store.catch_up()
        self.store = store
        self._wanted = "TRUE" if tool_output else f"NOT {IS_TOOL_OUTPUT}"
        self._statuses = "('active', 'archived')" if archived else "('active')"
        self._in_scope = "archived IN (0, 1)" if archived else "archived = 0"
        self._held: dict[str, int] = {}

    @cached_property
    def total(self) -> int:
        rows = self.store.sql(f"SELECT count(*) FROM memories WHERE status IN {self._statuses}")
        return rows[0][0] if rows else 0

    def frequencies(self, terms: Collection[str]) -> dict[str, int]:
        holders = f"SELECT count(*) FROM postings WHERE term = value AND {self._in_scope}"
        unknown = json.dumps([term for term in terms if term not in self._held])
        self._held.update(self.store.sql(f"SELECT value, ({holders}) FROM json_each(?)", unknown))
        return {term: self._held.get(term, 0) for term in terms}

    def search(
        self, weights: Mapping[str, float], require: Collection[str], limit: int
    ) -> list[Memory]:
        """Weightiest first, and among equals those that will last longest."""
        held = self.frequencies({*weights, *require})
        rarest_first = sorted(weights, key=held.__getitem__)
        common = [term for term in rarest_first if held[term] > _COMMON]
        scores: dict[int, float] = defaultdict(float)
        for term in rarest_first[: len(rarest_first) - len(common)]:
            for number in self._holding([term], _COMMON):
                scores[number] += weights[term]
        if require:
            candidates = set(self._holding(sorted(require, key=held.__getitem__), _COMMON))
        else:
            candidates = set(nlargest(_CANDIDATES, scores, key=lambda n: (scores[n], n)))
            for together in {*((term,) for term in common), tuple(common[:2]), tuple(common)}:
                candidates.update(self._holding(together, limit) if together else ())
        among = f"term = ? AND {self._in_scope} AND number IN (SELECT value FROM json_each(?))"
        numbers = json.dumps(list(candidates))
        for term in common:
            for (number,) in self.store.sql(
                f"SELECT number FROM postings WHERE {among}", term, numbers
            ):
                scores[number] += weights[term]
        return self.store.select(
            "JOIN (SELECT CAST(key AS INTEGER) AS number, value AS score FROM json_each(?)) "
            f"USING (number) WHERE {self._wanted} "
            "ORDER BY score DESC, pinned DESC, fades DESC LIMIT ?",
            json.dumps({number: scores[number] for number in candidates}),
            limit,
        )

    def likely_strongest(self, limit: int) -> list[Memory]:
        """Strength changes with time, so no index has it; these two orders come close."""
        orders = ("pinned DESC, fades DESC", "last_used DESC")
        clauses = (
            f"WHERE status = 'active' AND {self._wanted} ORDER BY {order} LIMIT ?"
            for order in orders
        )
        return [memory for clause in clauses for memory in self.store.select(clause, limit)]

    def pinned(self, limit: int) -> list[Memory]:
        chosen = f"WHERE status = 'active' AND pinned = 1 AND {self._wanted}"
        return self.store.select(f"{chosen} ORDER BY number DESC LIMIT ?", limit)

    def with_ids(self, ids: Collection[str]) -> list[Memory]:
        among = "id IN (SELECT value FROM json_each(?))"
        return self.store.select(f"WHERE {among} AND +status = 'active'", json.dumps(list(ids)))

    @property
    def stamp(self) -> str:
        newest = "SELECT id FROM memories ORDER BY number DESC LIMIT 1"
        return f"{self.store.sql(newest)} {self.total}"

    def lasting_texts(self, limit: int) -> list[str]:
        chosen = f"SELECT text FROM memories WHERE status = 'active' AND {self._wanted}"
        rows = self.store.sql(f"{chosen} ORDER BY pinned DESC, fades DESC LIMIT ?", limit)
        return [text for (text,) in rows]

    def _holding(self, terms: Sequence[str], limit: int) -> list[int]:
        """The newest memories with all of the terms, of which the rarest comes first."""
        also = (
            " AND EXISTS (SELECT 1 FROM postings"
            " WHERE term = ? AND archived = first.archived AND number = first.number)"
        )
        # SQLite bounds a statement's depth. Core checks the whole phrase afterwards.
        terms = terms[:50]
        rows = self.store.sql(
            f"SELECT number FROM postings AS first WHERE term = ? AND {self._in_scope}"
            f"{also * (len(terms) - 1)} ORDER BY number DESC LIMIT ?",
            *terms,
            limit,
        )
        return [number for (number,) in rows]
