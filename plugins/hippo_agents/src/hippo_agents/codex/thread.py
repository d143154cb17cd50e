"""What a rollout's records say about its session. One chunk hands this to the next."""

from datetime import timedelta

from attrs import define, field

from hippo_agent_kit.json_values import as_object, time_of
from hippo_agents.codex.records import Payload, Record, TokenInfo

_COPYING_PAUSE = timedelta(seconds=1)
_UUID_CLOCK = slice(13)
_UUID_VERSION = slice(14, 15)


@define
class Thread:
    id: str
    """From the file's name, until the header is read."""
    has_header: bool = False
    started: str | None = None
    cwd: str | None = None
    turn_cwd: str | None = None
    branch: str | None = None
    parent: str | None = None
    forked_from: str | None = None
    delegated: bool = False
    """An agent writes its prompts."""
    has_items: bool = False
    """Its turns are in `item_completed` events."""
    has_events: bool = False
    """Its answers are in `agent_message` events, which leave out compaction summaries."""
    first_own_ordinal: int = 0
    copying_at: str | None = None
    """While an older fork repeats its parent's history: the time of the last such line."""
    answered: bool = False
    running_total: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    open_calls: dict[str, str] = field(factory=dict)
    """Calls that are left to items to describe: each one's tool, or "" once an item has."""

    def read_header(self, header: Payload, written: str | None) -> None:
        """The first header owns the file; another session's begins a copy of its history."""
        if self.has_header:
            if header.id != self.id and not self.has_items:
                self.forked_from = self.forked_from or header.id
                self.copying_at = written
            return
        self.has_header = True
        self.id = header.id or self.id
        self.started, self.cwd = header.timestamp, header.cwd
        self.branch = header.git.branch if header.git else None
        self.forked_from = header.forked_from_id
        self.has_items = header.history_mode == "paginated"
        self.first_own_ordinal = header.subagent_history_start_ordinal or 0
        match header.source:
            case {"subagent": {"thread_spawn": {"parent_thread_id": str(parent)}}}:
                self.parent = parent
        self.parent = header.parent_thread_id or self.parent
        source = as_object(header.source)
        self.delegated = bool(self.parent) or "subagent" in source or "internal" in source

    def is_copy(self, record: Record, payload: Payload) -> bool:
        """Whether the line repeats the parent's history."""
        if record.ordinal is not None and record.ordinal < self.first_own_ordinal:
            return True
        if self.copying_at:
            # Older copies are unmarked and stamped anew, but they are written in one burst.
            last, now = time_of(self.copying_at), time_of(record.timestamp)
            paused = not (last and now) or now - last > _COPYING_PAUSE
            ended = paused or self._is_own_turn(payload.turn_id or "")
            self.copying_at = None if ended else record.timestamp
        return self.copying_at is not None

    def _is_own_turn(self, turn: str) -> bool:
        """Version 7 UUIDs start with their time."""
        dated = turn[_UUID_VERSION] == self.id[_UUID_VERSION] == "7"
        return dated and turn[_UUID_CLOCK] >= self.id[_UUID_CLOCK]

    def count(self, info: TokenInfo, *, copied: bool) -> None:
        """The running total includes what a fork inherited, and an unchanged one is a repeat."""
        total, last = info.total_token_usage, info.last_token_usage
        if not (total and last) or total.input_tokens + total.output_tokens == self.running_total:
            return
        self.running_total = total.input_tokens + total.output_tokens
        inherited = self.has_items and self.forked_from and not self.answered
        if not (copied or inherited):
            self.input_tokens += last.input_tokens
            self.output_tokens += last.output_tokens
