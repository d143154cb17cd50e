"""What hippo uses of OpenClaw's additions to Pi's events. The decoder passes over all the rest."""

from typing import Any

import msgspec

from hippo_agent_kit.decoding import Decoder
from hippo_agents.pi import records as pi_records

ARCHIVE_BOOKKEEPING = "archive bookkeeping"
"""The type given to a line of a cold archive that holds no event."""


class Provenance(msgspec.Struct, gc=False):
    kind: str | None = None


class Marks(msgspec.Struct, rename="camel", gc=False):
    sender_is_owner: bool | None = None


class Message(pi_records.Message, rename="camel", gc=False):
    provider: str | None = None
    provenance: Provenance | None = None
    marks: Marks | None = msgspec.field(default=None, name="__openclaw")
    custom_type: str | None = None
    details: Any = None


class Event(pi_records.Event, rename="camel", gc=False):
    message: Message | None = None


class ArchivedRow(msgspec.Struct, gc=False):
    event_json: str | None = None


class Archived(msgspec.Struct, gc=False):
    """A line of a cold archive, which wraps the rows that left the database."""

    kind: str | None = None
    row: ArchivedRow | None = None


class Listed(msgspec.Struct, rename="camel", gc=False):
    """A session as the older sessions.json lists it."""

    session_id: str | None = None
    spawned_by: str | None = None
    label: str | None = None


class EventDecoder(Decoder[Event]):
    """Also takes the event out of a line of a cold archive."""

    _archived = Decoder(Archived)

    def decode(self, data: bytes) -> Event:
        if data.startswith(b'{"kind":'):
            row = self._archived.decode(data).row
            if not (row and row.event_json):
                return Event(type=ARCHIVE_BOOKKEEPING)
            data = row.event_json.encode(errors="replace")
        return super().decode(data)
