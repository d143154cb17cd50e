"""Notes in the form in which they are narrowed down, before any is read closely."""

import string
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate
from math import log
from typing import NamedTuple

from hippo_core.notes import Note
from hippo_core.terms import fold, forms, plain_words
from hippo_recall.search.scoring import saturated

_SHORT_NOTE = 200
_FEW_NOTES = 200
"""So many are quicker to scan than to index."""
_SPACE_OUT = str.maketrans(string.punctuation, " " * len(string.punctuation))


class Text(NamedTuple):
    note: Note
    folded: str
    joined: str
    """Without underscores, as an identifier's term is."""
    name: str
    brevity: float
    """Among notes that hold the same terms, a short one is likelier to hold them together."""

    @classmethod
    def of(cls, note: Note) -> "Text":
        name = note.name
        folded = fold(f"{name} {note.text}").casefold()
        brevity = 1 / log(_SHORT_NOTE + len(note.text))
        return cls(note, folded, folded.replace("_", ""), folded[: len(name)], brevity)

    def emphasis(self, start: str) -> float:
        is_heading = start in self.name or f"# {start}" in self.joined
        return saturated(self.joined.count(start) * self.brevity + is_heading)


class _Words:
    """Each distinct word with the texts that have it. Those words are far less to scan."""

    def __init__(self, texts: Sequence[Text]) -> None:
        holders: dict[str, list[int]] = defaultdict(list)
        for at, text in enumerate(texts):
            for word in set(text.joined.translate(_SPACE_OUT).split()):
                holders[word].append(at)
        self.notes = [text.note for text in texts]
        self._line = " ".join(holders)
        # Unlike lists, tuples of numbers cost the garbage collector nothing.
        self._holders = tuple(map(tuple, holders.values()))
        self._ends = tuple(accumulate(len(word) + 1 for word in holders))

    def holding(self, letters: str) -> set[int]:
        found: set[int] = set()
        place = self._line.find(letters)
        while place >= 0:
            word = bisect(self._ends, place)
            found.update(self._holders[word])
            place = self._line.find(letters, self._ends[word])
        return found


class _Indexed(NamedTuple):
    words: _Words
    places: Sequence[int | None]
    """Where each of its notes stands now, unless it has changed or gone."""
    others: Sequence[int]
    """The notes that it does not have."""
    is_current: bool


class NoteTexts:
    """Notes, with what every search derives from them. `earlier` spares doing that twice."""

    def __init__(self, notes: Iterable[Note], earlier: "NoteTexts | None" = None) -> None:
        known = {text.note: text for text in earlier.texts} if earlier else {}
        texts = [known.get(note) or Text.of(note) for note in notes]
        self.texts: list[Text] = texts
        self.forms = cache(_forms_of)
        self.english = cache(lambda at: texts[at].joined.count(" the ") / len(texts[at].joined))
        """A measure of how much of the note at a place is in English."""
        self._indexed: _Indexed | None = None
        if earlier and earlier._indexed:
            self._indexed = self._placed(earlier._indexed.words)

    def __iter__(self) -> Iterator[Note]:
        return (text.note for text in self.texts)

    @cached_property
    def vocabulary(self) -> set[str]:
        return set(plain_words(" ".join(text.folded for text in self.texts)))

    def index(self) -> None:
        """Make `holding` quick. That costs as much as several searches, so it is for servers."""
        if len(self._indexed.others if self._indexed else self.texts) > _FEW_NOTES:
            self._indexed = self._placed(_Words(self.texts))

    def holding(self, letters: str) -> list[int]:
        """The places, in order, of the notes that have these letters of a word in a row."""
        texts, indexed = self.texts, self._indexed
        if not (indexed and letters):
            return [at for at, text in enumerate(texts) if letters in text.joined]
        if indexed.is_current:
            return sorted(indexed.words.holding(letters))
        places = map(indexed.places.__getitem__, indexed.words.holding(letters))
        found = [at for at in places if at is not None]
        return sorted(found + [at for at in indexed.others if letters in texts[at].joined])

    def _placed(self, words: _Words) -> _Indexed:
        unclaimed = {text.note: at for at, text in enumerate(self.texts)}
        places = [unclaimed.pop(note, None) for note in words.notes]
        return _Indexed(words, places, list(unclaimed.values()), words.notes == list(self))


def _forms_of(note: Note) -> frozenset[str]:
    return frozenset([*forms(note.name), *forms(note.text)])
