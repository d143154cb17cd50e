"""Finds candidates while reading a bounded number of rows, however common the words are.

GIN finds rows but cannot rank them. So every turn with a rare term is scored, and of the turns with
only common terms those that have several together.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import combinations
from math import prod
from typing import Any

from hippo_core.storage import Scope, Turn
from hippo_postgres.rows import TURN, labels, lexeme, turn_from
from hippo_postgres.server import Server

_RARE_ROWS = 6000
_ROWS_A_GROUP = 1500
_COMMON_TERMS, _GROUPS = 6, 6
_TYPICAL_TERMS = 30


def frequencies(server: Server, terms: Collection[str]) -> tuple[int, dict[str, int]]:
    held = dict(
        server.rows(
            "SELECT term, sum(turns)::bigint FROM (TABLE counts UNION ALL TABLE recent_counts) c "
            "WHERE term = ANY (%s) GROUP BY term",
            ["", *terms],
        )
    )
    return held.get("", 0), {term: held.get(term, 0) for term in terms}


def search(
    server: Server,
    weights: Mapping[str, float],
    scope: Scope,
    prose: bool,
    require: Collection[str],
    limit: int,
) -> list[Turn]:
    needed = [*require, *labels(scope.agent, scope.project)]
    total, held = frequencies(server, {*weights, *needed})
    weights = {term: weight for term, weight in weights.items() if held[term]}
    if not weights or not all(held[term] for term in needed):
        return []
    within = min((held[term] for term in needed), default=total)
    shares = {term: held[term] / total for term in weights}
    rare, common = _split(weights, shares, within)
    # A required term need not be independent of the others, so the estimate can be far too low.
    probes = [(_any(rare), 4 * _RARE_ROWS + limit)] if rare else []
    rows = max(_ROWS_A_GROUP, limit)
    probes += [(group, rows) for group in _groups(common, shares, within)]
    found = _best(server, probes, weights, needed, scope, prose, limit)
    if len(found) < limit and common:
        probes += [(_any(terms), rows) for _, terms in common[:_GROUPS]]
        probes.append((_any(weights), rows))
        found = _best(server, probes, weights, needed, scope, prose, limit)
    return found


_Common = Sequence[tuple[float, list[str]]]
"""Terms by their weight, the highest first. A term's spellings share one."""


def _split(
    weights: Mapping[str, float], shares: Mapping[str, float], within: int
) -> tuple[list[str], _Common]:
    rare, rows = [], 0.0
    common: dict[float, list[str]] = {}
    for term in sorted(weights, key=lambda term: (-weights[term], shares[term])):
        if rows + shares[term] * within <= _RARE_ROWS:
            rare.append(term)
            rows += shares[term] * within
        else:
            common.setdefault(weights[term], []).append(term)
    return rare, list(common.items())


def _groups(common: _Common, shares: Mapping[str, float], within: int) -> list[str]:
    """The weightiest of the smallest sets of terms that few turns are likely to hold together."""
    common = common[:_COMMON_TERMS]
    share = [sum(shares[term] for term in terms) for _, terms in common]
    chosen: list[set[int]] = []
    for size in range(1, len(common) + 1):
        for group in map(set, combinations(range(len(common)), size)):
            few = within * prod(share[at] for at in group) <= _ROWS_A_GROUP or size == len(common)
            if few and not any(smaller <= group for smaller in chosen):
                chosen.append(group)
    chosen.sort(key=lambda group: -sum(common[at][0] for at in group))
    return [" & ".join(_any(common[at][1]) for at in group) for group in chosen[:_GROUPS]]


def _any(terms: Iterable[str]) -> str:
    return f"({' | '.join(map(lexeme, terms))})"


def _best(
    server: Server,
    probes: Sequence[tuple[str, int]],
    weights: Mapping[str, float],
    needed: Sequence[str],
    scope: Scope,
    prose: bool,
    limit: int,
) -> list[Turn]:
    bounds = {"ts >= %s": scope.since, "ts <= %s": scope.until, "session != %s": scope.not_session}
    bounds = {test: value for test, value in bounds.items() if value}
    where = " AND ".join(["prose" if prose else "NOT prose", "terms @@ %s::tsquery", *bounds])
    # `strip` unpacks a long vector once, rather than for each term that is looked for in it.
    probe = (
        f"(SELECT session, ordinal, ts, strip(terms) terms FROM searchable WHERE {where} LIMIT %s)"
    )
    values: list[Any] = [part for term, w in weights.items() for part in (lexeme(term), float(w))]
    for query, rows in probes:
        values += [" & ".join([query, *map(lexeme, needed)]), *bounds.values(), rows]
    matched = " + ".join(["(terms @@ %s::tsquery)::integer * %s"] * len(weights))
    found = server.rows(
        f"""
        SELECT {TURN} FROM (
            SELECT DISTINCT session, ordinal, ts AS moment,
                ({matched}) / (1 + 0.3 * length(terms) / {_TYPICAL_TERMS}.0::float8) AS score
            FROM ({" UNION ALL ".join([probe] * len(probes))}) AS pool
            ORDER BY score DESC, moment DESC, session, ordinal LIMIT %s
        ) AS best JOIN turns USING (session, ordinal)
        ORDER BY score DESC, moment DESC, session, ordinal
        """,
        *values,
        limit,
    )
    return [turn_from(row) for row in found]
