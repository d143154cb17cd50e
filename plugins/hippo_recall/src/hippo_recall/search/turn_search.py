"""Ranks the turns that an index offers: by their words, their surroundings and their time."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache

from attrs import evolve

from hippo_core.storage import Index, Scope, Turn
from hippo_recall.search.forms import GUESS_SHARE
from hippo_recall.search.hits import Hit
from hippo_recall.search.lookup import Lookup
from hippo_recall.search.periods import Period
from hippo_recall.search.pull_requests import PullRequest
from hippo_recall.search.query import Query
from hippo_recall.search.scoring import Bag, saturated, term_scores
from hippo_recall.search.speakers import by_speaker
from hippo_recall.search.wordings import Wordings

# An answer often lacks the words of the question before it, and a remark those of its topic.
_NEIGHBOUR_SHARES = {-2: 0.25, -1: 0.5, 1: 0.25, 2: 0.15}
_ANCHORS, _REACH = 10, 3
"""How many of the best turns are read with their surroundings, and how far."""
SESSION_EFFECT = 0.6
_PERIOD_EFFECT = 1.5


class TurnSearch:
    def __init__(
        self, index: Index, lookup: Lookup, query: Query, scope: Scope, *, tools: bool
    ) -> None:
        self._index, self._lookup, self._query = index, lookup, query
        self._scope, self._tools = scope, tools
        self._bag = cache(lambda text: Bag.of(text, lookup.forms))
        self._session = cache(index.session)
        self._wordings = Wordings(query) if tools else None
        self.frequencies = lookup.frequencies

    @property
    def total(self) -> int:
        return self._lookup.total

    def known(self, words: Collection[str]) -> Mapping[str, int]:
        return self._index.frequencies(words)[1]

    def hits(self, weights: Mapping[str, float], limit: int) -> Iterable[Hit]:
        query = self._query
        found = {_key(turn): turn for turn in self._candidates(weights, limit)}
        alone = {key: term_scores(weights, (self._bag(t.text), 1)) for key, t in found.items()}
        prose = sorted(
            (k for k in found if found[k].is_prose), key=lambda k: -sum(alone[k].values())
        )
        together: dict[tuple[str, int], float] = {}
        for key in prose[:_ANCHORS]:
            for turn, score in self._in_conversation(weights, self._index.around(*key, _REACH)):
                together[_key(turn)] = max(score, together.get(_key(turn), 0))
                if _key(turn) not in found and self._may_be_hit(turn):
                    found[_key(turn)] = turn
                    alone[_key(turn)] = term_scores(weights, (self._bag(turn.text), 1))
        sessions = self._session_shares(weights, found.values())
        hits = []
        for key, turn in found.items():
            if own := sum(alone[key].values()):
                forms = self._bag(turn.text).forms
                hit = Hit("turn", turn.text, alone[key], {}, turn, forms=forms)
                hit = hit.scaled("the turns around it", together.get(key, own) / own)
                hits.append(hit.scaled("its session", sessions[turn.session]))
        if query.pull_request and query.pull_request.number in weights:
            hits = list(self._about(query.pull_request, hits, weights))
        if self._wordings:
            hits = by_speaker(hits, self._wordings, weights, self._next_role)
        if query.period:
            if set(query.terms) <= set(query.period_terms):
                hits += self._tasks_during(query.period, limit)
            hits = [timed(hit, query.period) for hit in hits]
        return self._collapsed(hits, limit)

    def _candidates(self, weights: Mapping[str, float], limit: int) -> Iterator[Turn]:
        scopes = [self._scope]
        if period := self._query.period:
            since = max(period.start, self._scope.since or period.start)
            scopes.append(evolve(self._scope, since=since, until=period.end))
        for scope in scopes:
            yield from self._lookup.candidates(weights, scope, prose=True, wanted=3 * limit)
            if self._tools:
                yield from self._lookup.candidates(weights, scope, prose=False, wanted=2 * limit)
        for words in self._wordings.sought if self._wordings and weights else ():
            yield from self._lookup.printing(words, weights, self._scope)
        if (pull := self._query.pull_request) and pull.number in weights:
            for prose in (True, False) if self._tools else (True,):
                yield from self._lookup.naming(
                    pull, weights, self._scope, prose=prose, wanted=10 * limit
                )

    def _about(
        self, pull: PullRequest, hits: Sequence[Hit], weights: Mapping[str, float]
    ) -> Iterator[Hit]:
        @cache
        def standing(id: str) -> float:
            said = "\n".join(hit.text for hit in hits if hit.turn and hit.turn.session == id)
            session, mentions = self._session(id), self._index.mentions(id)
            project = session.project if session else None
            return pull.standing(project, (m for _, m in mentions), said)

        for hit in hits:
            assert hit.turn is not None
            clarity = pull.clarity(hit.text) and pull.clarity(hit.text, standing(hit.turn.session))
            yield hit.naming(pull.label, clarity * weights[pull.number])

    def _in_conversation(
        self, weights: Mapping[str, float], turns: Sequence[Turn]
    ) -> Iterator[tuple[Turn, float]]:
        bags = dict(enumerate(self._bag(turn.text) for turn in turns))
        for at, turn in enumerate(turns):
            near = [
                (bags[at + d], share) for d, share in _NEIGHBOUR_SHARES.items() if at + d in bags
            ]
            yield turn, sum(term_scores(weights, (bags[at], 1), *near).values())

    def _next_role(self, turn: Turn) -> str | None:
        following = self._index.turns(turn.session, turn.ordinal + 1, turn.ordinal + 2)
        return next((found.role for found in following), None)

    def _may_be_hit(self, neighbour: Turn) -> bool:
        since = self._scope.since
        return (not since or neighbour.ts >= since) and self._query.phrases_stand_in(neighbour.text)

    def _session_shares(
        self, weights: Mapping[str, float], turns: Iterable[Turn]
    ) -> dict[str, float]:
        """A factor for each session: 1 for the one that says most of the query, less for others."""
        held: dict[str, Counter[str]] = {}
        for session, text in {(turn.session, turn.text) for turn in turns}:
            bag = self._bag(text)
            sure = (t for t in weights.keys() & bag.counts if bag.shares.get(t, 1) > GUESS_SHARE)
            held.setdefault(session, Counter()).update(sure)
        scores = {
            session: sum(weights[term] * saturated(turns) for term, turns in counts.items())
            for session, counts in held.items()
        }
        best = max(scores.values(), default=0) or 1
        return {s: 1 - SESSION_EFFECT * (1 - score / best) for s, score in scores.items()}

    def _tasks_during(self, period: Period, limit: int) -> Iterator[Hit]:
        """A query that says only when asks what was going on: each session's first request."""
        scope, start = self._scope, max(period.start, self._scope.since or period.start)
        for session in self._index.sessions():
            if not (session.started and session.ended and session.task and limit):
                continue
            wanted = scope.project in (None, session.project) and scope.agent in (
                None,
                session.agent,
            )
            if wanted and session.started < period.end and session.ended >= start:
                turns = self._index.turns(session.id)
                asked = (
                    t for t in turns if t.origin == "human" and t.is_original and t.ts >= start
                )
                if turn := next(asked, None):
                    limit -= 1
                    yield Hit("turn", turn.text, {period.words: 1}, {}, turn)

    def _collapsed(self, hits: Iterable[Hit], limit: int) -> Iterator[Hit]:
        """One hit for each text: its best, or of equals the latest."""
        alike: dict[str, list[Hit]] = {}
        for hit in hits:
            alike.setdefault(" ".join(hit.text.split()), []).append(hit)
        for repeats in alike.values():
            best = max(repeats, key=lambda hit: (round(hit.score, 6), hit.turn and hit.turn.ts))
            others = {_key(hit.turn) for hit in repeats if hit.turn}
            session = self._session(best.turn.session) if best.turn else None
            yield best._replace(session=session, repeats=len(others) - 1)


def _key(turn: Turn) -> tuple[str, int]:
    return turn.session, turn.ordinal


def timed(hit: Hit, period: Period) -> Hit:
    nearness = period.nearness(hit.turn.ts) if hit.turn else 0
    return hit.scaled(f'"{period.words}"', 1 + _PERIOD_EFFECT * nearness)
