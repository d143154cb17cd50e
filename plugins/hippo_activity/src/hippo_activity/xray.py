"""What one session was given, what it looked up, and which notes it went on to use."""

import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path, PurePosixPath

from attrs import frozen

from hippo_activity.summaries import summary_of, top_sessions
from hippo_core.app import Hippo
from hippo_core.history import find_session, find_turn
from hippo_core.storage import Session
from hippo_core.text import one_line
from hippo_recall.deliveries import Delivered, deliveries

_NOTE_KINDS = ("entry", "required", "note")
# The labels that `recall` and `context` put above each hit, as text and as JSON.
_LABEL = re.compile(
    r"""^[Nn]ote\ (?P<note>[^\n]+?\.md)\b | "path":\ "(?P<json_note>[^"\n]+\.md)"
    | ^turn\ \d+\ of\ (?P<session>\S+) | ^Session\ (?P<past_session>\S+)\ \(
    | ^[Mm]emory\ (?P<memory>mem_\w+)""",
    re.MULTILINE | re.VERBOSE,
)


@frozen
class Found:
    kind: str
    ref: str


@frozen
class Lookup:
    turn: int
    ts: datetime
    call: str
    found: tuple[Found, ...]


@frozen
class Use:
    note: str
    action: str
    turn: int
    offered: bool
    """hippo had handed the note over, or found it, before this turn."""


@frozen
class Tokens:
    input: int = 0
    output: int = 0
    sub_agent_input: int = 0
    sub_agent_output: int = 0


@frozen
class Xray:
    session: str
    agent: str | None
    given: list[Delivered]
    recalled: list[Lookup]
    used: list[Use]
    tokens: Tokens


def examine(app: Hippo, prefix: str) -> Xray:
    # A session that only `hippo context` knows has no transcript.
    if (given := deliveries(app, prefix)) and not app.index.session(prefix):
        return Xray(prefix, None, given, [], [], Tokens())
    session = find_session(app.index, prefix)
    given, recalled = deliveries(app, session.id), list(_lookups(app, session))
    offers = [(part.at, part.ref) for part in given if part.kind in _NOTE_KINDS]
    offers += [(call.ts, hit.ref) for call in recalled for hit in call.found if hit.kind == "note"]
    offered = {note: at for at, note in sorted(offers, reverse=True)}
    used = _uses(app, session, offered)
    return Xray(session.id, session.agent, given, recalled, used, _tokens(app, session))


def _lookups(app: Hippo, session: Session) -> Iterator[Lookup]:
    for answered, asked in summary_of(app, session).marks.get("asked", ()):
        call, result = (find_turn(app.index, session.id, at) for at in (asked, answered))
        if call and result:
            found = dict.fromkeys(
                Found(kind.rpartition("_")[2], ref)
                for label in _LABEL.finditer(result.text)
                for kind, ref in label.groupdict().items()
                if ref
            )
            is_tool = "hippo" in (call.tool_name or "")
            text = f"{call.tool_name} {call.text}" if is_tool else call.text.partition("\n")[0]
            yield Lookup(asked, call.ts, one_line(text, 120), tuple(found))


def _uses(app: Hippo, session: Session, offered: Mapping[str, datetime]) -> list[Use]:
    root = app.registered_root_for(Path(session.cwd)) if session.cwd else None
    workspace = app.open_workspace(root) if root else None
    names = {PurePosixPath(note).stem.casefold(): note for note in offered}
    uses: dict[tuple[str, str], Use] = {}
    for ordinal, (action, target) in sorted(app.index.mentions(session.id)):
        note = None
        if action == "link":
            note = names.get(PurePosixPath(target).name.casefold().removesuffix(".md"))
        elif action in ("read", "edit") and workspace and target.lower().endswith(".md"):
            path = app.in_main_checkout(Path(target))
            if path.is_relative_to(workspace.root):
                note = path.relative_to(workspace.root).as_posix()
                note = note if workspace.is_note(note) else None
        if note and (turn := find_turn(app.index, session.id, ordinal)):
            use = Use(note, action, ordinal, note in offered and offered[note] <= turn.ts)
            first = uses.setdefault((note, action), use)
            if use.offered and not first.offered:
                uses[note, action] = use
    return sorted(uses.values(), key=lambda use: use.turn)


def _tokens(app: Hippo, session: Session) -> Tokens:
    others = [other for other in app.index.sessions() if other.parent and other.id != session.id]
    tops = top_sessions(others, others)
    sub_agents = [other for other in others if tops[other.id] == session.id]
    return Tokens(
        session.input_tokens,
        session.output_tokens,
        sum(sub_agent.input_tokens for sub_agent in sub_agents),
        sum(sub_agent.output_tokens for sub_agent in sub_agents),
    )
