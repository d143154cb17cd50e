"""Searches notes as they are on disk, so that an edit is found at once and nothing goes stale."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice
from math import log
from typing import NamedTuple

from hippo_core.notes import Note, Section
from hippo_core.terms import fold, plain_words
from hippo_recall.search.hits import Hit
from hippo_recall.search.query import Query
from hippo_recall.search.scoring import Bag, term_scores

_TITLE_SHARE = 1.5
_SHORT_NOTE = 200
NOTE_FACTORS = {"a note": 1.2}


class _Text(NamedTuple):
    note: Note
    folded: str
    joined: str
    """Without underscores, as an identifier's term is."""
    name: str
    brevity: float
    """Among notes that hold the same terms, a short one is likelier to hold them together."""

    @classmethod
    def of(cls, note: Note) -> "_Text":
        name = note.name
        folded = fold(f"{name} {note.text}").casefold()
        brevity = 1 / log(_SHORT_NOTE + len(note.text))
        return cls(note, folded, folded.replace("_", ""), folded[: len(name)], brevity)


class NoteTexts:
    """Notes, with what every search derives from them. `earlier` spares folding one twice."""

    def __init__(self, notes: Iterable[Note], earlier: "NoteTexts | None" = None) -> None:
        known = {text.note: text for text in earlier.texts} if earlier else {}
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

    @property
    def total(self) -> int:
        return len(self._texts)

    def frequencies(self, terms: Collection[str]) -> dict[str, int]:
        joined = [text.joined for text in self._texts]
        for term in terms:
            # A stem begins the words that it stands for, but for a last letter: retri, retry.
            start = term.rstrip("ie") if len(term) > 2 else term
            self._holders[term] = [at for at, text in enumerate(joined) if start in text]
        return {term: len(self._holders[term]) for term in terms}

    def known(self, words: Collection[str]) -> dict[str, int]:
        return dict.fromkeys(self._notes.vocabulary.intersection(words), 1)

    def hits(self, weights: Mapping[str, float], limit: int) -> Iterator[Hit]:
        """The best section of each of the likeliest notes, a few more than `limit`."""
        promise: dict[int, float] = defaultdict(float)
        for term, weight in weights.items():
            start = term[:4]
            for at in self._holders[term]:
                text = self._texts[at]
                promise[at] += weight * text.brevity * (2 if start in text.name else 1)
        likely = (self._texts[at] for at in sorted(promise, key=promise.__getitem__, reverse=True))
        quoted = " ".join(self._query.phrases).split()
        bests = (
            max(self._sections(text.note, weights), key=lambda hit: hit.score, default=None)
            for text in likely
            if all(word in text.folded for word in quoted)
        )
        return islice(filter(None, bests), limit + 5)

    def _sections(self, note: Note, weights: Mapping[str, float]) -> Iterator[Hit]:
        title = note.title
        names = Bag.of(title if title == note.name else f"{title} {note.name}")
        described = Bag.of(note.front_matter)
        for heading, text in note.sections() or [Section("", title)]:
            if not self._query.phrases_stand_in(f"{heading or title}\n{text}"):
                continue
            own = Bag.of(text if heading == title else f"{heading}\n{text}")
            matches = term_scores(weights, (own, 1), (names, _TITLE_SHARE), (described, 0.5))
            if matches:
                yield Hit("note", text, matches, NOTE_FACTORS, note=note, heading=heading)
