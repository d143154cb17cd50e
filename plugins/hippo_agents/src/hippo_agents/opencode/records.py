"""The parts of OpenCode's `data` columns that hippo uses. The decoder passes over all the rest."""

from typing import Any

import msgspec

from hippo_agent_kit.decoding import Decoder


class Times(msgspec.Struct, gc=False, frozen=True):
    end: float | None = None
    completed: float | None = None


class Cache(msgspec.Struct, gc=False, frozen=True):
    read: float | None = None
    write: float | None = None


class Tokens(msgspec.Struct, gc=False, frozen=True):
    input: float | None = None
    output: float | None = None
    reasoning: float | None = None
    total: float | None = None
    cache: Cache = Cache()

    def counts(self) -> tuple[int, int]:
        """Tokens read and written."""
        read = (self.input or 0) + (self.cache.read or 0) + (self.cache.write or 0)
        written = self.output or 0
        # Older versions count reasoning in `output` too, which the total gives away.
        if self.total != read + written:
            written += self.reasoning or 0
        return int(read), int(written)


class Place(msgspec.Struct, gc=False, frozen=True):
    cwd: str | None = None


class Message(msgspec.Struct, gc=False):
    role: str = ""
    time: Times = Times()
    tokens: Tokens = Tokens()
    path: Place = Place()
    summary: Any = None
    """True on a compaction's summary; an object of diffs on a prompt."""


class Outcome(msgspec.Struct, gc=False, frozen=True):
    exit: Any = 0
    """Null where a command was killed."""
    interrupted: Any = None
    answers: Any = None


class State(msgspec.Struct, gc=False, frozen=True):
    status: str = ""
    input: Any = None
    output: str | None = None
    error: str | None = None
    metadata: Outcome | None = None


class Part(msgspec.Struct, gc=False):
    type: str = ""
    text: str | None = None
    prompt: str | None = None
    synthetic: bool | None = None
    ignored: bool | None = None
    time: Times | None = None
    tool: str = ""
    state: State = State()


MESSAGE = Decoder(Message)
PART = Decoder(Part)
