"""The blocks of data in a pass's prompt."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from textwrap import wrap
from typing import Any, NamedTuple

from hippo_core.clock import format_time
from hippo_core.gate import Ledger
from hippo_core.history import find_turn, in_reading_order
from hippo_core.notes import Note
from hippo_core.prompting import json_lines
from hippo_core.redaction import redact
from hippo_core.storage import Index, Turn
from hippo_core.text import around, clip
from hippo_dream.digests.record import Quote
from hippo_dream.planning import HANDOFF_CHARACTERS, QUOTED_CHARACTERS, Share
from hippo_dream.reading.parts import work_row
from hippo_dream.selection import Rows, best_matches, turn_row
from hippo_dream.wave import Wave
from hippo_recall.search.query import key_terms

_REVERTS_SHOWN = 20


class ShownNote(NamedTuple):
    text: str
    is_whole: bool


def session_rows(wave: Wave, shares: Sequence[Share]) -> Iterator[dict[str, Any]]:
    told: dict[tuple[str | None, str | None], str] = {}
    for share in shares:
        session, digest = share.session, wave.digests[share.session.id]
        record = session.record
        handoff = record.handoff if declared_handoff(share) else digest.outcome or record.handoff
        first = told.setdefault((record.task, handoff), record.id)
        story = {"task": record.task, "handoff": handoff and clip(handoff, HANDOFF_CHARACTERS)}
        yield {
            "id": record.id,
            "agent": record.tool,
            "teammate": record.owner
            if session.is_teammates
            else session.indexed and session.indexed.owner,
            "started": record.started and format_time(record.started.replace(microsecond=0)),
            "ended": format_time(session.last_active.replace(microsecond=0)),
            "notes_touched": list(record.notes_touched),
            "landed": work_row(session).get("landed"),
            **(story if first == record.id else {"task_and_handoff_as_in": first}),
            "open": list(digest.open),
            "lessons": [
                {
                    "kind": lesson.kind,
                    "text": lesson.text,
                    "files": list(lesson.files),
                    "quotes": [{"ordinal": q.ordinal, "quote": q.words} for q in lesson.quotes],
                }
                for lesson in share.lessons
            ],
            "last_ordinal": share.reaches.turns - 1 if share.reaches.turns else None,
        }


def declared_handoff(share: Share) -> str | None:
    record = share.session.record
    return record.handoff if "handoff" in record.declared or not share.session.indexed else None


def required_rows(wave: Wave, share: Share) -> Rows:
    """The turns that its lessons quote, and all that was said if the night is shown whole."""
    quotes = [(share.session.id, quote) for lesson in share.lessons for quote in lesson.quotes]
    rows = quoted_rows(wave.window.app.index, quotes)
    for turn, lines in groupby(share.lines, lambda line: line.turn):
        rows[turn] = turn_row(turn, "\n".join(line.row_text for line in lines))
    return rows


def quoted_rows(index: Index, quotes: Iterable[tuple[str, Quote]]) -> Rows:
    """Each quote comes with its session."""
    words: dict[tuple[str, int], list[str]] = {}
    for session, quote in quotes:
        words.setdefault((session, quote.ordinal), []).append(quote.words)
    turns = ((find_turn(index, *place), own) for place, own in words.items())
    return {t: turn_row(t, _around_each(t.text, own)) for t, own in turns if t and t.is_original}


def _around_each(text: str, quotes: Sequence[str]) -> str:
    if len(text) <= QUOTED_CHARACTERS * len(quotes):
        return text
    places = sorted({max(text.find(words), 0) for words in quotes})
    return "\n".join(around(text, place, QUOTED_CHARACTERS) for place in places)


def turns_text(rows: Rows) -> str:
    """Session by session, each in the order in which it happened."""
    by_session: dict[str, list[Turn]] = {}
    for turn in sorted(rows, key=lambda turn: turn.ordinal):
        by_session.setdefault(turn.session, []).append(turn)
    sessions = sorted(by_session.values(), key=lambda turns: (turns[0].ts, turns[0].session))
    return "\n".join(rows[turn] for turns in sessions for turn in in_reading_order(turns))


def later_lessons(wave: Wave, shares: Sequence[Share], topic: str, budget: int) -> str:
    """What newer sessions learned on the topic, so that an older one does not overturn it."""
    shown = {lesson for share in shares for lesson in share.lessons}
    times = [*(lesson.at for lesson in shown), *(s.session.last_active for s in shares)]
    rows = [
        json_lines(
            [{"date": format_time(lesson.at)[:10], "kind": lesson.kind, "text": lesson.text}]
        )
        for digest in wave.history
        for lesson in digest.lessons
        if lesson not in shown
        and min(times) < lesson.at <= wave.window.until
        and not (lesson.needs_landing and digest.session in wave.unlanded)
    ]
    return "\n".join(best_matches(rows, topic, budget, unrelated=False))


def shown_note(note: Note, budget: int, topic: str) -> ShownNote:
    text: str = redact(note.text).replace("\r\n", "\n").strip()
    is_whole = len(text.encode()) <= budget
    if not is_whole:
        text = _relevant_paragraphs(text, budget, set(key_terms(topic)))
    return ShownNote(f"path: {note.path}\ntext:\n{text}", is_whole)


def _relevant_paragraphs(text: str, budget: int, topics: set[str]) -> str:
    width = max(budget // 16, 40)
    pieces = [
        piece
        for paragraph in text.split("\n\n")
        for line in (paragraph.split("\n") if len(paragraph) > budget // 4 else [paragraph])
        for piece in (wrap(line, width) if len(line.encode()) > budget // 2 else [line])
    ]
    # The opening says what the note is for, and an append must fit its end.
    ends = (0, 1, len(pieces) - 1)
    ranked = sorted(
        range(len(pieces)),
        key=lambda at: (at not in ends, -len(topics.intersection(key_terms(pieces[at])))),
    )
    kept = set()
    for at in ranked:
        if (size := len(pieces[at].encode()) + 10) <= budget:
            kept.add(at)
            budget -= size
    shown = (
        pieces[at] if at in kept else "[…]" for at in range(len(pieces)) if {at, at - 1} & kept
    )
    return "\n\n".join(shown)


def reverts(ledger: Ledger, notes: Sequence[Note], topic: str, budget: int) -> str:
    rows = [
        json_lines(
            [
                {
                    "note": note.path,
                    "restored_by_a_person": clip(proposal.old, 600) or None,
                    "removed_by_a_person": clip(proposal.new, 600) or None,
                }
            ]
        )
        for note in notes
        for proposal in ledger.reverted(note.path)[-_REVERTS_SHOWN:]
    ]
    return "\n".join(best_matches(rows, topic, budget))
