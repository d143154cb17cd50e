"""Searches notes as they are on disk, so that an edit is found at once and nothing goes stale."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from functools import cache
from heapq import nlargest, nsmallest
from itertools import islice

from hippo_core.notes import Note, Section
from hippo_core.terms import fold
from hippo_core.word_forms import stem_of
from hippo_recall.search.forms import NO_FORMS, worth_seeking
from hippo_recall.search.hits import Hit
from hippo_recall.search.note_texts import NoteTexts
from hippo_recall.search.query import Query
from hippo_recall.search.scoring import Bag, term_scores

_TITLE_SHARE = 1.5
_COUNTED_TERMS = 3
_MIXED_NOTES = 10
FACTORS: Mapping[str, Mapping[str, float]] = {"note": {"a note": 1.2}, "document": {}}


class NoteSearch:
    """Narrows by substring, which is quick, and then looks closely at the likeliest notes."""

    def __init__(self, notes: Iterable[Note], query: Query, kind: str = "note") -> None:
        self._query, self._kind = query, kind
        self._notes = notes if isinstance(notes, NoteTexts) else NoteTexts(notes)
        self._texts = self._notes.texts
        self._holders: dict[str, list[int]] = {}
        self._starts = cache(lambda term: _starts(term, query.forms.get(term, ())))
        self._orders: list[list[int]] = []
        self._read: dict[int, Hit | None] = {}

    @property
    def total(self) -> int:
        return len(self._texts)

    def frequencies(self, terms: Collection[str]) -> dict[str, int]:
        for term in terms:
            self._holders[term] = self._notes.holding(_start(term))
            self._holders[term] += self._with_another_form(term)
        return {term: len(self._holders[term]) for term in terms}

    def _with_another_form(self, term: str) -> list[int]:
        wanted = worth_seeking(self._query.forms.get(term, {}), is_held=bool(self._holders[term]))
        if not wanted:
            return []
        texts, english = self._texts, self._notes.english
        near = set().union(*map(self._notes.holding, self._starts(term)[1:]))
        others = sorted(near.difference(self._holders[term]))
        # Telling a note's languages is slow. Of those with English in them, few get that look.
        likely = [at for at in others if not english(at)]
        likely += nsmallest(_MIXED_NOTES, filter(english, others), key=english)
        return [at for at in likely if not self._notes.forms(texts[at].note).isdisjoint(wanted)]

    def known(self, words: Collection[str]) -> dict[str, int]:
        return dict.fromkeys(self._notes.vocabulary.intersection(words), 1)

    def hits(self, weights: Mapping[str, float], limit: int) -> Iterator[Hit]:
        """The best section of each of the likeliest notes, some more than `limit`.

        Each deeper look must have the same `weights`.
        """
        by_promise, by_emphasis = self._orders = self._orders or self._ordered(weights)
        quoted = " ".join(self._query.phrases).split()
        hits: dict[Hashable, Hit] = {}
        for likeliest, wanted in ((by_promise, limit + 5), (by_emphasis, limit // 2)):
            bests = (
                self._best(at, weights)
                for at in likeliest
                if all(word in self._texts[at].folded for word in quoted)
            )
            hits |= {hit.identity: hit for hit in islice(filter(None, bests), wanted)}
        return iter(hits.values())

    def _ordered(self, weights: Mapping[str, float]) -> list[list[int]]:
        """The notes that may match, in two orders of likelihood."""
        texts = self._texts
        promise: dict[int, float] = defaultdict(float)
        for term, weight in weights.items():
            start = term[:4]
            for at in self._holders[term]:
                text = texts[at]
                promise[at] += weight * text.brevity * (2 if start in text.name else 1)
        # A long note is the best hit if it dwells on the terms, or has them in a heading.
        emphasis: dict[int, float] = defaultdict(float)
        for term in nlargest(_COUNTED_TERMS, weights, key=weights.__getitem__):
            start, weight = _start(term), weights[term]
            for at in self._holders[term]:
                emphasis[at] += weight * texts[at].emphasis(start)
        return [sorted(each, key=each.__getitem__, reverse=True) for each in (promise, emphasis)]

    def _best(self, at: int, weights: Mapping[str, float]) -> Hit | None:
        if at not in self._read:
            sections = self._sections(self._texts[at].note, weights)
            self._read[at] = max(sections, key=lambda hit: hit.score, default=None)
        return self._read[at]

    def _sections(self, note: Note, weights: Mapping[str, float]) -> Iterator[Hit]:
        title, query = note.title, self._query
        starts = [start for term in weights for start in self._starts(term)]

        def may_match(text: str) -> bool:
            return any(map(fold(text).casefold().replace("_", "").__contains__, starts))

        names, described = (
            Bag.of(text, query.forms if may_match(text) else NO_FORMS)
            for text in (title if title == note.name else f"{title} {note.name}", note.front_matter)
        )
        is_quoted = bool(query.phrases) and query.phrases_stand_in(note.front_matter)
        for at, (heading, text) in enumerate(note.sections() or [Section("", title)]):
            # The first section stands for a match in the title or the front matter.
            if at and not may_match(f"{heading}\n{text}"):
                continue
            has_phrases = query.phrases_stand_in(f"{heading or title}\n{text}")
            if not (has_phrases or is_quoted):
                continue
            own = Bag.of(text if heading == title else f"{heading}\n{text}", query.forms)
            matches = term_scores(weights, (own, 1), (names, _TITLE_SHARE), (described, 0.5))
            if matches:
                elsewhere = matches.keys() - own.counts.keys()
                only_there = not has_phrases or not elsewhere.isdisjoint(described.counts)
                yield Hit(
                    self._kind,
                    text,
                    matches,
                    FACTORS[self._kind],
                    note=note,
                    heading=heading,
                    front_matter=note.front_matter if only_there else "",
                    forms={**names.forms, **described.forms, **own.forms},
                )


def _start(term: str) -> str:
    """A stem begins the words that it stands for, but for a last letter: retri, retry."""
    return term.rstrip("ie") if len(term) > 2 else term


def _starts(term: str, forms: Iterable[str]) -> list[str]:
    """What the term's words begin with, and then what only its other forms do."""
    # A stem may have a vowel twice that its word has once: taak, taken.
    stems = (re.split(r"(?<=([aeou]))\1", stem_of(f))[0] for f in forms)
    own = _start(term)
    starts = {_start(stem) for stem in stems if len(stem) > 1} - {own}
    return [own, *sorted(s for s in starts if not s.startswith((own, *(starts - {s}))))]
