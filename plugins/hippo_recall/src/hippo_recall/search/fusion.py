"""Ranks by words and meaning together, as a weighted sum of their z-scores."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from heapq import nlargest
from math import prod
from statistics import fmean, pstdev

from hippo_core.app import Hippo
from hippo_core.notes import Note
from hippo_core.redaction import redact
from hippo_core.storage import Index, Redacted, Scope
from hippo_recall.meaning import Likeness, Meaning
from hippo_recall.search.embedded import passages
from hippo_recall.search.hits import Hit, Results
from hippo_recall.search.query import Query
from hippo_recall.search.ranking import best_first
from hippo_recall.search.scoring import Bag, term_scores
from hippo_recall.search.speakers import speakers_share
from hippo_recall.search.turn_search import SESSION_EFFECT, timed

POOL = 30
"""At least this many of the best by words, and by meaning, are ranked together."""
_MEANING_WEIGHT = 0.5
# A few candidates that differ little must not have their differences blown up.
_LEAST_WORD_SPREAD, _LEAST_LIKENESS_SPREAD = 1.0, 0.05
_MAX_REPEATS = 10


def with_meaning(
    app: Hippo,
    meaning: Meaning,
    text: str,
    query: Query,
    by_words: Results,
    notes: Sequence[Note],
    scope: Scope | None,
    pool: int,
    documents: Iterable[Note] = (),
) -> list[Hit]:
    """The hits by words and those that mean the same, best first. No scope means no turns."""
    if set(query.terms) <= set(query.period_terms):
        return by_words.hits
    offered = list(passages(notes, by_words.recallables, documents))
    likeness = meaning.compare(redact(text), [text for text, _ in offered], scope)
    near = list(_near_passages(offered, likeness, query))
    alike = {hit.identity: hit.likeness for hit in near}
    hits = {}
    for hit in by_words.hits:
        found = alike.get(hit.identity)
        if hit.turn:
            found = likeness.turns.get((hit.turn.session, hit.turn.ordinal))
        hits[hit.identity] = hit._replace(likeness=found)
    near = [hit for hit in near if (hit.likeness or 0) >= likeness.enough][:pool]
    if scope:
        near += _near_turns(app.index, likeness, query, by_words.weights, pool)
    for hit in near:
        hits.setdefault(hit.identity, hit)
    return _fused(list(hits.values()), query)


def _near_passages(
    offered: Sequence[tuple[Redacted, Hit]], likeness: Likeness, query: Query
) -> Iterator[Hit]:
    measured = [(text, hit) for text, hit in offered if text in likeness.texts]
    seen = set()
    for text, hit in sorted(measured, key=lambda pair: -likeness.texts[pair[0]]):
        if hit.identity not in seen and query.phrases_stand_in(text):
            seen.add(hit.identity)
            yield hit._replace(likeness=likeness.texts[text])


def _near_turns(
    index: Index, likeness: Likeness, query: Query, weights: Mapping[str, float], pool: int
) -> list[Hit]:
    hits: dict[Hashable, Hit] = {}
    near = ((alike, key) for key, alike in likeness.turns.items() if alike >= likeness.enough)
    for alike, (session, ordinal) in nlargest(pool * _MAX_REPEATS, near):
        for turn in index.turns(session, ordinal, ordinal + 1):
            if not (turn.is_original and query.phrases_stand_in(turn.text)):
                continue
            matches = term_scores(weights, (Bag.of(turn.text, query.forms), 1))
            # Its words were too weak for the word search, so they count as a stray mention.
            factors = {"a stray mention": 1 - SESSION_EFFECT} if matches else {}
            hit = Hit("turn", turn.text, matches, factors, turn, likeness=alike)
            if first := hits.get(hit.identity):
                hits[hit.identity] = first._replace(repeats=first.repeats + 1)
            else:
                hits[hit.identity] = hit._replace(session=index.session(session))
        if len(hits) == pool:
            break
    return list(hits.values())


def _fused(hits: Sequence[Hit], query: Query) -> list[Hit]:
    """The sum is scaled back to the words' units, so that their part of a score stays as it is."""
    measured = [hit.likeness for hit in hits if hit.likeness is not None]
    if not measured:
        return best_first(hits)
    word_spread = max(pstdev(hit.score for hit in hits), _LEAST_WORD_SPREAD)
    unit = _MEANING_WEIGHT * word_spread / max(pstdev(measured), _LEAST_LIKENESS_SPREAD)
    # What has no vector, such as a tool's text, is neither helped nor harmed: its z-score is 0.
    usual = fmean(measured)
    fused = []
    for hit in hits:
        alike = usual if hit.likeness is None else hit.likeness
        fused.append(hit._replace(meaning=unit * max(alike, 0) * _standing(hit, query)))
    return best_first(fused)


def _standing(hit: Hit, query: Query) -> float:
    """The factors that do not come from the words: a memory's strength, who spoke and when."""
    if hit.item:
        return prod(hit.item.factors.values())
    bare = hit._replace(factors={})
    when = prod(timed(bare, query.period).factors.values()) if query.period else 1
    return when * speakers_share(hit)
