"""Decides which texts are searched by meaning."""

from collections.abc import Iterable, Iterator
from itertools import chain, repeat

from hippo_core.notes import Note, Section
from hippo_core.recallable import Recallable
from hippo_core.redaction import redact
from hippo_core.storage import Redacted
from hippo_recall.search.hits import Hit
from hippo_recall.search.note_search import FACTORS

_MAX_ITEMS = 10_000


def passages(
    notes: Iterable[Note], recallables: Iterable[Recallable], documents: Iterable[Note] = ()
) -> Iterator[tuple[Redacted, Hit]]:
    """Each section and item: the text to embed, and the hit that it would be."""
    for kind, note in chain(zip(repeat("note"), notes), zip(repeat("document"), documents)):
        title = note.title
        for heading, text in note.sections() or [Section("", title)]:
            lines = filter(None, dict.fromkeys([title, heading, text]))
            hit = Hit(kind, text, {}, FACTORS[kind], note=note, heading=heading)
            yield redact("\n".join(lines)), hit
    for offered in recallables:
        for item in offered.foremost(_MAX_ITEMS):
            yield item.text, Hit(item.kind, item.text, {}, item.factors, item=item)
