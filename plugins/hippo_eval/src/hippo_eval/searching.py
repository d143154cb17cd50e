"""Measures recall and context."""

from collections.abc import Iterator

from hippo_core.app import Hippo
from hippo_core.recallable import Asking
from hippo_core.storage import Scope
from hippo_eval.results import Result, share
from hippo_eval.scratch import Place, machine_with, turn_places
from hippo_eval.sets import LabelledSet, Task, note_path
from hippo_recall.recall import recall


def first_turns(app: Hippo, query: str) -> list[Place]:
    hits = recall(app, query, Asking(None, Scope()), limit=10).hits
    return [(hit.turn.session, hit.turn.ordinal) for hit in hits if hit.turn]


def measure_recall(labelled: LabelledSet, user: Hippo) -> Iterator[Result]:
    if not labelled.question:
        return
    ranks: dict[str, list[tuple[str, int | None]]] = {}
    with machine_with(labelled, labelled.session[0].project, user) as scratch:
        app, places = scratch.app, turn_places(labelled)
        for question in labelled.question:
            answers = {places[answer] for answer in question.answers}
            found = enumerate(first_turns(app, question.query), 1)
            rank = next((rank for rank, turn in found if turn in answers), None)
            ranks.setdefault(question.kind, []).append((question.query, rank))
    for kind, asked in ranks.items():
        hits = [rank for _, rank in asked if rank]
        figures = {f"hit@{k}": share(sum(r <= k for r in hits), len(asked)) for k in (1, 5, 10)}
        figures["MRR"] = share(sum(1 / rank for rank in hits), len(asked))
        misses = [f"not found: {query}" for query, rank in asked if not rank]
        yield Result(f"recall: {kind}", len(asked), figures, misses)


def measure_context(labelled: LabelledSet) -> Iterator[Result]:
    given: list[tuple[Task, set[str]]] = []
    for project in sorted({task.project for task in labelled.task}):
        names = {note_path(name): name for name in labelled.notes_of(project)}
        with machine_with(labelled, project) as scratch:
            given += [
                (task, {names.get(ref, ref) for ref in scratch.context(task.text)})
                for task in labelled.task
                if task.project == project
            ]
    if related := [(task, refs) for task, refs in given if task.relevant]:
        right = sum(len(refs.intersection(task.relevant)) for task, refs in related)
        figures = {
            "precision": share(right, sum(len(refs) for _, refs in related)),
            "recall": share(right, sum(len(set(task.relevant)) for task, _ in related)),
        }
        yield Result("context: related tasks", len(related), figures, _misses(related))
    if unrelated := [(task, refs) for task, refs in given if not task.relevant]:
        silence = {"silence": share(sum(not refs for _, refs in unrelated), len(unrelated))}
        yield Result("context: unrelated tasks", len(unrelated), silence, _misses(unrelated))


def _misses(given: list[tuple[Task, set[str]]]) -> list[str]:
    return [
        f"{verb} {', '.join(sorted(wrong))}: {task.text}"
        for task, refs in given
        for verb, wrong in (("lacks", {*task.relevant} - refs), ("adds", refs - {*task.relevant}))
        if wrong
    ]
