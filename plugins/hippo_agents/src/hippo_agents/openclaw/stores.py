"""Fetches the next events of a session from wherever OpenClaw keeps them."""

import re
import zlib
from collections import Counter
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from sqlite3 import Connection

import msgspec
import zstandard
from attrs import define

from hippo_agent_kit.databases import CHUNK_BYTES, MAX_RECORD_BYTES, columns, reading, within_limit
from hippo_agent_kit.decoding import UnusableRecordError
from hippo_agents.openclaw.records import Listed
from hippo_core.errors import HippoError
from hippo_core.files import read_within
from hippo_core.jsonl import Batch, Position
from hippo_core.storage import Origin

_BLOCK_BYTES = 1 << 16
_UNATTENDED = re.compile(r"(^|:)(cron|hook|heartbeat)(:|$)")
_SHARED = re.compile(r":(group|channel):")
_PARENT = """
SELECT session_id FROM session_windows WHERE session_key = ?
ORDER BY created_at <= ? DESC, created_at DESC
"""


@define
class Details:
    """What OpenClaw records of a session apart from its events."""

    key: str = ""
    """OpenClaw's name for the conversation, such as `agent:main:cron:nightly`."""
    title: str | None = None
    parent: str | None = None
    forked_from: str | None = None

    @cached_property
    def user(self) -> Origin:
        """Who writes the session's prompts."""
        if self.parent or ":subagent:" in self.key:
            return "agent"
        return "system" if _UNATTENDED.search(self.key) else "human"

    @cached_property
    def is_private(self) -> bool:
        """Whether whoever answers the agent's question is the owner."""
        return self.user == "human" and not _SHARED.search(self.key)


def from_database(path: Path, id: str, position: Position | None) -> tuple[Batch, Details]:
    decompressor = zstandard.ZstdDecompressor()
    events: list[tuple[int, bytes]] = []
    skipped: Counter[str] = Counter()
    with reading(path) as db:
        details = _stored_details(db, id)
        packed = "event_zstd" if "event_zstd" in columns(db, "transcript_events") else "NULL"
        query = (
            f"SELECT seq, substr(CAST(event_json AS BLOB), 1, {MAX_RECORD_BYTES + 1}), {packed} "
            "FROM transcript_events WHERE session_id = ? AND seq >= ? ORDER BY seq"
        )
        rows = db.execute(query, (id, position["seq"] if position else 0))
        if position and _position(rows.fetchone()) != position:
            return Batch([], {}, more=True, restarted=True, skipped={}), details
        size, last = 0, None
        while size < CHUNK_BYTES and (row := rows.fetchone()):
            last = row
            try:
                event = within_limit(row[1] or _unpack(decompressor, row[2] or b""))
                events.append((row[0], event))
                size += len(event)
            except UnusableRecordError as error:
                skipped[str(error)] += 1
        more = rows.fetchone() is not None
    reached = _position(last) or position or {}
    return Batch(events, reached, more, restarted=False, skipped=skipped), details


def _position(row: tuple[int, bytes | None, bytes | None] | None) -> Position:
    """The checksum shows when the session was rewritten."""
    return {"seq": row[0], "checksum": zlib.crc32(row[1] or row[2] or b"")} if row else {}


def _unpack(decompressor: zstandard.ZstdDecompressor, packed: bytes) -> bytes:
    """Stops just past the limit, whatever size the frame claims."""
    event = bytearray()
    try:
        with decompressor.stream_reader(packed) as stream:
            while len(event) <= MAX_RECORD_BYTES and (block := stream.read(_BLOCK_BYTES)):
                event += block
    except (zstandard.ZstdError, TypeError):
        raise UnusableRecordError("damaged compression") from None
    return bytes(event)


def _stored_details(db: Connection, id: str) -> Details:
    found = db.execute("SELECT * FROM session_windows WHERE session_id = ?", (id,))
    window = dict(zip((c[0] for c in found.description), found.fetchone() or (), strict=False))
    details = Details(window.get("session_key") or "", window.get("display_name"))
    if window.get("reason") in ("fork", "rewind"):
        details.forked_from = window.get("previous_session_id")
    if spawner := window.get("spawned_by"):
        parent = db.execute(_PARENT, (spawner, window["created_at"])).fetchone()
        details.parent = parent[0] if parent and parent[0] != id else None
    return details


def listed_details(log: Path) -> Details:
    """From the sessions.json beside a session's file."""
    with suppress(OSError, HippoError, msgspec.DecodeError, UnicodeError, RecursionError):
        index = log.with_name("sessions.json")
        listing = _listing(index, index.stat().st_mtime_ns)
        for key, listed in reversed(listing.items()):
            if listed.session_id and log.name.startswith(listed.session_id):
                spawner = listing.get(listed.spawned_by or "", Listed())
                is_own = spawner.session_id == listed.session_id
                return Details(key, listed.label, None if is_own else spawner.session_id)
    return Details()


@lru_cache(maxsize=4)
def _listing(index: Path, _modified: int) -> dict[str, Listed]:
    return msgspec.json.decode(read_within(index, 256), type=dict[str, Listed])
