"""What a workspace records of each session: its task, its notes and its handoff."""

from hippo_core.sessions.digest import ShownDigest, ShownLesson, ShownQuote
from hippo_core.sessions.record import (
    MAX_HANDOFF_CHARACTERS,
    SESSIONS,
    SessionRecord,
    all_records,
    load_record,
    record_path,
    save_record,
)
from hippo_core.sessions.sharing import FRESH_FOR, all_shared, share, shared_at, withdraw

__all__ = [
    "FRESH_FOR",
    "MAX_HANDOFF_CHARACTERS",
    "SESSIONS",
    "SessionRecord",
    "ShownDigest",
    "ShownLesson",
    "ShownQuote",
    "all_records",
    "all_shared",
    "load_record",
    "record_path",
    "save_record",
    "share",
    "shared_at",
    "withdraw",
]
