"""The passages of notes and documents that clearly match a task."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from hippo_core.notes import Note, read_notes
from hippo_core.storage import Scope
from hippo_recall.context.documents import offered_documents
from hippo_recall.context.parts import Part
from hippo_recall.context.passages import blocks_of, passage_part, within
from hippo_recall.context.situation import Situation
from hippo_recall.context.subject import Subject
from hippo_recall.search.hits import Hit, Results
from hippo_recall.search.query import key_terms
from hippo_recall.search.ranking import Search
from hippo_recall.search.snippets import snippet
from hippo_recall.trail.names import subject_words

_CANDIDATES = 6
_DOCUMENT_SHARE, _SUBJECT_SHARE, _SHORT_TASK = 0.7, 0.7, 10
_NEAR_CHARACTERS, _PASSAGE_CHARACTERS = 400, 700


def note_parts(situation: Situation, subject: Subject) -> list[Part]:
    if not situation.workspace:
        return []
    notes = read_notes(situation.workspace, situation.app.warn)
    search = Search(subject.query, None, notes, Scope())
    return list(_parts(situation, subject, search.results, search.best(_CANDIDATES)[:_CANDIDATES]))


def document_parts(situation: Situation, subject: Subject) -> list[Part]:
    """One at most, which gives way to a note.

    A manual shares words with every task, so the passage must have most of the task's subject,
    and its heading or its file's name must be a part of that.
    """
    words = subject.words
    if not (situation.workspace and 0 < len(words) <= _SHORT_TASK):
        return []
    documents = offered_documents(situation.workspace, situation.loaded, situation.app.warn)
    search = Search(subject.query, None, (), Scope(), documents=documents)

    def is_on_subject(hit: Hit) -> bool:
        titles = map(subject_words, (hit.heading, hit.note.name if hit.note else ""))
        is_named = any(title and words.issuperset(title) for title in titles)
        return is_named and len(words & hit.matches.keys()) >= _SUBJECT_SHARE * len(words)

    hits = filter(is_on_subject, search.best(_CANDIDATES)[:_CANDIDATES])
    parts = islice(_parts(situation, subject, search.results, hits), 1)
    return [part._replace(strength=part.strength * _DOCUMENT_SHARE) for part in parts]


def _parts(
    situation: Situation, subject: Subject, results: Results, hits: Iterable[Hit]
) -> Iterator[Part]:
    workspace, loaded = situation.workspace, situation.loaded
    assert workspace is not None
    for hit in hits:
        note = hit.note
        if note is None or not subject.strength(hit.text, hit.matches, results, is_named=True):
            continue
        if note.path == workspace.settings.entry_note and hit.text in note.opening:
            continue
        strength, blocks = _clear_blocks(situation, subject, results, hit, note)
        if strength and not (note.path in loaded or loaded.says(hit.text)):
            part = passage_part(workspace, hit.kind, note, hit.heading, blocks)
            yield part._replace(strength=strength)


def _clear_blocks(
    situation: Situation, subject: Subject, results: Results, hit: Hit, note: Note
) -> tuple[float, Sequence[str]]:
    """A short section whole. Of a long one, or of a list of lessons, the blocks that match."""
    titles = [set(key_terms(title)) for title in (note.title, note.name, hit.heading)]
    in_titles = results.weights.keys() & set().union(*titles)

    def strength_of(text: str) -> float:
        shared = snippet(text, results.weights, _NEAR_CHARACTERS, hit.forms).terms | in_titles
        # One word, such as "Testing", says only which drawer a lesson lies in.
        named = (title for title in titles if title and title <= shared)
        is_named = any(is_one_subject or len(title) > 1 or title == shared for title in named)
        return subject.strength(text, shared, results, is_named=is_named)

    blocks = blocks_of(hit.text)
    is_one_subject = len(hit.text) <= _PASSAGE_CHARACTERS
    blocks = [block for block in blocks if not situation.given.says(block)]
    if is_one_subject:
        return strength_of("\n".join(blocks)) if blocks else 0, blocks
    strengths = {block: strength_of(block) for block in blocks}
    best = sorted(filter(strengths.get, blocks), key=lambda block: -strengths[block])
    chosen = within(best, _PASSAGE_CHARACTERS)
    return max(strengths.values(), default=0), [block for block in blocks if block in chosen]
