"""What a rollout's records say about its session. One chunk hands this to the next."""

import re
import zlib
from datetime import timedelta

from attrs import define, field

from hippo_agent_kit.json_values import as_object, time_of
from hippo_agents.codex.records import Goal, Payload, Record, TokenInfo
from hippo_core.jsonl import Position

_COPYING_PAUSE = timedelta(seconds=1)
_ISO_SECOND = slice(19)
_UUID_CLOCK = slice(13)
_UUID_VERSION = slice(14, 15)
_REMEMBERED_GOALS = 8
# The cursor is stored unredacted, and a remote's URL may hold a token.
_CREDENTIALS = re.compile(r"(?<=://)[^/]*@")
# The name that Codex's plugin for Claude Code gives, through which that agent sends prompts.
_DELEGATING_CLIENT = "Claude Code"


def mark_of(text: str) -> int:
    """Tells a few texts apart, and is too short to confirm a guess at one."""
    return zlib.crc32(text.strip().encode(errors="replace")) & 0xFFFF


def _has_paused(before: str, after: str) -> bool:
    if before[_ISO_SECOND] == after[_ISO_SECOND]:
        return False
    last, now = time_of(before), time_of(after)
    return not (last and now) or now - last > _COPYING_PAUSE


@define
class Thread:
    id: str
    """From the file's name, until the header is read."""
    has_header: bool = False
    started: str | None = None
    cwd: str | None = None
    turn_cwd: str | None = None
    branch: str | None = None
    remote: str | None = None
    commit: str | None = None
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
    repeating: bool = False
    """The current turn is an import or a fork's copy of what another session holds."""
    has_original: bool | None = None
    """For an import, once that was looked up: whether its original's transcript exists."""
    imported_from: str | None = None
    importing: bool = False
    """The current turn is an imported one."""
    imported_until: str | None = None
    processes: dict[str, str] = field(factory=dict)
    """For each command that is still running, by Codex's number for it: its call."""
    polls: dict[str, str] = field(factory=dict)
    """For each open call that only waits for such a command: the command's number."""
    patches: dict[str, str] = field(factory=dict)
    """Open calls whose entries name the files that they change."""
    questions: dict[str, list[str]] = field(factory=dict)
    """For each open call that asks the person: the ids of its secret questions."""
    plan_chunk: Position | None = None
    plan_line: int | None = None
    """Where the plan is that the next prompt may accept."""
    awaits_template: bool = False
    """A review has begun, and its prompt will not be a person's."""
    goals: list[int] = field(factory=list)
    """The marks of the latest objectives."""
    agents_goal: int | None = None
    """The mark of the one that the agent asked to set."""
    goal_call: str | None = None
    """An open script that sets a goal."""
    last_said: str | None = None
    """The kind and mark of the latest prompt or goal."""

    def read_header(self, header: Payload, written: str | None) -> None:
        """The first header owns the file; another session's begins a copy of its history."""
        if not self.has_header:
            self._open(header)
        elif header.id == self.id:
            self.branch = (header.git and header.git.branch) or self.branch
        elif not self.has_items:
            self.forked_from = self.forked_from or header.id
            self.copying_at = written

    def _open(self, header: Payload) -> None:
        self.has_header = True
        self.id = header.id or self.id
        self.started, self.cwd = header.timestamp, header.cwd
        if git := header.git:
            self.branch, self.commit = git.branch, git.commit_hash
            self.remote = git.repository_url and _CREDENTIALS.sub("", git.repository_url)
        self.forked_from = header.forked_from_id if header.forked_from_id != self.id else None
        self.has_items = header.history_mode == "paginated"
        self.first_own_ordinal = header.subagent_history_start_ordinal or 0
        match header.source:
            case {"subagent": {"thread_spawn": {"parent_thread_id": str(parent)}}}:
                self.parent = parent
        self.parent = header.parent_thread_id or self.parent
        self.parent = self.parent if self.parent != self.id else None
        source = as_object(header.source)
        is_spawned = bool(self.parent) or "subagent" in source or "internal" in source
        self.delegated = is_spawned or header.originator == _DELEGATING_CLIENT

    def is_copy(self, record: Record, payload: Payload) -> bool:
        """Whether the line repeats the parent's history."""
        if record.ordinal is not None and record.ordinal < self.first_own_ordinal:
            return True
        if self.copying_at:
            # Older copies are unmarked and stamped anew, but they are written in one burst.
            paused = _has_paused(self.copying_at, record.timestamp or "")
            ended = paused or self._is_own_turn(payload.turn_id or "")
            self.copying_at = None if ended else record.timestamp
        return self.copying_at is not None

    def _is_own_turn(self, turn: str) -> bool:
        return self._is_dated(turn) and turn[_UUID_CLOCK] >= self.id[_UUID_CLOCK]

    def is_inherited_turn(self, turn: str) -> bool:
        """Whether a fork's turn is older than the fork, which tells a copy without a header."""
        return bool(self.forked_from) and self._is_dated(turn) and not self._is_own_turn(turn)

    def _is_dated(self, turn: str) -> bool:
        """Version 7 UUIDs start with their time."""
        return turn[_UUID_VERSION] == self.id[_UUID_VERSION] == "7"

    def inherits(self, goal: Goal) -> bool:
        """Whether this is the goal that a fork began with. An edited one keeps its time."""
        started = time_of(self.started) if self.forked_from and len(self.goals) == 1 else None
        return bool(started and goal.created_at and goal.created_at < int(started.timestamp()))

    def is_new_goal(self, objective: str) -> bool:
        if (mark := mark_of(objective)) in self.goals:
            return False
        self.goals = [*self.goals, mark][-_REMEMBERED_GOALS:]
        return True

    def says_again(self, kind: str, words: str) -> bool:
        """Whether a goal repeats the prompt before it, or the reverse: some clients send both."""
        mark, before = mark_of(words.removeprefix("/goal ")), self.last_said
        is_echo = before == f"{'goal' if kind == 'prompt' else 'prompt'} {mark}"
        self.last_said = None if is_echo else f"{kind} {mark}"
        return is_echo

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
