"""Which errors a session has met, and which fixes it was told.

Each hook is a process of its own, so this is in the store's `captures` table.
"""

from datetime import timedelta
from hashlib import blake2b

from hippo_core import clock
from hippo_memory.remembering import label
from hippo_memory.store import MemoryStore

WAIT_SECONDS = 2  # The hook has five in all.
_SESSION_LIFE = timedelta(days=90)
_TOLD = "told:"


def digest(text: str) -> str:
    """A key, such that a forgotten memory's text does not stay behind."""
    return blake2b(text.encode(errors="replace"), digest_size=12).hexdigest()


class Meetings:
    def __init__(self, store: MemoryStore, session: str) -> None:
        self.store, self.session = store, label(session)

    def has(self, key: str) -> bool:
        asking = "SELECT 1 FROM captures WHERE session = ? AND key = ?"
        return bool(self.store.sql(asking, self.session, key))

    def note(self, key: str, memory: str | None = None) -> None:
        now, long_ago = map(clock.format_time, (clock.now(), clock.now() - _SESSION_LIFE))
        self.store.sql("DELETE FROM captures WHERE memory IS NULL AND at < ?", long_ago)
        adding = "INSERT OR IGNORE INTO captures VALUES (?, ?, ?, ?)"
        self.store.sql(adding, self.session, key, memory, now)

    def was_told(self, text: str) -> bool:
        return self.has(_TOLD + digest(text))

    def note_told(self, *texts: str) -> None:
        with self.store.writing(WAIT_SECONDS):
            for text in texts:
                self.note(_TOLD + digest(text))

    def forget_told(self) -> None:
        told = f"FROM captures WHERE session = ? AND key GLOB '{_TOLD}*'"
        if self.store.sql(f"SELECT 1 {told}", self.session):
            with self.store.writing(WAIT_SECONDS):
                self.store.sql(f"DELETE {told}", self.session)
