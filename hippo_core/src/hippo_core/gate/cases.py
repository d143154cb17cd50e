"""Builds the case of one change, as every reviewer can have it without a search."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from attrs import evolve

from hippo_core.app import Hippo
from hippo_core.gate.drafting import Draft
from hippo_core.gate.evidence import of_turn
from hippo_core.gate.splicing import plain
from hippo_core.redaction import redact
from hippo_core.review import Case, Criteria, Exhibit
from hippo_core.sessions.sharing import cited_record
from hippo_core.storage import Index, Session
from hippo_core.text import around, clip
from hippo_core.workspace import Workspace

_EXHIBIT_CHARACTERS = 4000
_NOTE_CHARACTERS = 30_000
_NEXT_REMARKS = 4


def case_of(app: Hippo, workspace: Workspace, draft: Draft, criteria: Criteria) -> Case:
    change, exhibits = draft.change, draft.exhibits
    sessions = open_sessions(app, workspace, exhibits)
    return Case(
        note=change.note,
        note_text=note_text(draft),
        kind=change.kind,
        old=change.old,
        new=change.new,
        evidence=[_shortened(item, len(change.new)) for item in exhibits],
        aftermath=[item for id in sessions for item in remarks(app.index, id, exhibits, 1000)],
        sessions=[found for id in sessions if (found := summary(workspace, id))],
        criteria=criteria,
        pieces=pieces_of(draft),
    )


def as_one(cases: Sequence[Case]) -> Case:
    """One case for several that cite the same evidence, with each note's part under its path."""
    if len(cases) == 1:
        return evolve(cases[0], pieces=())

    def joined(texts: Iterable[str]) -> str:
        parts = zip(cases, texts, strict=True)
        return "\n".join(f"==> {case.note} <==\n{text}" for case, text in parts if text)

    return evolve(
        max(cases, key=lambda case: len(case.new)),
        note=", ".join(case.note for case in cases),
        note_text=joined(case.note_text for case in cases),
        kind="create" if all(case.kind == "create" for case in cases) else "replace",
        old=joined(case.old for case in cases),
        new=joined(case.new for case in cases),
        pieces=(),
    )


def pieces_of(draft: Draft) -> list[tuple[str, str]]:
    pieces = [(piece.old, piece.new) for piece in draft.change.pieces]
    if not pieces or any(old for old, _ in pieces):
        return pieces
    # A line that comes with an addition, such as its new heading, is the proposer's wording too.
    texts = (plain(draft.before or ""), *(new for _, new in pieces))
    known = {line.strip() for text in texts for line in text.split("\n")} | {""}
    return pieces + [("", t) for t in plain(draft.after).split("\n") if t.strip() not in known]


def note_text(draft: Draft) -> str:
    change, text = draft.change, plain(redact(draft.before or ""))
    focus = max(text.find(change.old), 0) if change.old else len(text)
    focus = change.pieces[0].anchor.offset if change.pieces else focus
    return around(text, focus, _NOTE_CHARACTERS)


def open_sessions(app: Hippo, workspace: Workspace, exhibits: Sequence[Exhibit]) -> list[str]:
    """The cited sessions of which more than the evidence may be shown: all but mere visitors."""

    def is_visitor(id: str) -> bool:
        session = app.index.session(id)
        if session is None or ran_here(app, workspace, session):
            return False
        record = cited_record(workspace, id)
        return record is None or (record.derived and not record.declared)

    cited = dict.fromkeys(e.source for e in exhibits if e.kind in ("turn", "handoff"))
    return [id for id in cited if not is_visitor(id)]


def ran_here(app: Hippo, workspace: Workspace, session: Session) -> bool:
    """In the workspace's project, or in a folder below it, which may be a project of its own."""
    if session.project == app.project(workspace.root):
        return True
    if session.elsewhere or not session.cwd:
        return False
    folder = Path(session.cwd)
    return (
        folder.is_relative_to(workspace.root)
        and app.registered_root_for(folder) in (None, workspace.root)
        # The folder may have held another repository then.
        and session.project in (None, session.cwd, app.project(folder))
    )


def _shortened(item: Exhibit, room: int) -> Exhibit:
    limit = _EXHIBIT_CHARACTERS + room
    if not item.quote:
        return evolve(item, text=clip(item.text, limit))
    return evolve(item, text=around(item.text, item.text.find(item.quote), limit + len(item.quote)))


def remarks(
    index: Index, session: str, exhibits: Sequence[Exhibit], limit: int
) -> Iterator[Exhibit]:
    """A person's next and last words. "No, undo that" names no subject for a search to find."""
    cited = {e.ordinal for e in exhibits if e.source == session and e.ordinal is not None}
    later = index.turns(session, min(cited) + 1) if cited else ()
    said = [t for t in later if t.origin == "human" and t.is_original and t.ordinal not in cited]
    for turn in said[:_NEXT_REMARKS] + said[_NEXT_REMARKS:][-_NEXT_REMARKS:]:
        yield evolve(of_turn(turn), text=clip(turn.text, limit))


def summary(workspace: Workspace, session: str) -> dict[str, Any] | None:
    record = cited_record(workspace, session)
    if record is None:
        return None
    return {
        "id": record.id,
        "task": record.task and redact(record.task),
        "notes_touched": list(record.notes_touched),
        "handoff": record.handoff and clip(redact(record.handoff), _EXHIBIT_CHARACTERS),
    }
