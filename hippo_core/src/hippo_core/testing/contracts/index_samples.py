"""Turns for the index contract, and short ways to store and find them."""

from collections.abc import Collection, Mapping
from datetime import UTC, datetime, timedelta
from hashlib import blake2b
from typing import Any

from hippo_core.storage import (
    Bookmark,
    Index,
    Mention,
    NewTurn,
    Origin,
    Redacted,
    Role,
    Scope,
    Session,
)
from hippo_core.terms import index_terms


def at(minute: int) -> datetime:
    return datetime(2026, 3, 14, 9, 0, 0, 123_000, UTC) + timedelta(minutes=minute)


def new_turn(
    text: str,
    minute: int = 0,
    role: Role = "user",
    origin: Origin = "human",
    *,
    key: str | None = None,
    slot: int | None = None,
    tool_name: str | None = None,
    failed: bool = False,
    mentions: tuple[Mention, ...] = (),
) -> NewTurn:
    """Turns with the same `key`, or else the same text, have one identity."""
    digest = blake2b((key or text).encode(), digest_size=8).digest()
    return NewTurn(
        identity=int.from_bytes(digest, signed=True),
        slot=int.from_bytes(digest[::-1], signed=True) if slot is None else slot,
        role=role,
        origin=origin,
        ts=at(minute),
        text=Redacted(text),
        terms=index_terms(text, prose=role in ("user", "assistant")),
        tool_name=tool_name,
        failed=failed,
        mentions=mentions,
    )


def add(index: Index, id: str, *turns: NewTurn, agent: str = "quill", **fields: Any) -> int:
    with index.writer(wait=30) as writer:
        return writer.append(Bookmark(id, "1"), Session(id, agent, **fields), turns)


def stored(index: Index, id: str) -> Session:
    session = index.session(id)
    assert session, f"the session {id} was appended, but `session` does not find it"
    return session


def texts(index: Index, id: str) -> list[str]:
    return [turn.text for turn in index.turns(id)]


def find(
    index: Index,
    wanted: str | Mapping[str, float],
    *,
    prose: bool = True,
    require: Collection[str] = (),
    limit: int = 50,
    **scope: Any,
) -> list[str]:
    """Each hit as `session:ordinal`. The samples' words are their own stems."""
    weights = {wanted: 1.0} if isinstance(wanted, str) else wanted
    hits = index.search(weights, Scope(**scope), prose=prose, require=require, limit=limit)
    return [f"{turn.session}:{turn.ordinal}" for turn in hits]
