"""Reads and checks a labelled set."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from attrs import field, frozen
from cattrs import BaseValidationError, Converter, transform_error

from hippo_core.errors import HippoError
from hippo_core.files import read_within
from hippo_core.records import PROTOCOL
from hippo_core.settings import parse_toml
from hippo_core.text import one_line

SHIPPED = Path(__file__).with_name("shipped")
MAX_MEBIBYTES = 50
_MAX_FILLER, _MAX_DAYS = 5000, 10_000
_ROLES = ("person", "agent", "system", "run", "output", "error", "read", "filler")
_LINE = re.compile(rf"({'|'.join(_ROLES)})(?:#([\w-]+))?: *(\S.*)", re.DOTALL)
_NAME = re.compile(r"\w[\w -]{0,60}")


@frozen
class Note:
    project: str
    name: str
    text: str


@frozen
class Session:
    id: str
    project: str
    turns: list[str]
    days_ago: int = 0
    notes: list[str] = field(factory=list)

    def lines(self) -> Iterator[tuple[str, str | None, str]]:
        """Each turn's role, any label as `SESSION#label`, and text."""
        for turn in self.turns:
            if not (found := _LINE.fullmatch(turn.strip())):
                raise ValueError(
                    f"the turn {one_line(turn, 40)!r} of {self.id} is not `ROLE: text` "
                    f"with one of the roles {', '.join(_ROLES)}"
                )
            yield found[1], f"{self.id}#{found[2]}" if found[2] else None, found[3]


@frozen
class Question:
    kind: str
    query: str
    answers: list[str]


@frozen
class Task:
    project: str
    text: str
    relevant: list[str] = field(factory=list)


@frozen
class Claim:
    note: str
    text: str
    decided_by: str = ""
    quote: str = ""
    now: list[str] = field(factory=list)


@frozen
class Proposal:
    fault: str
    note: str
    new: str
    old: str = ""
    cites: str = ""
    quote: str = ""


@frozen
class LabelledSet:
    labels: str = "labels of unstated origin"
    note: list[Note] = field(factory=list)
    session: list[Session] = field(factory=list)
    question: list[Question] = field(factory=list)
    task: list[Task] = field(factory=list)
    claim: list[Claim] = field(factory=list)
    proposal: list[Proposal] = field(factory=list)
    falsehoods: list[str] = field(factory=list)

    @property
    def stale_claims(self) -> list[Claim]:
        return [claim for claim in self.claim if claim.decided_by]

    def notes_of(self, project: str) -> dict[str, str]:
        return {note.name: note.text for note in self.note if note.project == project}

    def projects_of(self, notes: list[str]) -> list[str]:
        return sorted({note.project for note in self.note if note.name in notes})


def note_path(name: str) -> str:
    return f"notes/{name}.md"


def load_set(path: Path) -> LabelledSet:
    """From a TOML file, or from a folder of them, whose lists are joined."""
    values: dict[str, Any] = {}
    for file in sorted(path.glob("*.toml")) if path.is_dir() else [path]:
        for key, value in _read(file).items():
            joins = isinstance(value, list) and isinstance(values.get(key), list)
            values[key] = values[key] + value if joins else value
    try:
        labelled = _converter().structure(values, LabelledSet)
        fault = next(_faults(labelled), None)
    except BaseValidationError as error:
        fault = transform_error(error)[0]
    except ValueError as error:
        fault = str(error)
    if fault:
        raise HippoError(f"{path} is not a valid set: {fault}; correct it")
    return labelled


def _read(file: Path) -> dict[str, Any]:
    if file.suffix == ".json":
        raise HippoError(f"{file} is not TOML; use --locomo for LoCoMo's JSON")
    values = parse_toml(read_within(file, MAX_MEBIBYTES), file)
    if not values.pop("protocol", None):
        raise HippoError(f'{file} names no format; start it with protocol = "{PROTOCOL}"')
    return values


def _converter() -> Converter:
    """Stricter than the reader of hippo's records, since people misspell keys."""

    def exactly(value: Any, kind: type) -> Any:
        if type(value) is not kind:
            raise TypeError
        return value

    converter = Converter(forbid_extra_keys=True)
    converter.register_structure_hook(str, exactly)
    converter.register_structure_hook(int, exactly)
    # Left alone, cattrs would take one text for a list of its letters.
    converter.register_structure_hook_func(
        lambda kind: kind == list[str],
        lambda value, _: [exactly(item, str) for item in exactly(value, list)],
    )
    return converter


def _faults(found: LabelledSet) -> Iterator[str]:
    if not (found.question or found.task or found.claim or found.proposal):
        yield "it has no question, task, claim or proposal"
    yield from _history_faults(found)
    turns = {label: text for s in found.session for _, label, text in s.lines() if label}
    notes = {note.name: note.text for note in found.note}
    cited = [answer for question in found.question for answer in question.answers]
    cited += filter(None, [c.decided_by for c in found.claim] + [p.cites for p in found.proposal])
    yield from (f"no turn is labelled {label!r}" for label in cited if label not in turns)
    named = [claim.note for claim in found.claim] + [p.note for p in found.proposal]
    yield from (f"no note is named {name!r}" for name in named if name not in notes)
    yield from (f"the question {q.query!r} has no answer" for q in found.question if not q.answers)
    for task in found.task:
        known = {s.id for s in found.session if s.project == task.project}
        known.update(found.notes_of(task.project))
        if not known:
            yield f"the project {task.project!r} has no session or note"
        yield from (f"{task.project} has no {n!r}" for n in task.relevant if n not in known)
    for claim in found.claim:
        if claim.text not in notes[claim.note]:
            yield f"the note {claim.note} does not say {claim.text!r}"
        if claim.decided_by and not (
            claim.now and claim.quote and claim.quote in turns[claim.decided_by]
        ):
            yield f"the claim {claim.text!r} needs `now`, and a `quote` from {claim.decided_by}"


def _history_faults(found: LabelledSet) -> Iterator[str]:
    names = [note.name for note in found.note] + [session.id for session in found.session]
    for name in (*names, *(s.project for s in found.session), *(n.project for n in found.note)):
        if not _NAME.fullmatch(name):
            yield f"the name {name!r} must be up to 60 letters, digits, spaces and dashes"
    labels = [label for s in found.session for _, label, _ in s.lines() if label]
    yield from (f"{name!r} is used twice" for name, n in Counter(names + labels).items() if n > 1)
    for session in found.session:
        if not 0 <= session.days_ago <= _MAX_DAYS:
            yield f"days_ago of {session.id} must be from 0 to {_MAX_DAYS:,}"
        read = [text for role, _, text in session.lines() if role == "read"]
        for name in {*session.notes, *read} - found.notes_of(session.project).keys():
            yield f"{session.id} names the note {name!r}, which {session.project} lacks"
        for role, label, text in session.lines():
            if role == "filler" and (label or not text.isdecimal() or int(text) > _MAX_FILLER):
                yield f"filler in {session.id} takes a count up to {_MAX_FILLER:,}, and no label"
