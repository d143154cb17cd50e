"""The notes, memories and past work that clearly match a task. Silence beats noise."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice

from hippo_core.notes import Note, read_notes
from hippo_core.storage import Scope
from hippo_recall.context.choosing import Choice
from hippo_recall.context.continuity import continuity_parts, takes_up_work
from hippo_recall.context.documents import offered_documents
from hippo_recall.context.parts import Part, item_part
from hippo_recall.context.passages import blocks_of, key_of, passage_part, within
from hippo_recall.context.situation import Situation
from hippo_recall.context.stale import with_marks
from hippo_recall.search.forms import forms_for
from hippo_recall.search.hits import Hit, Results
from hippo_recall.search.query import Query, key_terms, subject_terms
from hippo_recall.search.ranking import Search
from hippo_recall.search.snippets import snippet
from hippo_recall.trail.names import TASK_WORDS, subject_words
from hippo_recall.trail.wording import request

_NOTE_CANDIDATES, _ITEM_CANDIDATES = 6, 10
_TASK_CHARACTERS, _TASK_TERMS = 30_000, 40
_COMMONPLACE_SHARE = 0.4
_DOCUMENT_SHARE, _SUBJECT_SHARE, _SHORT_TASK = 0.7, 0.7, 10
_PASSAGE_CHARACTERS = 400
_SECTION_CHARACTERS = 700


def matching_parts(situation: Situation, task: str, *, is_first: bool = True) -> list[Part]:
    """Documents are looked through for the first prompt only: an agent can find them itself."""
    app, task = situation.app, task[:_TASK_CHARACTERS]
    parts = list(_by_words(situation, request(task), with_documents=is_first))
    if is_first and takes_up_work(task):
        parts[:0] = continuity_parts(situation, asked=True)
    with app.as_warning():
        choice = Choice(situation, task)
        if findings := choice.findings():
            from hippo_recall.context.telling import told

            parts += told(situation, findings, choice.files)
    return with_marks(app, situation.workspace, parts)


def foremost_parts(situation: Situation) -> list[Part]:
    """For when there is no task to match."""
    items = (item for each in situation.offered for item in each.foremost(_ITEM_CANDIDATES))
    return [item_part(item) for item in items]


def _by_words(situation: Situation, task: str, *, with_documents: bool) -> Iterator[Part]:
    app, workspace = situation.app, situation.workspace
    if not (wanted := [t for t in subject_terms(task) if t not in TASK_WORDS][:_TASK_TERMS]):
        return
    query = Query(tuple(wanted), forms=forms_for(task, wanted, guessing=False))
    if workspace:
        with app.as_warning():
            notes = Search(query, None, read_notes(workspace, app.warn), Scope())
            hits = notes.best(_NOTE_CANDIDATES)[:_NOTE_CANDIDATES]
            yield from _note_parts(situation, query, notes.results, hits)
            if with_documents and 0 < len(subject := set(subject_words(task))) <= _SHORT_TASK:
                yield from _document_parts(situation, query, subject)
    items = Search(query, None, (), situation.asking.scope, recallables=situation.offered)
    for hit in items.best(_ITEM_CANDIDATES)[:_ITEM_CANDIDATES]:
        if hit.item and (strength := _strength(query, items.results, hit.matches)):
            yield item_part(hit.item)._replace(strength=strength)


def _document_parts(situation: Situation, query: Query, subject: set[str]) -> Iterator[Part]:
    """One at most, which gives way to a note.

    A manual shares words with every task, so the passage must have most of the task's subject,
    and its title or heading must be a part of that.
    """
    assert situation.workspace is not None
    documents = offered_documents(situation.workspace, situation.loaded, situation.app.warn)
    search = Search(query, None, (), Scope(), documents=documents)

    def is_on_subject(hit: Hit) -> bool:
        titles = map(subject_words, (hit.heading, hit.note.name if hit.note else ""))
        is_named = any(title and subject.issuperset(title) for title in titles)
        return is_named and len(subject & hit.matches.keys()) >= _SUBJECT_SHARE * len(subject)

    hits = filter(is_on_subject, search.best(_NOTE_CANDIDATES)[:_NOTE_CANDIDATES])
    for part in islice(_note_parts(situation, query, search.results, hits), 1):
        yield part._replace(strength=part.strength * _DOCUMENT_SHARE)


def _strength(
    query: Query, results: Results, shared: Collection[str], *, named: bool = False
) -> float:
    """How much of the task a text shares, or 0 if that is too little to be a clear match."""
    # A longer task shares more words with any text by chance, so it must share more.
    needed = sum(len(query.terms) > size for size in (0, 1, 6, 14, 28))
    # Commonplace words count for little, unless they are all that the task says.
    is_all = len(shared) == len(query.terms)
    common = 0 if is_all else len(results.commonplace.intersection(shared))
    strength = len(shared) - common * (1 - _COMMONPLACE_SHARE)
    if named:
        strength += 1
    return strength if strength >= needed else 0


def _note_parts(
    situation: Situation, query: Query, results: Results, hits: Iterable[Hit]
) -> Iterator[Part]:
    workspace = situation.workspace
    assert workspace is not None
    for hit in hits:
        note = hit.note
        if note is None or not _strength(query, results, hit.matches, named=True):
            continue
        if note.path == workspace.settings.entry_note and hit.text in note.opening:
            continue
        if note.path in situation.loaded or situation.loaded.says(hit.text):
            continue
        strength, blocks = _clear_blocks(situation, query, results, hit, note)
        if strength:
            part = passage_part(workspace, hit.kind, note, hit.heading, blocks)
            yield part._replace(strength=strength)


def _clear_blocks(
    situation: Situation, query: Query, results: Results, hit: Hit, note: Note
) -> tuple[float, Sequence[str]]:
    """A short section whole; of a longer one, the paragraphs and items that match."""
    titles = [set(key_terms(title)) for title in (note.title, note.name, hit.heading)]
    in_titles = results.weights.keys() & set().union(*titles)

    def strength_of(text: str) -> float:
        shared = snippet(text, results.weights, _PASSAGE_CHARACTERS, hit.forms).terms | in_titles
        named = any(title and title <= shared for title in titles)
        return _strength(query, results, shared, named=named)

    blocks = [block for block in blocks_of(hit.text) if key_of(block) not in situation.given]
    if len(whole := "\n".join(blocks)) <= _SECTION_CHARACTERS:
        return strength_of(whole) if blocks else 0, blocks
    strengths = {block: strength_of(block) for block in blocks}
    best = sorted(filter(strengths.get, blocks), key=lambda block: -strengths[block])
    chosen = within(best, _SECTION_CHARACTERS)
    return max(strengths.values()), [block for block in blocks if block in chosen]
