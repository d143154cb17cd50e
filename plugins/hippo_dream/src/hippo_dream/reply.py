"""Turns a model's reply into changes, refusing those that overstep the call."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from attrs import evolve

from hippo_core.app import Hippo
from hippo_core.gate import (
    MAX_EVIDENCE,
    Change,
    Evidence,
    RefusedError,
    flagged,
    occurrences,
    same_title,
)
from hippo_core.history import find_turn
from hippo_core.notes import Note
from hippo_core.redaction import redact
from hippo_core.text import one_line
from hippo_core.workspace import Workspace
from hippo_dream import new_notes
from hippo_dream.passes import Pass
from hippo_dream.shipped import persona

MAX_PACK_APPEND_BYTES = 2048
_MAX_PACK_PROPOSALS = 25
# A session is read once, so this is only to stop a model that runs away.
_MAX_PROPOSALS = 250

_OPTIONAL_TEXT = {"type": ["string", "null"]}
_TURN = {
    "type": "object",
    "required": ["session", "ordinal"],
    "properties": {
        "session": {"type": "string"},
        "ordinal": {"anyOf": [{"type": "integer"}, {"const": "handoff"}]},
        "quote": _OPTIONAL_TEXT,
    },
}
_CODE = {
    "type": "object",
    "required": ["quote"],
    "properties": {"commit": _OPTIONAL_TEXT, "file": _OPTIONAL_TEXT, "quote": {"type": "string"}},
    "not": {"required": ["session"]},
}


def _reply_schema(evidence: dict[str, Any]) -> dict[str, Any]:
    properties = {
        "note": {"type": "string"},
        "kind": {"enum": ["append", "replace", "flag", "create"]},
        "old": _OPTIONAL_TEXT,
        "new": {"type": "string"},
        "heading": _OPTIONAL_TEXT,
        "everywhere": {"type": ["boolean", "null"]},
        "description": _OPTIONAL_TEXT,
        "group": _OPTIONAL_TEXT,
        "evidence": {"type": "array", "items": evidence},
        "reason": _OPTIONAL_TEXT,
        "needs_landing": {"type": ["boolean", "null"]},
    }
    required = ["note", "kind", "new", "evidence"]
    proposal = {"type": "object", "required": required, "properties": properties}
    return {"type": "array", "items": proposal}


REPLY_SCHEMA = _reply_schema(_TURN)
REPLY_WITH_CODE_SCHEMA = _reply_schema({"anyOf": [_TURN, _CODE]})


class Call(NamedTuple):
    """What a pass's model was shown."""

    app: Hippo
    workspace: Workspace
    pass_: Pass
    notes: Sequence[Note]
    sessions: Collection[str]
    catch_all: str | None
    shows_code: bool = False


class Proposal(NamedTuple):
    changes: tuple[Change, ...]
    """They land together or not at all."""
    needs_landing: bool | None = None
    """Whether it is true only once the cited work has landed, if the model said."""


class Refusal(NamedTuple):
    note: str
    why: str


def reply_format(pass_: Pass) -> str:
    """The end of the pass's prompt, which tells of nothing that the pass may not do."""
    common = persona("reply.md").strip()
    if pass_.is_core:
        return f"{common}\n\n{persona('reply-core.md').strip()}"
    return (
        f"{common} This pass may only append, in at most {_MAX_PACK_PROPOSALS} proposals of "
        f"{MAX_PACK_APPEND_BYTES:,} bytes each, and may cite only the sessions shown above."
    )


