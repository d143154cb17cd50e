"""Searches notes as they are on disk, so that an edit is found at once and nothing goes stale."""

from collections.abc import Iterable, Iterator, Mapping

from hippo_core.notes.note import Note, Section
from hippo_core.search.hits import Hit
from hippo_core.search.query import Query
from hippo_core.search.scoring import Bag, term_scores
from hippo_core.terms import fold

_TITLE_SHARE = 1.5
_NOTE_FACTOR = 1.2


class NoteSearch:
    """Narrows by substring, which is quick, and then looks closely at the likeliest notes."""

    def __init__(self, notes: Iterable[Note], query: Query) -> None:
        self._query = query
        # A stem begins the words that it stands for, but for a last letter: retri, retry.
        needles = {term: term.rstrip("ie") if len(term) > 2 else term for term in query.terms}
        self._holders: list[tuple[Note, list[str]]] = []
        for note in notes:
            text = fold(f"{note.name} {note.text}").casefold().replace("_", "")
            self._holders.append((note, [term for term, start in needles.items() if start in text]))

    @property
    def total(self) -> int:
        return len(self._holders)

    def frequency(self, term: str) -> int:
        return sum(term in held for _, held in self._holders)

    def hits(self, weights: Mapping[str, float], limit: int) -> Iterator[Hit]:
        """The best section of each of up to `limit` notes."""

        def promise(holder: tuple[Note, list[str]]) -> float:
            name = fold(holder[0].name).casefold()
            return sum(weights.get(term, 0) * (1 + (term[:4] in name)) for term in holder[1])

        likely = sorted(
            (holder for holder in self._holders if holder[1]), key=promise, reverse=True
        )
        for note, _ in likely:
            best = max(self._sections(note, weights), key=lambda hit: hit.score, default=None)
            if best:
                yield best
                limit -= 1
            if not limit:
                return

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
                yield Hit(
                    "note", text, matches, {"a note": _NOTE_FACTOR}, note=note, heading=heading
                )
