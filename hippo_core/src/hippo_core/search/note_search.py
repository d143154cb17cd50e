"""Searches notes as they are on disk, so that an edit is found at once and nothing goes stale."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice
from math import log

from hippo_core.notes.note import Note, Section
from hippo_core.search.hits import Hit
from hippo_core.search.query import Query
from hippo_core.search.scoring import Bag, term_scores
from hippo_core.terms import fold, plain_words

_TITLE_SHARE = 1.5
_SHORT_NOTE = 200
NOTE_FACTORS = {"a note": 1.2}


class NoteTexts:
    """Notes, with what every search derives from them. `earlier` spares folding one twice."""

    def __init__(self, notes: Iterable[Note], earlier: "NoteTexts | None" = None) -> None:
        known = earlier.folded if earlier else {}
        self.folded: dict[Note, str] = {
            note: known.get(note) or fold(f"{note.name} {note.text}").casefold() for note in notes
        }

    def __iter__(self) -> Iterator[Note]:
        return iter(self.folded)

    @cached_property
    def joined(self) -> list[tuple[Note, str]]:
        return [(note, text.replace("_", "")) for note, text in self.folded.items()]

    @cached_property
    def vocabulary(self) -> set[str]:
        return set(plain_words(" ".join(self.folded.values())))


class NoteSearch:
    """Narrows by substring, which is quick, and then looks closely at the likeliest notes."""

    def __init__(self, notes: Iterable[Note], query: Query) -> None:
        self._query = query
        self._notes = notes if isinstance(notes, NoteTexts) else NoteTexts(notes)
        self._texts = self._notes.folded
        self._holders: dict[str, list[Note]] = {}

    @property
    def total(self) -> int:
        return len(self._texts)

    def frequencies(self, terms: Collection[str]) -> dict[str, int]:
        joined = self._notes.joined
        for term in terms:
            # A stem begins the words that it stands for, but for a last letter: retri, retry.
            start = term.rstrip("ie") if len(term) > 2 else term
            self._holders[term] = [note for note, text in joined if start in text]
        return {term: len(self._holders[term]) for term in terms}

    def known(self, words: Collection[str]) -> dict[str, int]:
        return dict.fromkeys(self._notes.vocabulary.intersection(words), 1)

    def hits(self, weights: Mapping[str, float], limit: int) -> Iterator[Hit]:
        """The best section of each of the likeliest notes, a few more than `limit`."""
        promise: dict[Note, float] = {}
        for term, weight in weights.items():
            for note in self._holders[term]:
                in_name = self._texts[note].find(term[:4], 0, len(note.name)) >= 0
                promise[note] = promise.get(note, 0) + weight * (1 + in_name)
        # Among notes that hold the same terms, a short one is likelier to hold them together.
        likely = sorted(
            promise, key=lambda note: -promise[note] / log(_SHORT_NOTE + len(note.text))
        )
        quoted = " ".join(self._query.phrases).split()
        bests = (
            max(self._sections(note, weights), key=lambda hit: hit.score, default=None)
            for note in likely
            if all(word in self._texts[note] for word in quoted)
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