def read_proposals(items: Sequence[dict[str, Any]], call: Call) -> Iterator[Proposal | Refusal]:
    """One faulty proposal is refused alone, or with its group."""
    groups: dict[str | int, list[Proposal | Refusal]] = {}
    started: dict[str, str | int] = {}
    most = _MAX_PROPOSALS if call.pass_.is_core else _MAX_PACK_PROPOSALS
    for number, item in enumerate(_with_homes([_with_cause(i, items) for i in items], call)):
        key = group_of(item) or number
        try:
            if number >= most:
                raise RefusedError(f"the reply has more than {most} proposals")
            proposal, *lessons = _proposals(_checked(item, call), call, started)
        except RefusedError as refusal:
            note = str(item.get("note", "(no note)"))
            refused = Refusal(one_line(redact(note), 200), one_line(redact(str(refusal)), 300))
            groups.setdefault(key, []).append(refused)
            continue
        if item["kind"] == "create":
            started[item["note"]] = key
        elif started.get(item["note"], key) != key:
            groups[key] = groups.pop(key, [])  # It must come after the note that it needs.
        groups.setdefault(key, []).append(proposal)
        for lesson in lessons:
            groups.setdefault(group_of(item) or -1 - number, []).append(lesson)
    yield from _newest_first([one for group in groups.values() for one in _as_one(group)], call)


