"""Turns a model's reply into changes, refusing those that overstep the call."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from hippo_core.app import Hippo
from hippo_core.gate import Change, Evidence, RefusedError, occurrences
from hippo_core.notes import Note
from hippo_core.redaction import redact
from hippo_core.text import one_line
from hippo_core.workspace import Workspace
from hippo_dream.passes import Pass

MAX_PACK_APPEND_BYTES = 2048
_MAX_PROPOSALS = 25

_OPTIONAL_TEXT = {"type": ["string", "null"]}
_PROPOSAL = {
    "type": "object",
    "required": ["note", "kind", "new", "evidence"],
    "properties": {
        "note": {"type": "string"},
        "kind": {"enum": ["append", "replace"]},
        "old": _OPTIONAL_TEXT,
        "new": {"type": "string"},
        "evidence": {
            "type": "array",
            "items": {
                "type": "object",
                "required": ["session", "ordinal"],
                "properties": {
                    "session": {"type": "string"},
                    "ordinal": {"anyOf": [{"type": "integer"}, {"const": "handoff"}]},
                    "quote": _OPTIONAL_TEXT,
                },
            },
        },
        "reason": _OPTIONAL_TEXT,
        "needs_landing": {"type": ["boolean", "null"]},
    },
}
REPLY_SCHEMA = {"type": "array", "items": _PROPOSAL}


class Call(NamedTuple):
    """What a pass's model was shown."""

    app: Hippo
    workspace: Workspace
    pass_: Pass
    notes: Sequence[Note]
    sessions: Collection[str]
    catch_all: str | None


class Proposal(NamedTuple):
    changes: tuple[Change, ...]
    """They land together or not at all."""
    needs_landing: bool | None = None
    """Whether it is true only once the cited work has landed, if the model said."""


class Refusal(NamedTuple):
    note: str
    why: str


def read_proposals(items: Sequence[dict[str, Any]], call: Call) -> Iterator[Proposal | Refusal]:
    """One faulty proposal is refused alone."""
    shown = {note.path: note for note in call.notes}
    for number, item in enumerate(items):
        try:
            if number >= _MAX_PROPOSALS:
                raise RefusedError(f"the reply has more than {_MAX_PROPOSALS} proposals")
            yield Proposal((_change(item, call, shown),), item.get("needs_landing"))
        except RefusedError as refusal:
            note = str(item.get("note", "(no note)"))
            yield Refusal(one_line(redact(note), 200), one_line(redact(str(refusal)), 300))


def _change(item: dict[str, Any], call: Call, shown: Mapping[str, Note]) -> Change:
    from jsonschema import Draft202012Validator

    for error in Draft202012Validator(_PROPOSAL).iter_errors(item):
        raise RefusedError(f"it is malformed at {error.json_path}: {error.message}")
    note = shown.get(item["note"])
    if note is None:
        raise RefusedError("the note was not in the prompt")
    evidence = tuple(_evidence(cited, call) for cited in item["evidence"])
    old, new = item.get("old") or "", item["new"]
    # The change is stored until it is reviewed, so this cannot wait for the gate.
    if any(redact(text) != text for text in (old, new)):
        raise RefusedError("it holds a secret, an email address or encoded data")
    if not call.pass_.is_core and item["kind"] != "append":
        raise RefusedError("a pass outside core may only append")
    if not call.pass_.is_core and len(new.encode()) > MAX_PACK_APPEND_BYTES:
        raise RefusedError(
            f"a pass outside core may append at most {MAX_PACK_APPEND_BYTES:,} bytes"
        )
    places = (
        occurrences(note.text, old.replace("\r\n", "\n"))
        if item["kind"] == "replace" and old
        else []
    )
    if len(places) == 1 and places[0][0] < note.body_start:
        raise RefusedError("a dream never changes front matter")
    reason = redact(item.get("reason") or "")
    return Change(note.path, item["kind"], new, note.digest, old, evidence, reason)


def _evidence(cited: dict[str, Any], call: Call) -> Evidence:
    id, ordinal = redact(cited["session"]), cited["ordinal"]
    quote = cited.get("quote") and redact(cited["quote"])
    if id not in call.sessions:
        indexed = call.app.index.session(id)
        if indexed is None:
            raise RefusedError(f"the session {id} does not exist or was not in the prompt")
        if not call.pass_.is_core or indexed.project != call.app.project(call.workspace.root):
            raise RefusedError(f"the session {id} was not in the prompt")
    if ordinal == "handoff":
        return Evidence("handoff", id, quote=quote)
    return Evidence("turn", id, int(ordinal), quote)
