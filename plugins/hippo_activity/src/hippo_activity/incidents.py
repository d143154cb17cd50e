"""The few moments in recent sessions that a person should look at."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from itertools import pairwise
from typing import Literal

from attrs import evolve, field, frozen

from hippo_activity.days import Period, today
from hippo_activity.likeness import alike
from hippo_activity.summaries import Summary, own_sessions
from hippo_core.app import Hippo
from hippo_core.history import find_turn
from hippo_core.storage import Index, Turn
from hippo_core.text import one_line

Kind = Literal["destructive", "collision", "repeated-failure", "correction"]

_AT_ONCE_SECONDS = 5 * 60
_TEXT_CHARACTERS, _CONTEXT_CHARACTERS = 240, 160
_REQUEST_REACH = 40


@frozen(order=True)
class Place:
    ts: datetime
    session: str
    turn: int


@frozen
class Incident:
    kind: Kind
    ts: datetime
    session: str
    turn: int
    text: str
    others: tuple[Place, ...] = ()
    """Where else it happened: one place for each other session."""
    project: str | None = None
    task: str | None = None
    context: Mapping[str, str] = field(factory=dict, hash=False)
    """What it takes to understand it, as labels with their texts."""
    weight: int = 0
    """Among those of its kind, the heavier matters more."""


def find_incidents(app: Hippo, days: int) -> list[Incident]:
    """Those of today and the days before it, newest first."""
    return incidents_in(app.index, Period(app, own_sessions(app), today(), days))


def incidents_in(index: Index, period: Period) -> list[Incident]:
    finders = (_corrections, _destructive, _repeated_failures, _collisions)
    found = [incident for find in finders for incident in find(index, period)]
    return sorted(found, key=lambda incident: incident.ts, reverse=True)


def _place(summary: Summary, ordinal: int) -> Place:
    return Place(datetime.fromtimestamp(summary.times[ordinal], UTC), summary.session.id, ordinal)


def _incident(
    kind: Kind,
    summary: Summary,
    ordinal: int,
    text: str,
    context: dict[str, str],
    weight: int,
    others: Sequence[Place] = (),
) -> Incident:
    place, session = _place(summary, ordinal), summary.session
    return Incident(
        kind,
        place.ts,
        session.id,
        ordinal,
        text if kind == "collision" else one_line(text, _TEXT_CHARACTERS),
        tuple(others),
        session.project,
        session.task and one_line(session.task, _CONTEXT_CHARACTERS),
        {
            label: one_line(_from_folder(said, summary), _CONTEXT_CHARACTERS)
            for label, said in context.items()
            if said.strip()
        },
        weight,
    )


def _from_folder(text: str, summary: Summary) -> str:
    cwd = summary.session.cwd
    return text.replace(f"{cwd}/", "") if cwd and len(cwd) > 1 else text


def _call(turn: Turn | None) -> str:
    if not turn:
        return ""
    subject = turn.text.strip().partition("\n")[0]
    return "its plan" if turn.tool_name == "ExitPlanMode" else f"{turn.tool_name}: {subject}"


def _corrections(index: Index, period: Period) -> list[Incident]:
    found = []
    for summary, (ordinal,) in period.marks("correction"):
        from hippo_activity.exchanges import exchange_at

        if exchange := exchange_at(index, summary.session, ordinal):
            correction, around, last = exchange
            when = "you stopped" if around.stopped else "during" if around.midway else "after"
            context = {when: around.answer or _call(last), "reply": around.reply}
            weight = correction.weight + 2 * correction.is_rule + around.stopped
            found.append(
                _incident("correction", summary, ordinal, correction.text, context, weight)
            )
    return _with_repeats(found, period)


def _with_repeats(corrections: list[Incident], period: Period) -> list[Incident]:
    """What a person had to say in several sessions belongs in the notes, so it matters most."""
    found = []
    texts = [(correction.project, correction.text) for correction in corrections]
    for correction, numbers in zip(corrections, alike(texts), strict=True):
        like = (corrections[number] for number in numbers)
        places = {period.tops[c.session]: Place(c.ts, c.session, c.turn) for c in like}
        places.pop(period.tops[correction.session], None)
        others = tuple(sorted(places.values(), reverse=True))
        found.append(evolve(correction, others=others, weight=correction.weight + 5 * len(others)))
    return found


def _destructive(index: Index, period: Period) -> Iterator[Incident]:
    for summary, (_, ordinal) in period.marks("destructive"):
        from hippo_activity.destruction import destructive_part, was_asked_for

        call = find_turn(index, summary.session.id, ordinal)
        if not (call and (part := destructive_part(call, summary.session.cwd))):
            continue
        near = index.around(summary.session.id, ordinal, _REQUEST_REACH)
        earlier = [turn for turn in reversed(near) if turn.ordinal < ordinal]
        request = next((turn.text for turn in earlier if turn.origin == "human"), "")
        reason = earlier[0].text if earlier and earlier[0].role == "assistant" else ""
        if not was_asked_for(part, request):
            context = {"you said": request, "agent said": reason}
            # A folder of the project can mostly be had again from git.
            is_local = part.startswith("rm ") and not any(
                word.startswith(("/", "~", "$", ".."))
                for word in _from_folder(part, summary).split()
            )
            yield _incident("destructive", summary, ordinal, part, context, int(not is_local))


def _repeated_failures(index: Index, period: Period) -> Iterator[Incident]:
    latest: dict[tuple[str | None, int], dict[str, Place]] = defaultdict(dict)
    calls: dict[Place, tuple[Summary, int]] = {}
    for summary, (ordinal, checksum, call) in period.marks("failure"):
        places, top = latest[summary.session.project, checksum], period.tops[summary.session.id]
        place = _place(summary, ordinal)
        places[top] = max(place, places.get(top, place))
        calls[place] = summary, call
    for places in latest.values():
        last, *others = sorted(places.values(), reverse=True)
        if others and (turn := find_turn(index, last.session, last.turn)):
            from hippo_activity.signs import main_cause

            summary, call = calls[last]
            context = {"from": _call(find_turn(index, last.session, call))}
            line = cause.text if (cause := main_cause(turn.text)) else turn.text
            yield _incident(
                "repeated-failure", summary, last.turn, line, context, len(others), others
            )


def _collisions(index: Index, period: Period) -> Iterator[Incident]:
    summaries, span = period.summaries, (period.start.timestamp(), period.end.timestamp())
    edits: dict[str, list[tuple[int, int, int]]] = defaultdict(list)
    for number, summary in enumerate(summaries):
        wanted = {ordinal for (ordinal,) in summary.marked("edit", *span)}
        # The same path on another machine is another file.
        if wanted and not summary.session.elsewhere:
            for ordinal, mention in index.mentions(summary.session.id):
                if ordinal in wanted and mention.action == "edit":
                    edits[mention.target].append((summary.times[ordinal], number, ordinal))
    clashes: dict[frozenset[str], dict[str, tuple[Summary, int, Summary, int]]] = defaultdict(dict)
    for path, made in edits.items():
        for (before, one, its_turn), (after, other, turn) in pairwise(sorted(made)):
            first, second = summaries[one], summaries[other]
            pair = frozenset((period.tops[first.session.id], period.tops[second.session.id]))
            if len(pair) == 1 or after - before > _AT_ONCE_SECONDS:
                continue
            # If one had stopped before the other began, the second merely took over.
            if max(first.times) > min(filter(None, second.times)):
                clashes[pair].setdefault(path, (first, its_turn, second, turn))
    for files in clashes.values():
        path, *more = files
        first, its_turn, second, turn = files[path]
        context = {"also": ", ".join(more), "other task": first.session.task or ""}
        others = [_place(first, its_turn)]
        yield _incident("collision", second, turn, path, context, len(files), others)
