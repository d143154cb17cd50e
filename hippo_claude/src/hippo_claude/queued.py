"""Messages that a person sent while the agent was working.

Each is logged as it joins the queue. It may then be delivered as a prompt or an attachment, be
taken back, or reach the model with no further record of its words. Nothing says which, and a
session can end at any line. So the message is the person's turn at once, and becomes `system` text
if it is taken back or comes again. An idle agent gets its prompts through the queue too; those
become turns only if the agent goes to work and they have not come.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, TypedDict

from attrs import define, field

from hippo_agent_kit.json_values import time_of
from hippo_claude.entries import blocks_of
from hippo_claude.harness import gist, setting_in, typed_text
from hippo_claude.records import Record, text_of
from hippo_core.jsonl import Position
from hippo_core.sources import Entry
from hippo_core.storage import Origin

_MOST_MESSAGES = 32
_ENDS_OF_TURN = ("turn_duration", "stop_hook_summary")


class _Message(TypedDict):
    key: str
    time: str | None
    chunk: Position | None
    number: int
    """With `chunk`, where its words are."""
    length: int
    """Of its gist. It spares most comparisons from reading the words again."""
    is_turn: bool
    stage: Literal["waiting", "removed", "absorbed"]
    """Absorbed once the agent has gone on. A guess, since few removals say what they removed."""


@define
class QueueState:
    """What one chunk hands to the next."""

    messages: list[_Message] = field(factory=list)
    """The latest that have not come again."""
    working: bool = False
    delivery: Literal["none", "due", "begun"] = "none"
    """Whether the prompts at hand are from the queue."""
    after: str = ""
    """The key of the last record of the conversation, which a fork's copy has too."""
    count: int = 0
    """Of messages since that record."""


class Queue:
    def __init__(
        self,
        state: QueueState,
        chunk: Position | None,
        read_again: Callable[[Position | None, int], Record | None],
    ) -> None:
        self._state, self._chunk, self._read_again = state, chunk, read_again
        self._words: dict[str, str] = {}
        self._withdrawn: dict[str, Entry] = {}

    def operate(self, record: Record, number: int) -> Iterator[Entry]:
        """Follow a `queue-operation` record."""
        state, text = self._state, text_of(record.content)
        if record.operation == "enqueue":
            yield from self._add(record, number, is_turn=state.working)
        elif record.operation == "dequeue":
            state.delivery = "due"
        elif record.operation == "remove":
            if text and not self._matching(text, state.messages):
                yield from self._add(record, number, is_turn=True)
            for message in self._meant(text):
                message["stage"] = "removed"
                yield from self._as_turn(message)
        elif (record.operation or "").startswith("pop"):
            yield from self._withdraw(self._meant(text))

    def follow(self, record: Record, key: str) -> Sequence[Entry]:
        """Follow a record of the conversation. Its own entries come after these."""
        state, message = self._state, record.message
        state.after, state.count = key, 0
        if message and record.type == "assistant":
            if message.model == "<synthetic>":
                return ()
            state.working = message.stop_reason != "end_turn"
            if state.delivery == "begun":
                state.delivery = "none"
            return [*self._go_on(record)] if state.messages else ()
        if not (text := text_of(blocks_of(record))):
            state.working = True
            return ()
        state.working = not text.startswith(("<local-command-", "<bash-", "[Request interrupted"))
        if state.delivery == "due":
            state.delivery = "begun"
        # A later prompt in the same words as a message that the agent has had is another message.
        is_queued = state.delivery != "none" or record.type == "attachment"
        candidates = [m for m in state.messages if is_queued or m["stage"] != "absorbed"]
        return [*self._withdraw(self._matching(text, candidates))]

    def notice(self, record: Record) -> Iterator[Entry]:
        """Follow a `system` record."""
        if record.subtype in _ENDS_OF_TURN:
            self._state.working = False
        elif record.subtype == "local_command":
            waiting = self._meant("")
            yield from self._withdraw(self._matching(text_of(record.content), waiting))

    def settled(self, entries: Sequence[Entry]) -> Sequence[Entry]:
        """A chunk's entries, with each message once and as it stands at the chunk's end."""
        if not (withdrawn := self._withdrawn):
            return entries
        left = dict(withdrawn)
        return [
            left.pop(entry.key, entry)
            for entry in entries
            if entry.key in left or entry.key not in withdrawn
        ]

    def _add(self, record: Record, number: int, *, is_turn: bool) -> Iterator[Entry]:
        if not (words := typed_text(text_of(record.content))):
            return
        state = self._state
        key = f"{state.after or record.session_id}:sent:{record.timestamp}:{state.count}"
        message = _Message(
            key=key,
            time=record.timestamp,
            chunk=self._chunk,
            number=number,
            length=len(gist(words)),
            is_turn=False,
            stage="waiting",
        )
        self._words[key] = words
        state.count += 1
        state.messages.append(message)
        if is_turn:
            yield from self._as_turn(message)
        if len(state.messages) > _MOST_MESSAGES:
            yield from self._as_turn(state.messages.pop(0))

    def _go_on(self, answer: Record) -> Iterator[Entry]:
        for message in self._state.messages:
            if message["stage"] == "removed":
                message["stage"] = "absorbed"
            # A fork's first prompt is queued before the copy of the older conversation.
            if not message["is_turn"] and (answer.timestamp or "") >= (message["time"] or ""):
                yield from self._as_turn(message)

    def _meant(self, text: str) -> list[_Message]:
        """The waiting message that an operation names, or all if it names none."""
        messages = self._state.messages
        waiting = [message for message in messages if message["stage"] == "waiting"]
        if not text:
            return waiting
        return self._matching(text, waiting) or self._matching(text, messages)

    def _matching(self, text: str, candidates: Sequence[_Message]) -> list[_Message]:
        """The latest message that the text is, or else those that were joined to make it."""
        if not (candidates and (rest := gist(text))):
            return []
        for message in reversed(candidates):
            if message["length"] == len(rest) and gist(self._words_of(message)) == rest:
                return [message]
        joined = []
        for message in candidates:
            part, following = rest[: message["length"]], rest[message["length"] :]
            ends_line = len(part) == message["length"] and following.lstrip(" ")[:1] in ("", "\n")
            if ends_line and gist(self._words_of(message)) == part:
                joined.append(message)
                rest = following.lstrip()
        return [] if rest else joined

    def _as_turn(self, message: _Message) -> Iterator[Entry]:
        if not message["is_turn"] and self._words_of(message):
            message["is_turn"] = True
            yield self._entry(message, "human")

    def _withdraw(self, messages: Sequence[_Message]) -> Iterator[Entry]:
        for message in messages:
            self._state.messages.remove(message)
            if message["is_turn"] and self._words_of(message):
                self._withdrawn[message["key"]] = entry = self._entry(message, "system")
                yield entry

    def _entry(self, message: _Message, origin: Origin) -> Entry:
        words, ts = self._words_of(message), time_of(message["time"])
        return Entry(message["key"], "user", origin, words, ts, setting_in(words))

    def _words_of(self, message: _Message) -> str:
        if message["key"] not in self._words:
            record = self._read_again(message["chunk"], message["number"])
            self._words[message["key"]] = (record and typed_text(text_of(record.content))) or ""
        return self._words[message["key"]]
