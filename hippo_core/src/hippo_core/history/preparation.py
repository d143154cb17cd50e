"""Turns a source's entries into turns that may be stored. Worker processes run this."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from hashlib import blake2b
from pathlib import PurePath
from typing import Any, NamedTuple, cast

from attrs import evolve

from hippo_core.history.branch_names import with_clean_branches
from hippo_core.history.discovery import Found
from hippo_core.history.git_output import verbs_of, work_in
from hippo_core.history.own_output import asks_hippo, handles_secret
from hippo_core.history.rereading import READING
from hippo_core.home import CALL_FOLDER_PREFIX, REQUEST_MARK
from hippo_core.notes import link_targets
from hippo_core.redaction import redact
from hippo_core.redaction.neighbours import Neighbours
from hippo_core.redaction.overwriting import overwritten
from hippo_core.redaction.repeats import Repeats, is_wordlike
from hippo_core.redaction.version import rules_version
from hippo_core.sources import IDENTIFYING_CHARACTERS, Chunk, Entry, SessionInfo
from hippo_core.storage import Mention, NewTurn, Redacted
from hippo_core.terms import index_terms
from hippo_core.text import clip, one_line

MAX_TURN_CHARACTERS = 200_000
_MAX_OPEN_CALLS = 200
_MAX_SECRETS = 10_000
_MAX_TOKENS = 10**15

_SECRET = "secret"
_WITHHELD = "[redacted:secret]"

_redact_name = lru_cache(4096)(redact)


class Batch(NamedTuple):
    session: SessionInfo | None
    """None for one of hippo's own model calls."""
    turns: list[NewTurn]
    state: dict[str, Any]
    more: bool
    skipped: Mapping[str, int]
    secrets: Mapping[str, str]
    """The kind of each value that the transcript has named as a secret so far. Never stored."""
    folder: str | None = None
    """Where the session was before these turns, if not where it started."""


def prepare(found: Found, state: Mapping[str, Any], known: Mapping[str, str] | None) -> Batch:
    """Read the transcript's next chunk, given the state that the last one left.

    `known` has that one's secrets. They are stored nowhere, so a later run reads them again.
    """
    chunk = found.source.read(found.transcript, state.get("cursor"))
    if state.get("own") or _is_own_call(chunk.session, [] if state.get("ts") else chunk.entries):
        own = {"reading": READING, "own": True, "cursor": chunk.cursor}
        return Batch(None, [], own, False, {}, {})
    if known is None and state.get("ts"):
        may_hold_some = state.get("secrets") or state.get("rules") != rules_version()
        known = secrets_of(found)[1] if may_hold_some else None
    secrets = dict(known or {})
    neighbours = Neighbours(state.get("awaited"))
    texts = _redacted(chunk, secrets, neighbours)
    hide = Repeats(secrets).hide
    calls = dict(state.get("calls", {}))
    ts = datetime.fromtimestamp(state.get("ts") or found.transcript.path.stat().st_mtime, UTC)
    turns, folder = [], state.get("folder") or chunk.session.cwd
    waiting = [Mention(*pair) for pair in state.get("waiting", ())]
    branch = state.get("branch")
    if not state.get("ts") and not waiting:
        waiting += _named(hide, remote=[chunk.session.remote], base=[chunk.session.commit])
    for entry, text in zip(chunk.entries, texts, strict=True):
        # A time at either end of the calendar cannot be shown in every zone.
        ts = entry.ts.astimezone(UTC) if entry.ts and 1970 <= entry.ts.year < 9000 else ts
        turn = _turn(entry, text, ts, calls, hide)
        if entry.cwd and entry.cwd != folder:
            folder = entry.cwd
            waiting.append(Mention("enter", _storable(folder)))
        if entry.branch and (named := hide(_redact_name(entry.branch))) != branch:
            waiting.append(Mention("branch", branch := named))
        # An index keeps only an original turn's mentions, and a queued message may cease to be one.
        if waiting and turn.is_original and (entry.cwd or entry.role != "user"):
            turn, waiting = turn._replace(mentions=(*turn.mentions, *waiting)), []
        turns.append(turn)
    following = {
        "reading": READING,
        "cursor": chunk.cursor,
        "calls": dict(list(calls.items())[-_MAX_OPEN_CALLS:]),
        "ts": ts.timestamp() if turns else state.get("ts"),
        "skipped": dict(Counter(state.get("skipped", {})) + Counter(chunk.skipped)),
        "folder": None if folder == chunk.session.cwd else folder,
        "branch": branch,
        "waiting": waiting,
        "awaited": neighbours.awaited,
        "rules": rules_version(),
        "secrets": _storable(chunk.session.id) if secrets else None,
    }
    following = with_clean_branches(following, lambda name: hide(_redact_name(name)))
    session = _cleaned(chunk.session, hide)
    return Batch(session, turns, following, chunk.more, chunk.skipped, secrets, state.get("folder"))


