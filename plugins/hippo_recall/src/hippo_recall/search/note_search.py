"""Searches notes as they are on disk, so that an edit is found at once and nothing goes stale."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from functools import cache, cached_property
from itertools import islice
from math import log
from typing import NamedTuple

from hippo_core.notes import Note, Section
from hippo_core.terms import fold, forms, plain_words
from hippo_core.word_forms import stem_of
from hippo_recall.search.hits import Hit
from hippo_recall.search.query import Query
from hippo_recall.search.scoring import Bag, saturated, term_scores

_TITLE_SHARE = 1.5
_SHORT_NOTE = 200
_HEADING = re.compile(r"\n#.*")
_COUNTED_NOTES = 1000
NOTE_FACTORS = {"a note": 1.2}


class _Text(NamedTuple):
    note: Note
    folded: str
    joined: str
    """Without underscores, as an identifier's term is."""
    name: str
    headings: str
    """With the name."""
    brevity: float
    """Among notes that hold the same terms, a short one is likelier to hold them together."""

    @classmethod
    def of(cls, note: Note) -> "_Text":
        name = note.name
        folded = fold(f"{name} {note.text}").casefold()
        brevity = 1 / log(_SHORT_NOTE + len(note.text))
        headings = " ".join([folded.partition("\n")[0], *_HEADING.findall(folded)])
        return cls(note, folded, folded.replace("_", ""), folded[: len(name)], headings, brevity)


class NoteTexts:
    """Notes, with what every search derives from them. `earlier` spares folding one twice."""

    def __init__(self, notes: Iterable[Note], earlier: "NoteTexts | None" = None) -> None:
        known = {text.note: text for text in earlier.texts} if earlier else {}
        self.forms = cache(_forms_of)
        self.texts: list[_Text] = [known.get(note) or _Text.of(note) for note in notes]

    def __iter__(self) -> Iterator[Note]:
        return (text.note for text in self.texts)

    @cached_property
    def vocabulary(self) -> set[str]:
        return set(plain_words(" ".join(text.folded for text in self.texts)))


class NoteSearch:
    """Narrows by substring, which is quick, and then looks closely at the likeliest notes."""

    def __init__(self, notes: Iterable[Note], query: Query) -> None:
        self._query = query
        self._notes = notes if isinstance(notes, NoteTexts) else NoteTexts(notes)
        self._texts = self._notes.texts
        self._holders: dict[str, list[int]] = {}
        self._read: dict[int, Hit | None] = {}

    @property
    def total(self) -> int:
        return len(self._texts)

    def frequencies(self, terms: Collection[str]) -> dict[str, int]:
        joined = [text.joined for text in self._texts]
        for term in terms:
            start = _start(term)
            self._holders[term] = [at for at, text in enumerate(joined) if start in text]
            self._holders[term] += self._with_another_form(term)
        return {term: len(self._holders[term]) for term in terms}

    def _with_another_form(self, term: str) -> list[int]:
        wanted, own = self._query.forms.get(term, {}), _start(term)
        # Forms differ in their last letters, or by a doubled vowel: taak, taken.
        stems = {re.sub(r"([aeou])\1.*", r"\1", stem_of(form)) for form in wanted}
        starts = {stem[: max(3, len(stem) - 1)] for stem in stems}
        starts = {s for s in starts if not s.startswith((own, *(starts - {s})))}
        near = {at for s in starts for at, text in enumerate(self._texts) if s in text.joined}
        return [
            at
            for at in sorted(near.difference(self._holders[term]))
            if not self._notes.forms(self._texts[at].note).isdisjoint(wanted)
        ]

    def known(self, words: Collection[str]) -> dict[str, int]:
        return dict.fromkeys(self._notes.vocabulary.intersection(words), 1)

    def hits(self, weights: Mapping[str, float], limit: int) -> Iterator[Hit]:
        """The best section of each of the likeliest notes, a few more than `limit` of two sorts."""
        promise: dict[int, float] = defaultdict(float)
        for term, weight in weights.items():
            start = term[:4]
            for at in self._holders[term]:
                text = self._texts[at]
                promise[at] += weight * text.brevity * (2 if start in text.name else 1)
        quoted = " ".join(self._query.phrases).split()
        brief = sorted(promise, key=promise.__getitem__, reverse=True)
        brief = [at for at in brief if all(word in self._texts[at].folded for word in quoted)]
        # A long note is the best hit if it dwells on the terms, or has them in a heading.
        emphasis = {at: _emphasis(self._texts[at], weights) for at in brief[:_COUNTED_NOTES]}
        hits: dict[Hashable, Hit] = {}
        for likely in (brief, sorted(emphasis, key=emphasis.__getitem__, reverse=True)):
            bests = filter(None, (self._best(at, weights) for at in likely))
            hits |= {hit.identity: hit for hit in islice(bests, limit + 5)}
        return iter(hits.values())

    def _best(self, at: int, weights: Mapping[str, float]) -> Hit | None:
        if at not in self._read:
            sections = self._sections(self._texts[at].note, weights)
            self._read[at] = max(sections, key=lambda hit: hit.score, default=None)
        return self._read[at]

    def _sections(self, note: Note, weights: Mapping[str, float]) -> Iterator[Hit]:
        title, query = note.title, self._query
        names = Bag.of(title if title == note.name else f"{title} {note.name}", query.forms)
        described = Bag.of(note.front_matter, query.forms)
        is_quoted = bool(query.phrases) and query.phrases_stand_in(note.front_matter)
        for heading, text in note.sections() or [Section("", title)]:
            has_phrases = query.phrases_stand_in(f"{heading or title}\n{text}")
            if not (has_phrases or is_quoted):
                continue
            own = Bag.of(text if heading == title else f"{heading}\n{text}", query.forms)
            matches = term_scores(weights, (own, 1), (names, _TITLE_SHARE), (described, 0.5))
            if matches:
                elsewhere = matches.keys() - own.counts.keys()
                only_there = not has_phrases or not elsewhere.isdisjoint(described.counts)
                yield Hit(
                    "note",
                    text,
                    matches,
                    NOTE_FACTORS,
                    note=note,
                    heading=heading,
                    front_matter=note.front_matter if only_there else "",
                    forms={**names.forms, **described.forms, **own.forms},
                )


def _start(term: str) -> str:
    """A stem begins the words that it stands for, but for a last letter: retri, retry."""
    return term.rstrip("ie") if len(term) > 2 else term


def _forms_of(note: Note) -> frozenset[str]:
    return frozenset([*forms(note.name), *forms(note.text)])


def _emphasis(text: _Text, weights: Mapping[str, float]) -> float:
    emphasis = 0.0
    for term, weight in weights.items():
        start = _start(term)
        count = text.joined.count(start) * text.brevity
        emphasis += weight * saturated(count + (start in text.headings))
    return emphasis
