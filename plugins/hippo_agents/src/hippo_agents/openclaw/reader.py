"""Reads a session a chunk at a time, and keeps what its events say about it.

An event has the same key in every store, so a session that is in several is kept once.
"""

from datetime import datetime

from hippo_agents.compressed import read_compressed
from hippo_agents.openclaw import stores
from hippo_agents.openclaw.entries import Calls, entries_of
from hippo_agents.openclaw.records import ARCHIVE_BOOKKEEPING, Event, EventDecoder, Message
from hippo_agents.pi import records as pi_records
from hippo_agents.pi.events import EventReader
from hippo_core.jsonl import Batch, Position
from hippo_core.sources import Entry, SessionInfo, Transcript


class OpenClawReader(EventReader[Message]):
    decoder = EventDecoder(Event)
    remembered = ("session", "calls")
    newest_format = 4
    bookkeeping = EventReader.bookkeeping | {"leaf", "reset", ARCHIVE_BOOKKEEPING}

    def __init__(self, transcript: Transcript) -> None:
        super().__init__(transcript)
        self.calls, self._details = Calls(), stores.Details()

    def fetch(self, position: Position | None) -> Batch:
        if self.transcript.part:
            batch, self._details = stores.from_database(self.path, self.transcript.part, position)
        elif self.path.suffix == ".zst":
            batch = read_compressed(self.path, position)
        else:
            batch, self._details = super().fetch(position), stores.listed_details(self.path)
        self.session.forked_from = self.session.forked_from or self._details.forked_from
        return batch

    def key_of(self, event: pi_records.Event) -> str:
        return f"openclaw:{event.id or event.timestamp}"

    def entries_in(self, message: Message, key: str, ts: datetime | None) -> list[Entry]:
        return entries_of(message, key, ts, self.session.cwd, self._details, self.calls)

    def info(self) -> SessionInfo:
        session, details = self.session, self._details
        id = self.transcript.part or session.id or self.path.name.partition(".jsonl")[0]
        return SessionInfo(
            f"openclaw-{id}",
            cwd=session.cwd,
            title=self.title or details.title,
            parent=details.parent and f"openclaw-{details.parent}",
            forked_from=session.forked_from and f"openclaw-{session.forked_from}",
            input_tokens=session.input_tokens,
            output_tokens=session.output_tokens,
        )
