"""Lists the chats in the editor's database, which may have gigabytes, without reading them."""

import json
from pathlib import Path
from sqlite3 import Connection, sqlite_version_info

from hippo_agent_kit.databases import columns, reading
from hippo_core.errors import HippoError
from hippo_core.sources import Transcript

# `length` would load each text to count its characters.
_SIZE = "octet_length" if sqlite_version_info >= (3, 43) else "length"


def _below(kind: str) -> str:
    """A chat's keys of this kind, as a range, since LIKE would scan the whole table."""
    return f"cursorDiskKV WHERE key > '{kind}:' || id || ':' AND key < '{kind}:' || id || ';'"


# The time that a chat records lags behind its messages. A row that is written again gets a higher
# rowid, which the index has. A fork's rows are younger than its original's, so it comes later.
_CHATS = f"""
WITH chat(id, written, size) AS (
    SELECT substr(key, 14), rowid, {_SIZE}(value) FROM cursorDiskKV
    WHERE key > 'composerData:' AND key < 'composerData;' AND typeof(value) != 'null'
)
SELECT id, written, size,
    (SELECT json_array(min(rowid), max(rowid), count(*)) FROM {_below("bubbleId")}),
    (SELECT max(rowid) || ' ' || sum({_SIZE}(value)) FROM {_below("composerConvHeaders")})
FROM chat
"""
_BYTES_OF_A_MESSAGE = 4096


def chats_in(path: Path) -> list[Transcript]:
    """A database that cannot be read gives one transcript that says why."""
    try:
        with reading(path) as db:
            # Every editor that is built on VS Code has a database of this name.
            is_cursors = "Cursor" in path.parts or columns(db, "cursorDiskKV")
            return _chats(db, path) if is_cursors else []
    except (HippoError, OSError) as error:
        return [Transcript(path, "", problem=str(error))]


def _chats(db: Connection, path: Path) -> list[Transcript]:
    found = []
    for id, written, size, messages, pages in db.execute(_CHATS):
        first, _, count = json.loads(messages)
        stamp = f"{written} {size} {messages} {pages}"
        chat = Transcript(path, stamp, size + count * _BYTES_OF_A_MESSAGE, id)
        found.append((first or written, chat))
    return [chat for _, chat in sorted(found, key=lambda pair: pair[0])]