def secrets_of(found: Found) -> tuple[str, dict[str, str]]:
    """The transcript's session, and the kind of each value that it names as a secret."""
    secrets: dict[str, str] = {}
    neighbours = Neighbours()
    for chunk in found.chunks():
        _redacted(chunk, secrets, neighbours)
    return _storable(chunk.session.id), secrets


def follow(secrets: dict[str, str], more: Mapping[str, str], cwd: str | None) -> None:
    """Add to a session's secrets. The name of its own folder is an ordinary word in it."""
    for value, kind in more.items():
        if len(secrets) < _MAX_SECRETS and not (is_wordlike(value) and value in (cwd or "")):
            secrets.setdefault(value, kind)


def _redacted(chunk: Chunk, secrets: dict[str, str], neighbours: Neighbours) -> list[str]:
    """The text of each entry. What they and the title name as secret is added to `secrets`."""
    texts = []
    for entry in chunk.entries:
        answers = neighbours.answers(entry.role, entry.origin, entry.call_id, entry.text)
        redacted, named = overwritten(entry.text, named=answers)
        follow(secrets, named, chunk.session.cwd)
        texts.append(redacted)
    follow(secrets, overwritten(chunk.session.title or "").secrets, chunk.session.cwd)
    return texts


def _is_own_call(session: SessionInfo, opening: Sequence[Entry]) -> bool:
    if session.cwd and PurePath(session.cwd).name.startswith(CALL_FOLDER_PREFIX):
        return True
    first = next((entry.text for entry in opening if entry.origin == "human"), "")
    return first.startswith(REQUEST_MARK)


def _cleaned(session: SessionInfo, hide: Callable[[str], str]) -> SessionInfo:
    # Ids and folders name things, so they are made storable but not redacted.
    names = {key: getattr(session, key) for key in ("id", "cwd", "parent", "forked_from")}
    changes: dict[str, Any] = {key: name and _storable(name) for key, name in names.items()}
    changes |= {
        key: hide(redact(getattr(session, key) or ""))[:200] or None for key in ("title", "branch")
    }
    # A count that no session reaches is damage, and may not fit in a database's integer.
    counts = {key: getattr(session, key) for key in ("input_tokens", "output_tokens")}
    changes |= {key: 0 for key, count in counts.items() if not 0 <= count <= _MAX_TOKENS}
    return evolve(session, **changes, remote=None, commit=None)


def _storable(name: str) -> str:
    return name.encode(errors="replace").decode().replace("\0", "")


def _turn(
    entry: Entry, redacted: str, ts: datetime, calls: dict[str, Any], hide: Callable[[str], str]
) -> NewTurn:
    own: bool | str = False
    tool_name, verbs, files = entry.tool_name and _redact_name(entry.tool_name), "", []
    if entry.role == "tool_use":
        own = _SECRET if handles_secret(entry) else asks_hippo(entry)
        touched = [["read", path] for path in entry.reads] + [
            ["edit", path] for path in entry.edits
        ]
        calls[entry.call_id or ""] = [
            tool_name,
            own,
            verbs_of(entry),
            [[a, hide(_redact_name(path))] for a, path in touched],
        ]
    elif entry.role == "tool_result":
        call_name, own, verbs, files = calls.pop(entry.call_id or "", (None, False, "", []))
        tool_name = tool_name or call_name
        if entry.partial:
            calls[entry.call_id or ""] = [call_name, own, verbs, []]
    if own == _SECRET:
        # Before the identity is taken, which would otherwise confirm a guess at the text.
        entry, redacted = evolve(entry, text=_WITHHELD), _WITHHELD
    origin = "system" if own else entry.origin
    text = Redacted(clip(hide(redacted), MAX_TURN_CHARACTERS))
    prose = entry.role in ("user", "assistant")
    mentions = [] if entry.failed else [Mention(action, hide(path)) for action, path in files]
    if prose:
        mentions += [Mention("link", hide(_redact_name(name))) for name in link_targets(text)]
    if verbs:
        mentions += work_in(verbs, text)
    if entry.commits or entry.pull_requests:
        mentions += _named(hide, commit=entry.commits, pull=entry.pull_requests)
    if entry.approved_plan:
        mentions.append(Mention("plan", one_line(text.lstrip("# \n").partition("\n")[0], 300)))
    # Keys alone are not trusted: two sessions that reuse one must not hide each other's turns.
    place = f"{entry.key}\0{entry.ts and entry.ts.timestamp()}\0"
    return NewTurn(
        identity=_digest(place + entry.text[:IDENTIFYING_CHARACTERS]),
        slot=_digest(place + entry.role),
        role=entry.role,
        origin=origin,
        ts=ts,
        text=text,
        terms="" if origin == "system" else index_terms(text, prose=prose),
        tool_name=tool_name,
        failed=entry.failed,
        mentions=tuple(mentions),
    )


def _named(hide: Callable[[str], str], **targets: Iterable[str | None]) -> list[Mention]:
    return [
        Mention(cast(Any, action), hide(_redact_name(name)))
        for action, names in targets.items()
        for name in filter(None, names)
    ]


def _digest(seed: str) -> int:
    digest = blake2b(seed.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)
