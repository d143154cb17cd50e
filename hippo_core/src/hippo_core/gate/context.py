"""Builds one case for a whole submission, with what a reviewer needs in order to tell."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from attrs import evolve

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.code import Drift
from hippo_core.gate import cases
from hippo_core.gate.drafting import Draft
from hippo_core.gate.evidence import of_turn
from hippo_core.gate.passages import changed_words, edit_of
from hippo_core.gate.splicing import plain
from hippo_core.hookspecs import hippo_drift, hippo_related
from hippo_core.notes import Note
from hippo_core.redaction import redact
from hippo_core.review import Case, Criteria, Exhibit, Passage, Subject
from hippo_core.storage import Index, Session
from hippo_core.text import clip, squash
from hippo_core.work import Work, missing_lines, work_of
from hippo_core.workspace import Workspace

_SHORT_REMARK = 300
_QUESTION_CHARACTERS, _REMARK_CHARACTERS, _OUTCOME_CHARACTERS = 1800, 400, 900
_OPENING_CHARACTERS = 300
_REACH = 40
_MISSING_LINES, _GONE_NAMES = 6, 40
_CODE = re.compile(r"`([^`\n]+)`")
_COMPOUND = re.compile(r"\b\w*?(?:[a-z][A-Z]|[^\W_]_[^\W_])\w*")


def case_in_context(
    app: Hippo, workspace: Workspace, drafts: Sequence[Draft], criteria: Criteria
) -> Case:
    index = app.index
    evidence = [_marked(index, e) for e in _once_each(e for d in drafts for e in d.exhibits)]
    ids = cases.open_sessions(app, workspace, evidence)
    own = [item for item in evidence if item.kind == "turn" and item.source in ids]
    found = _related(app, workspace, drafts, evidence, ids)
    passages = [item for item in found if isinstance(item, Passage)]

    # Each text is shown once, in the first of these places that has it.
    shown = list(evidence)

    def unseen(items: Iterable[Exhibit], limit: int) -> list[Exhibit]:
        start = len(shown)
        for item in items:
            if not any(_repeats(item, earlier) for earlier in shown):
                shown.append(item)
        return [evolve(item, text=clip(item.text, limit)) for item in shown[start:]]

    hits = [item for item in found if isinstance(item, Exhibit)]
    answered = unseen((q for item in own for q in _question(index, item)), _QUESTION_CHARACTERS)
    said = (r for id in ids for r in cases.remarks(index, id, evidence, _REMARK_CHARACTERS))
    # Of a long remark, the search has the part that matters.
    whole = (
        remark
        for remark in said
        if len(remark.text) <= _REMARK_CHARACTERS or not any(_repeats(remark, h) for h in hits)
    )
    aftermath = unseen(whole, _OUTCOME_CHARACTERS)
    outcomes = [outcome for item in own for outcome in _outcome(index, item)]
    later = unseen([*hits, *outcomes], _OUTCOME_CHARACTERS)

    work = _work(app, [*ids, *(item.source for item in later)])
    first, changed = drafts[0].change, {draft.change.note for draft in drafts}
    return Case(
        note=first.note,
        note_text=cases.note_text(drafts[0]),
        kind=first.kind,
        old=first.old,
        new=first.new,
        evidence=evidence,
        aftermath=aftermath,
        sessions=[_summary(workspace, id, shown) for id in ids],
        criteria=criteria,
        pieces=cases.pieces_of(drafts[0]),
        edits=[edit_of(draft, passages) for draft in drafts],
        answered=answered,
        later=sorted(later, key=lambda item: (item.ts or "").rstrip("Z")),
        alike=[passage for passage in passages if passage.note not in changed],
        landed={id: own.landed if own else None for id, own in work.items()},
        missing=_missing(app, {id: work[id] for id in ids}, drafts),
        today=f"{clock.now():%Y-%m-%d}",
        gone=_gone(app, workspace, drafts),
    )


def _once_each(exhibits: Iterable[Exhibit]) -> list[Exhibit]:
    cited = list(exhibits)
    quotes: dict[Exhibit, list[str | None]] = {}
    for item in cited:
        same = next((turn for turn in cited if _is_handoff_of(item, turn)), item)
        quotes.setdefault(evolve(same, quote=None), []).append(item.quote)
    merged = []
    for item, all_quotes in quotes.items():
        distinct = tuple(dict.fromkeys(filter(None, all_quotes)))
        merged.append(evolve(item, quote=next(iter(distinct), None), further_quotes=distinct[1:]))
    return merged


def _is_handoff_of(item: Exhibit, turn: Exhibit) -> bool:
    """A derived handoff is a turn over again, perhaps shortened."""
    return (
        (item.kind, turn.kind, turn.origin) == ("handoff", "turn", "agent")
        and item.source == turn.source
        and _stands_in(item.text, [turn])
        and len(item.text) <= len(turn.text)
        and (item.quote or "") in turn.text
    )


def _marked(index: Index, item: Exhibit) -> Exhibit:
    if (item.kind, item.origin) != ("turn", "agent"):
        return item
    plans = {at for at, mention in index.mentions(item.source) if mention.action == "plan"}
    return evolve(item, approved_plan=item.ordinal in plans)


def _related(
    app: Hippo,
    workspace: Workspace,
    drafts: Sequence[Draft],
    evidence: Sequence[Exhibit],
    ids: Sequence[str],
) -> list[Exhibit | Passage]:
    sessions = filter(None, map(app.index.session, ids))
    below = (s.project for s in sessions if s.project and cases.ran_here(app, workspace, s))
    subject = Subject(
        "\n".join(map(changed_words, drafts)),
        notes=[draft.change.note for draft in drafts],
        projects=list(dict.fromkeys([app.project(workspace.root), *below])),
        cited=evidence,
    )
    return list(app.plugins.call(hippo_related, app, workspace, subject))


def _question(index: Index, cited: Exhibit) -> Iterator[Exhibit]:
    if cited.origin == "human" and cited.ordinal and len(cited.text) <= _SHORT_REMARK:
        near = index.around(cited.source, cited.ordinal, 3)
        earlier = [t for t in near if t.ordinal < cited.ordinal and t.origin == "agent"]
        yield from map(of_turn, earlier[-1:])


def _outcome(index: Index, cited: Exhibit) -> Iterator[Exhibit]:
    """The agent's last word before the person's next, which says if a plan or an order held."""
    ordinal, answers = cited.ordinal or 0, []
    for turn in index.around(cited.source, ordinal, _REACH):
        if turn.ordinal > ordinal and turn.origin == "human":
            break
        if turn.ordinal > ordinal and turn.origin == "agent":
            answers.append(turn)
    yield from map(of_turn, answers[-1:])


def _summary(workspace: Workspace, id: str, shown: Sequence[Exhibit]) -> dict[str, Any]:
    summary = cases.summary(workspace, id) or {"id": id}
    own = [item for item in shown if item.source == id]
    for key, limit in (("task", _REMARK_CHARACTERS), ("handoff", _OUTCOME_CHARACTERS)):
        text = summary.get(key)
        summary[key] = clip(text, limit) if text and not _stands_in(text, own) else None
    return summary


def _repeats(item: Exhibit, earlier: Exhibit) -> bool:
    """A short remark may be meant anew, while a long text is a plan that was handed on."""
    if item.source == earlier.source and item.ordinal == earlier.ordinal:
        return True
    is_handoff = item.source == earlier.source and earlier.kind == "handoff"
    is_long = len(item.text) > _OPENING_CHARACTERS
    return (is_handoff or is_long) and squash(item.text).strip("…") in squash(earlier.text)


def _stands_in(text: str, exhibits: Iterable[Exhibit]) -> bool:
    """Judged by its opening, since it may have been cut."""
    opening = squash(text).strip("…")[:_OPENING_CHARACTERS]
    return any(opening in squash(item.text) for item in exhibits)


def _missing(
    app: Hippo, work: Mapping[str, Work | None], drafts: Sequence[Draft]
) -> list[tuple[str, str]]:
    spans = [span for draft in drafts for span in _CODE.findall(draft.change.new)]
    names = {*spans, *(name for span in spans for name in _COMPOUND.findall(span))}
    lines = [
        (line.file, line.text)
        for id, own in work.items()
        if own and own.landed and (session := app.index.session(id))
        for line in missing_lines(app, session, own, names)[:_MISSING_LINES]
    ]
    return list(dict.fromkeys(lines))


def _gone(app: Hippo, workspace: Workspace, drafts: Sequence[Draft]) -> list[Drift]:
    texts = [(d.change.note, plain(d.before or ""), plain(d.after)) for d in drafts]
    sides = [*texts, *((path, after, before) for path, before, after in texts)]
    found: dict[str, Drift] = {}
    # Whole texts, since a line means something else in a code block or under another heading.
    for path, text, other in sides:
        lines, kept = text.split("\n"), set(other.split("\n"))
        notes = [Note(path, text)] if not kept.issuperset(lines) else []
        for drift in app.plugins.call(hippo_drift, app, workspace, notes, True) if notes else ():
            if lines[drift.line - 1] not in kept:
                found.setdefault(drift.name, drift._replace(subject=redact(drift.subject)))
    return list(found.values())[:_GONE_NAMES]


def _work(app: Hippo, ids: Sequence[str]) -> dict[str, Work | None]:
    def head(session: Session) -> Session:
        """A sub-agent's findings stand or fall with the work of the session that started it."""
        return (session.parent and app.index.session(session.parent)) or session

    heads = {id: head(session) for id in ids if (session := app.index.session(id))}
    found = {work.session: work for work in work_of(app, list({*heads.values()}))}
    return {id: found[heads[id].id] if id in heads else None for id in ids}
