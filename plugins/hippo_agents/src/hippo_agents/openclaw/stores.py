"""Fetches the next events of a session from wherever OpenClaw keeps them."""

import io
import re
import zlib
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from sqlite3 import Connection

import msgspec
import zstandard
from attrs import define, field

from hippo_agents.database import CHUNK_BYTES, MAX_RECORD_BYTES, TOO_LARGE, columns, reading
from hippo_agents.json_records import UnusableRecordError
from hippo_agents.openclaw.records import ARCHIVED, Listed
from hippo_core.errors import HippoError
from hippo_core.files import read_within
from hippo_core.jsonl import Position, read_lines

_MAX_ARCHIVE_BYTES = 256 << 20
_BLOCK_BYTES = 1 << 16
_UNATTENDED = re.compile(r"(^|:)(cron|hook|heartbeat)(:|$)")
_PARENT = """
SELECT session_id FROM session_windows WHERE session_key = ?
ORDER BY created_at <= ? DESC, created_at DESC
"""


@define
class Fetched:
    events: list[bytes] = field(factory=list)
    position: Position = field(factory=dict)
    more: bool = False
    restarted: bool = False
    skipped: Counter[str] = field(factory=Counter)
    key: str = ""
    """OpenClaw's name for the conversation, such as `agent:main:cron:nightly`."""
    parent: str | None = None
    forked_from: str | None = None
    title: str | None = None

    @property
    def unattended(self) -> bool:
        return bool(_UNATTENDED.search(self.key))


def from_database(path: Path, id: str, position: Position | None) -> Fetched:
    fetched, decompressor = Fetched(), zstandard.ZstdDecompressor()
    with reading(path) as db:
        _describe(db, id, fetched)
        packed = "event_zstd" if "event_zstd" in columns(db, "transcript_events") else "NULL"
        query = (
            f"SELECT seq, substr(CAST(event_json AS BLOB), 1, {MAX_RECORD_BYTES + 1}), {packed} "
            "FROM transcript_events WHERE session_id = ? AND seq >= ? ORDER BY seq"
        )
        rows = db.execute(query, (id, position["seq"] if position else 0))
        if position and _position(rows.fetchone()) != position:
            fetched.restarted, rows = True, db.execute(query, (id, 0))
        size, last = 0, None
        for row in rows:
            if size >= CHUNK_BYTES:
                fetched.more = True
                break
            last = row
            try:
                event = row[1] or _unpack(decompressor, row[2] or b"")
                if len(event) > MAX_RECORD_BYTES:
                    raise UnusableRecordError(TOO_LARGE)
                fetched.events.append(event)
                size += len(event)
            except UnusableRecordError as error:
                fetched.skipped[str(error)] += 1
    fetched.position = _position(last) if last or fetched.restarted else position or {}
    return fetched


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


def _describe(db: Connection, id: str, fetched: Fetched) -> None:
    found = db.execute("SELECT * FROM session_windows WHERE session_id = ?", (id,))
    window = dict(zip((c[0] for c in found.description), found.fetchone() or (), strict=False))
    fetched.key, fetched.title = window.get("session_key") or "", window.get("display_name")
    if window.get("reason") in ("fork", "rewind"):
        fetched.forked_from = window.get("previous_session_id")
    if spawner := window.get("spawned_by"):
        parent = db.execute(_PARENT, (spawner, window["created_at"])).fetchone()
        fetched.parent = parent and parent[0]


def from_log(path: Path, position: Position | None) -> Fetched:
    batch = read_lines(path, position)
    events = [line for _, line in batch.lines]
    fetched = Fetched(events, batch.position, batch.more, batch.restarted, Counter(batch.skipped))
    with suppress(OSError, HippoError, msgspec.DecodeError, UnicodeError, RecursionError):
        index = path.with_name("sessions.json")
        listing = _listing(index, index.stat().st_mtime_ns)
        for key, listed in listing.items():
            if listed.session_id and path.name.startswith(listed.session_id):
                fetched.key, fetched.title = key, listed.label
                fetched.parent = listing.get(listed.spawned_by or "", Listed()).session_id
    return fetched


@lru_cache(maxsize=4)
def _listing(index: Path, _modified: int) -> Mapping[str, Listed]:
    return msgspec.json.decode(read_within(index, 256), type=dict[str, Listed])


def from_archive(path: Path, position: Position | None) -> Fetched:
    """An archive never grows, but each chunk has to unpack what precedes it: hence the limit."""
    start = offset = position["offset"] if position else 0
    fetched = Fetched()
    try:
        with zstandard.ZstdDecompressor().stream_reader(
            path.open("rb"), read_across_frames=True
        ) as stream:
            stream.seek(start)
            lines = io.BufferedReader(stream)
            while not fetched.more and (line := lines.readline(MAX_RECORD_BYTES + 1)):
                offset += len(line)
                if len(line) > MAX_RECORD_BYTES or offset > _MAX_ARCHIVE_BYTES:
                    raise HippoError("the archive is too large; unpack it with `zstd -d`")
                fetched.events.append(line)
                fetched.more = offset - start >= 4 * CHUNK_BYTES
    except zstandard.ZstdError:
        raise HippoError("the archive is damaged; restore it from a backup") from None
    fetched.position = {"offset": offset}
    return fetched


def unwrapped(line: bytes) -> bytes | None:
    """The event in a line of a cold archive, or None if the line is bookkeeping."""
    row = ARCHIVED.decode(line).row
    return row.event_json.encode(errors="replace") if row and row.event_json else None