def _with_cause(item: dict[str, Any], items: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """Models cite nothing for starting a note. Its first lesson is what calls for it."""
    if item.get("kind") != "create" or item.get("evidence"):
        return item
    own = (other.get("evidence") for other in items if other.get("note") == item.get("note"))
    return item | {"evidence": next(filter(None, own), [])}


def _newest_first(read: list[Proposal | Refusal], call: Call) -> list[Proposal | Refusal]:
    """Of several that replace the same text only the first fits, so that must be the newest."""

    def said(proposal: Proposal) -> float:
        cited = [(e.source, e.ordinal) for e in proposal.changes[0].evidence]
        turns = (find_turn(call.app.index, id, at) for id, at in cited if at is not None)
        return max((turn.ts.timestamp() for turn in turns if turn), default=0)

    rivals: dict[tuple[str, str], dict[int, Proposal]] = {}
    for place, one in enumerate(read):
        if isinstance(one, Proposal) and (change := one.changes[0]).old:
            rivals.setdefault((change.note, change.old), {})[place] = one
    ordered = dict(enumerate(read))
    for places in (places for places in rivals.values() if len(places) > 1):
        ordered.update(zip(places, sorted(places.values(), key=said, reverse=True), strict=True))
    return list(ordered.values())


def group_of(item: dict[str, Any]) -> str:
    group = item.get("group")
    return "" if group is None or group is False else str(group).strip()


def _with_homes(items: Sequence[dict[str, Any]], call: Call) -> Iterator[dict[str, Any]]:
    """The lessons for a note that code refuses to start are not refused with it."""
    homes: dict[str, dict[str, str]] = {}
    for item in items:
        path, kind = str(item.get("note")), item.get("kind")
        yield item | homes.get(path, {}) if kind == "append" else item
        if kind == "create" and not _may_start(item, call) and (home := _other_home(path, call)):
            homes[path] = home
            if item.get("new") and not group_of(item):
                yield item | {"kind": "append", "heading": None} | home


def _may_start(item: dict[str, Any], call: Call) -> bool:
    with suppress(RefusedError):
        return bool(_proposals(_checked(item, call), call, ()))
    return False


def _other_home(path: str, call: Call) -> dict[str, str]:
    shown = {note.path for note in call.notes} if call.pass_.is_core else set()
    if path in shown:
        return {"note": path}
    if call.catch_all and call.catch_all in shown:
        return {"note": call.catch_all, "heading": Note(path, "").name}
    return {}


def _as_one(members: Sequence[Proposal | Refusal]) -> Sequence[Proposal | Refusal]:
    sound = [member for member in members if isinstance(member, Proposal)]
    if len(sound) < len(members):
        why = "another proposal of its group was refused"
        return [m if isinstance(m, Refusal) else Refusal(m.changes[0].note, why) for m in members]
    said = {member.needs_landing for member in sound}
    needs_landing = next(answer for answer in (True, None, False) if answer in said)
    return [Proposal(tuple(c for member in sound for c in member.changes), needs_landing)]


def _checked(item: dict[str, Any], call: Call) -> dict[str, Any]:
    from jsonschema import Draft202012Validator

    item = item | {"group": group_of(item)}
    if item.get("kind") == "create" and item.get("new") is None:
        item = item | {"new": ""}
    schema = REPLY_WITH_CODE_SCHEMA if call.shows_code else REPLY_SCHEMA
    for error in Draft202012Validator(schema["items"]).iter_errors(item):
        raise RefusedError(f"it is malformed at {error.json_path}: {error.message}")
    # The change is stored until it is reviewed, so this cannot wait for the gate.
    written = ("old", "new", "heading", *(("note", "description") * (item["kind"] == "create")))
    if any(redact(text) != text for key in written if (text := item.get(key))):
        raise RefusedError("it holds a secret, an email address or encoded data")
    if not call.pass_.is_core and item["kind"] != "append":
        raise RefusedError("a pass outside core may only append")
    size = len(f"{item.get('heading') or ''}{item['new']}".encode())
    if not call.pass_.is_core and size > MAX_PACK_APPEND_BYTES:
        raise RefusedError(
            f"a pass outside core may append at most {MAX_PACK_APPEND_BYTES:,} bytes"
        )
    return item


def _proposals(item: dict[str, Any], call: Call, started: Collection[str]) -> list[Proposal]:
    shown = {note.path: note for note in call.notes}
    kind, note = item["kind"], shown.get(item["note"])
    if not (note or kind == "create" or (kind == "append" and item["note"] in started)):
        raise RefusedError("the note was not in the prompt")
    # A lesson that many sessions taught is not lost for naming them all.
    cited = dict.fromkeys(_evidence(each, call) for each in item["evidence"])
    change = Change(
        item["note"],
        "replace" if kind == "flag" else kind,
        item["new"],
        note.digest if note else None,
        item.get("old") or "",
        tuple(cited)[-MAX_EVIDENCE:],
        redact(item.get("reason") or ""),
        heading=(item.get("heading") or "").strip() if kind in ("append", "create") else "",
        everywhere=kind == "replace" and bool(item.get("everywhere")),
    )
    if kind == "create":
        return _new_note(change, item, call, shown.get(call.catch_all or ""))
    if kind == "flag":
        change = evolve(change, new=flagged(change.old, change.new))
    if note and change.kind == "replace" and change.old and not change.everywhere:
        places = occurrences(note.text, change.old.replace("\r\n", "\n"))
        if len(places) == 1 and places[0][0] < note.body_start:
            raise RefusedError("a dream never changes front matter")
    return [Proposal((_without_title(change, change.heading),), item.get("needs_landing"))]


def _new_note(
    asked: Change, item: dict[str, Any], call: Call, catch_all: Note | None
) -> list[Proposal]:
    if catch_all is None:
        raise RefusedError("only a call that shows the catch-all note may start a note")
    new_notes.check_path(call.workspace, asked.note)
    start = tuple(new_notes.starting(asked, item.get("description") or "", catch_all))
    lesson = _without_title(evolve(asked, kind="append", heading=""), start[0].heading)
    if not lesson.new.strip():
        return [Proposal(start, False)]
    if asked.heading:
        # Apart, so that reverting the lesson does not undo the move.
        return [Proposal(start, False), Proposal((lesson,), item.get("needs_landing"))]
    return [Proposal((*start, lesson), item.get("needs_landing"))]


def _without_title(change: Change, title: str) -> Change:
    """Models tend to repeat the heading that code writes."""
    first, _, rest = change.new.lstrip().partition("\n")
    repeats = title and first.startswith("#") and same_title(first, title)
    return evolve(change, new=rest) if repeats else change


def _evidence(cited: dict[str, Any], call: Call) -> Evidence:
    quote = cited.get("quote") and redact(cited["quote"])
    if "session" not in cited:
        commit, file = cited.get("commit"), cited.get("file")
        source = redact(":".join(filter(None, (commit, file))))
        return Evidence("commit" if commit else "code", source, quote=quote)
    id, ordinal = redact(cited["session"]), cited["ordinal"]
    if id not in call.sessions:
        indexed = call.app.index.session(id)
        if indexed is None:
            raise RefusedError(f"the session {id} does not exist or was not in the prompt")
        if not call.pass_.is_core or indexed.project != call.app.project(call.workspace.root):
            raise RefusedError(f"the session {id} was not in the prompt")
    if ordinal == "handoff":
        return Evidence("handoff", id, quote=quote)
    return Evidence("turn", id, int(ordinal), quote)
