"""Finds things by a unique prefix of their id."""

import re
from collections.abc import Iterable

from hippo_core.errors import HippoError
from hippo_core.storage import Index, Session, Turn

# Agents show their sessions' ids without the `codex-` or `gemini-` that hippo puts first.
_AGENT = re.compile(r"^[a-z]+-")


def unique_id(prefix: str, ids: Iterable[str], noun: str, listing: str) -> str:
    known, start = sorted(ids) if prefix else [], prefix.casefold()
    matches = [id for id in known if id.casefold().startswith(start)] or [
        id for id in known if _AGENT.sub("", id).casefold().startswith(start)
    ]
    if prefix in matches:
        return prefix
    if not matches:
        raise HippoError(f"no {noun} has an id that starts with {prefix!r}; see `{listing}`")
    if len(matches) > 1:
        raise HippoError(
            f"{prefix!r} fits {len(matches)} {noun}s, such as {matches[0]} and {matches[1]}; "
            "give more of the id"
        )
    return matches[0]


def find_session(index: Index, prefix: str) -> Session:
    found = {session.id: session for session in index.sessions(prefix=prefix) or index.sessions()}
    return found[unique_id(prefix, found, "session", "hippo sessions")]


def topmost(index: Index, session: Session) -> Session:
    """The session itself or, for a sub-agent, its highest parent that history has."""
    seen = {None, session.id}
    while session.parent not in seen and (parent := index.session(session.parent or "")):
        session = parent
        seen.add(session.id)
    return session


def find_turn(index: Index, session: str, ordinal: int) -> Turn | None:
    if not 0 <= ordinal < 2**31:
        return None
    return next(iter(index.turns(session, ordinal, ordinal + 1)), None)
