"""Gathers due sections into one call, and builds its prompt."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from hippo_core.code import Codebase
from hippo_core.gate import Changes
from hippo_core.models import Request
from hippo_core.prompting import json_lines, untrusted
from hippo_core.redaction import redact
from hippo_core.text import clip
from hippo_dream import inputs
from hippo_dream.passes import PLACEHOLDER
from hippo_dream.planning import QUOTED_CHARACTERS
from hippo_dream.reply import REPLY_WITH_CODE_SCHEMA
from hippo_dream.report import Result
from hippo_dream.selection import best_matches
from hippo_dream.shipped import persona
from hippo_dream.upkeep import excerpts
from hippo_dream.upkeep.leads import Due, Leads
from hippo_dream.upkeep.overturning import Taught
from hippo_dream.upkeep.sections import Claim
from hippo_dream.window import Window

# Few sections in a call, since a model that is shown many corrects only the plainest faults.
_SECTIONS_SHARE, _EVIDENCE_SHARE = 0.2, 0.45
_CODE_SHARE, _OUTLINE_SHARE, _ANSWERED_SHARE = 0.15, 0.15, 0.05
_OUTLINE_FOR_A_BYTE = 2


class Batch(NamedTuple):
    due: Sequence[Due]
    diffs: excerpts.Shown
    lessons: Sequence[Taught]

    @property
    def paths(self) -> list[str]:
        return list(dict.fromkeys(due.section.path for due in self.due))

    @property
    def sections_size(self) -> int:
        return sum(len(due.section.text.encode()) for due in self.due)

    @property
    def evidence_size(self) -> int:
        quotes = sum(len(taught.lesson.quotes) for taught in self.lessons)
        diffs = sum(excerpts.size_of(diff, lines) for diff, lines in self.diffs.items())
        return diffs + quotes * QUOTED_CHARACTERS

    def joined_by(self, due: Due, room: float | None = None) -> "Batch":
        """With as much of its evidence as `room` holds."""
        batch = self._replace(due=[*self.due, due])
        for lesson in due.lessons:
            more = batch._replace(lessons=list(dict.fromkeys([*batch.lessons, lesson])))
            batch = more if room is None or more.evidence_size <= room else batch
        for touch in due.touches:
            lines = {*batch.diffs.get(touch.diff, ()), *excerpts.lines_shown(touch)}
            more = batch._replace(diffs=batch.diffs | {touch.diff: lines})
            batch = more if room is None or more.evidence_size <= room else batch
        return batch


def next_batch(due: Sequence[Due], budget: int) -> Batch:
    """The first, and those with the same causes, so that one fact is corrected in one reply."""
    room = budget * _EVIDENCE_SHARE
    batch, causes, rest = Batch((), {}, ()).joined_by(due[0], room), due[0].causes, list(due[1:])
    while rest:
        nearest = max(range(len(rest)), key=lambda at: (len(causes & rest[at].causes), -at))
        larger = batch.joined_by(rest[nearest])
        if larger.sections_size > budget * _SECTIONS_SHARE or larger.evidence_size > room:
            break
        batch, causes = larger, causes | rest.pop(nearest).causes
    return batch


def request_for(
    window: Window, leads: Leads, batch: Batch, facts: Mapping[str, Result], budget: int
) -> Request:
    sections = _sections(batch, budget)
    drift = {found.name: found for due in batch.due for found in due.drift}.values()
    quotes = [(taught.session, quote) for taught in batch.lessons for quote in taught.lesson.quotes]
    data = {
        "notes": sections,
        "answered": _answered(window, batch, sections, int(budget * _ANSWERED_SHARE)),
        "facts": "\n".join(
            best_matches(_fact_rows(facts), sections, int(budget * _ANSWERED_SHARE))
        ),
        "gone": json_lines(
            {"name": d.name, "commit": d.commit and d.commit[:10], "renamed_to": d.now}
            for d in drift
        ),
        "commits": excerpts.diffs_text(leads.code, batch.diffs) if leads.code else "",
        "code": _code(leads.code, batch, budget) if leads.code else "",
        "lessons": json_lines(map(_lesson_row, batch.lessons)),
        "turns": inputs.turns_text(inputs.quoted_rows(window.app.index, quotes)),
    }
    # One sweep, so that a placeholder inside the data stays text.
    body = PLACEHOLDER.sub(lambda p: untrusted(p[1], data[p[1]]), persona("verify-code.md"))
    opening = f"This is the pass `verify`. Today is {window.until.astimezone():%Y-%m-%d}."
    return Request(persona("proposer.md"), f"{opening}\n\n{body}", REPLY_WITH_CODE_SCHEMA)


def _sections(batch: Batch, budget: int) -> str:
    ordered = sorted((due.section for due in batch.due), key=lambda s: (s.path, s.first_line))
    blocks = []
    for path, own in groupby(ordered, lambda section: section.path):
        texts, reached = [], 0
        for section in own:
            if section.first_line > reached + 2:
                is_titled = section.text.startswith("#") or not section.heading
                texts.append("[…]" if is_titled else f"[… under the heading {section.heading}]")
            gap = "\n" * (section.first_line == reached + 2)
            texts.append(gap + clip(redact(section.text), int(budget * 2 * _SECTIONS_SHARE)))
            reached = section.line_numbers[-1]
        blocks.append(f"path: {path}\ntext:\n" + "\n".join(texts))
    return "\n\n".join(blocks)


def _code(code: Codebase, batch: Batch, budget: int) -> str:
    claims = [claim for due in batch.due for claim in due.claims]
    claims += [Claim.of(taught.lesson.text) for taught in batch.lessons]
    room = min(int(budget * _OUTLINE_SHARE), batch.sections_size * _OUTLINE_FOR_A_BYTE)
    places = excerpts.code_text(code, claims, int(budget * _CODE_SHARE))
    return f"{excerpts.outline(code, batch.paths, room)}\n{places}"


def _fact_rows(facts: Mapping[str, Result]) -> list[str]:
    return [json_lines([{"group": label, "fact": held.reason}]) for label, held in facts.items()]


def _lesson_row(taught: Taught) -> dict[str, Any]:
    lesson = taught.lesson
    return {
        "session": taught.session,
        "date": f"{lesson.at:%Y-%m-%d}",
        "kind": lesson.kind,
        "text": lesson.text,
        "quotes": [{"ordinal": quote.ordinal, "quote": quote.words} for quote in lesson.quotes],
    }


def _answered(window: Window, batch: Batch, topic: str, budget: int) -> str:
    def rows() -> Iterator[str]:
        changes = Changes(window.app, window.workspace)
        for change in (*changes.waiting(), *changes.decided()):
            by_person = change.state != "rejected" or change.reviewer == "human"
            proposal = change.proposal
            if by_person and change.state not in ("read", "unread") and proposal.note in paths:
                old, new = clip(proposal.old, 600), clip(proposal.new, 600)
                row = {"note": proposal.note, "state": change.state, "old": old, "new": new}
                yield json_lines([row])

    paths = batch.paths
    return "\n".join(best_matches(list(rows()), topic, budget, unrelated=False))
