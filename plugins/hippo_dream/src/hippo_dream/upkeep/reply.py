"""Turns a reply into one group of corrections for each fact."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from hippo_core.gate import Change, Gate, Submission, occurrences
from hippo_core.real_paths import real_path
from hippo_core.redaction import redact
from hippo_core.text import one_line, with_lf
from hippo_dream.landing import awaited_sessions
from hippo_dream.reply import Call, Proposal, Refusal, group_of, read_proposals
from hippo_dream.upkeep.sections import Section

_MOST_EDITS = 250


def read_facts(
    items: Sequence[dict[str, Any]], call: Call, shown: Sequence[Section], gate: Gate
) -> tuple[dict[str, list[Change]], list[Refusal]]:
    """Each edit is true by itself, so a faulty one does not cost the others of its fact."""
    facts: dict[str, list[Change]] = {}
    refusals, items = [], [_by_real_path(item, call) for item in items[:_MOST_EDITS]]
    for number, item in enumerate(items):
        whole = _placed(_with_evidence(item, items), call, shown) | {"group": None}
        for read in _read(whole, call):
            if isinstance(read, Refusal):
                refusals.append(read)
                continue
            # The reviewer judges by the quotes that are left.
            read = read._replace(changes=tuple(map(gate.without_unsound_code, read.changes)))
            if why := _fault(read, call, gate, [c for own in facts.values() for c in own]):
                refusals.append(Refusal(read.changes[0].note, why))
            else:
                facts.setdefault(group_of(item) or f" {number}", []).extend(read.changes)
    # A rename would take away the `old` of an edit that came after it.
    return {k: sorted(own, key=lambda c: c.everywhere) for k, own in facts.items()}, refusals


def _by_real_path(item: dict[str, Any], call: Call) -> dict[str, Any]:
    path = item.get("note")
    real = real_path(call.workspace.root, path) if isinstance(path, str) else None
    return item | {"note": real} if any(note.path == real for note in call.notes) else item


def _read(item: dict[str, Any], call: Call) -> Iterator[Proposal | Refusal]:
    if item.get("kind") in ("append", "create"):
        note = one_line(redact(str(item.get("note"))), 200)
        return iter([Refusal(note, "checking against the code only corrects")])
    return read_proposals([item], call)


def _with_evidence(item: dict[str, Any], items: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """A fact's evidence and reason need be given only once."""
    group = [other for other in items if group_of(item) and group_of(other) == group_of(item)]
    lists = (other.get("evidence") for other in group)
    shared = [cited for own in lists if isinstance(own, list) for cited in own]
    reason = next(filter(None, (other.get("reason") for other in (*group, item))), None)
    return item | {"evidence": item.get("evidence") or shared, "reason": reason}


def _placed(item: dict[str, Any], call: Call, shown: Sequence[Section]) -> dict[str, Any]:
    """The model cannot know that its `old` also stands in a section that it did not see."""
    old, new, path = item.get("old"), item.get("new"), item.get("note")
    text = next((with_lf(note.text) for note in call.notes if note.path == path), "")
    if not (old and isinstance(old, str) and isinstance(new, str)) or item.get("everywhere"):
        return item
    lines = {n for section in shown if section.path == path for n in section.line_numbers}
    places = occurrences(text, old)
    seen = [span for span in places if text.count("\n", 0, span[0]) + 1 in lines]
    if len(places) < 2 or len(seen) != 1:
        return item
    (first, end), start = seen[0], seen[0][0]
    while start and len(occurrences(text, text[start:end])) > 1:
        start = max(text.rfind(" ", 0, start - 1), text.rfind("\n", 0, start - 1)) + 1
    lead = "" if item.get("kind") == "flag" else text[start:first]
    return item | {"old": text[start:end], "new": lead + new}


def _fault(proposal: Proposal, call: Call, gate: Gate, earlier: Sequence[Change]) -> str | None:
    (change,) = proposal.changes
    if why := gate.refusal(Submission(proposal.changes, call.pass_.name)):
        return why
    text = next(with_lf(note.text) for note in call.notes if note.path == change.note)
    own = [c for c in (*earlier, change) if c.note == change.note and not c.everywhere]
    spans = sorted(span for edit in own for span in occurrences(text, edit.old)[:1])
    if any(start < end for (_, end), (start, _) in pairwise(spans)):
        return "it overlaps another edit of this reply"
    # Nobody's word that it need not wait counts here.
    doubted = proposal._replace(needs_landing=proposal.needs_landing or None)
    if unlanded := awaited_sessions(call.app, call.workspace, doubted):
        return f"the work of {', '.join(unlanded)} has not landed"
    return None
