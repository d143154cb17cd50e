"""The notes, memories and past work that clearly match a task. Silence beats noise."""

from collections.abc import Iterator

from hippo_recall.context.choosing import Choice
from hippo_recall.context.continuity import continuity_parts, takes_up_work
from hippo_recall.context.note_matches import document_parts, note_parts
from hippo_recall.context.parts import Part
from hippo_recall.context.passages import item_part
from hippo_recall.context.situation import Situation
from hippo_recall.context.stale import with_marks
from hippo_recall.context.subject import Subject
from hippo_recall.search.ranking import Search

_ITEM_CANDIDATES = 10
_TASK_CHARACTERS = 30_000


def matching_parts(situation: Situation, task: str, *, is_first: bool = True) -> list[Part]:
    """Documents are looked through for a first prompt only: an agent can find them itself."""
    app, task = situation.app, task[:_TASK_CHARACTERS]
    subject, parts = Subject(situation, task), []
    # Later on, that means the work of this session.
    if is_first and takes_up_work(task):
        with app.as_warning():
            parts += continuity_parts(situation, asked=True)
    if subject.query.terms:
        with app.as_warning():
            parts += note_parts(situation, subject)
            parts += document_parts(situation, subject) if is_first else []
        parts += _item_parts(situation, subject)
    with app.as_warning():
        choice = Choice(situation, task, is_first=is_first)
        if findings := choice.findings():
            from hippo_recall.context.telling import told

            parts += told(situation, findings, choice.files)
    return with_marks(situation, parts)


def foremost_parts(situation: Situation) -> list[Part]:
    """For when there is no task to match."""
    items = (item for each in situation.offered for item in each.foremost(_ITEM_CANDIDATES))
    return [item_part(item) for item in items]


def _item_parts(situation: Situation, subject: Subject) -> Iterator[Part]:
    scope = situation.asking.scope
    search = Search(subject.query, None, (), scope, recallables=situation.offered)
    for hit in search.best(_ITEM_CANDIDATES)[:_ITEM_CANDIDATES]:
        if hit.item and (strength := subject.strength(hit.text, hit.matches, search.results)):
            yield item_part(hit.item)._replace(strength=strength)
