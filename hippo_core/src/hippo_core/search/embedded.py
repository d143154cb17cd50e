"""Decides which texts are searched by meaning, and keeps the plugin that measures it up to date."""

from collections.abc import Callable, Iterable, Iterator

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.meaning import Meaning
from hippo_core.notes.note import Note, Section, read_notes
from hippo_core.recallable import Asking, Recallable
from hippo_core.redaction import redact
from hippo_core.search.hits import Hit
from hippo_core.search.note_search import NOTE_FACTORS
from hippo_core.storage import Redacted, Scope

_MAX_ITEMS = 10_000


def chosen_meaning(app: Hippo) -> Meaning:
    found = [meaning for _, meaning in app.plugins.collect("hippo_meaning", app=app)]
    if len(found) != 1:
        raise HippoError(
            f"embedding_model needs one plugin that searches by meaning, and {len(found)} are "
            "working; install hippo-meaning, or see `hippo plugins`"
        )
    meaning: Meaning = found[0]
    return meaning


def passages(
    notes: Iterable[Note], recallables: Iterable[Recallable]
) -> Iterator[tuple[Redacted, Hit]]:
    """Each section and item: the text to embed, and the hit that it would be."""
    for note in notes:
        title = note.title
        for heading, text in note.sections() or [Section("", title)]:
            lines = filter(None, dict.fromkeys([title, heading, text]))
            hit = Hit("note", text, {}, NOTE_FACTORS, note=note, heading=heading)
            yield redact("\n".join(lines)), hit
    for offered in recallables:
        for item in offered.foremost(_MAX_ITEMS):
            yield item.text, Hit(item.kind, item.text, {}, item.factors, item=item)


def embed_what_is_new(app: Hippo, progress: Callable[[str, int, int], None]) -> None:
    meaning = chosen_meaning(app)
    texts: list[Redacted] = []
    for workspace in [None, *app.all_workspaces()]:
        notes = read_notes(workspace, app.warn) if workspace else ()
        texts += [text for text, _ in passages(notes, app.recallables(Asking(workspace, Scope())))]
    meaning.update(texts, progress)
