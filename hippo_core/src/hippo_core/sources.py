"""What a session source implements: finding an agent's transcripts and reading them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol

from attrs import field, frozen

if TYPE_CHECKING:
    from hippo_core.storage import Origin, Role


Cursor = Mapping[str, Any]
"""Where reading stopped, as JSON values. hippo stores it, so it must hold no conversation text."""

HASHED_FOLDER = "sha256:"
"""Followed by the hex digest of a path, it is an `Entry.cwd` of which the agent records no more."""
DASHED_FOLDER = "dashed:"
"""The same, followed by a path with dashes for all else than ASCII letters and digits."""

IDENTIFYING_CHARACTERS = 256
"""So much of an entry's text, with its key and time, tells whether hippo already holds it."""

UNKNOWN_RECORD = "unknown record"
"""Starts a cause in `Chunk.skipped` that is a warning only where the transcript gave no turn."""
UNKNOWN_BOOKKEEPING = "unknown bookkeeping"
"""The same for a record that holds no message. It is never a warning."""

WITHHELD = "[redacted:withheld]"
"""Stands for what the agent marks as secret. An earlier reading of that entry is then erased."""


@frozen
class Transcript:
    """One session as the agent stores it."""

    path: Path
    stamp: str
    """Differs whenever there may be more to read, such as the file's size and time."""
    size: int = 0
    """Bytes, roughly; it drives the progress bar."""
    part: str = ""
    """Which session, where one file holds many."""
    problem: str | None = None
    """Why it cannot be read now, such as a locked database. hippo shows this and tries later."""
    session: str = ""
    """Its session's id, where the agent keeps one session in several stores with other keys."""
    fullness: int = 0
    """Of the transcripts with one `session`, the fullest that hippo has ever read counts alone."""


@frozen
class SessionInfo:
    """What is known of a session so far. A later chunk's values fill or replace earlier ones."""

    id: str
    """All sources share one space of ids, so start it with your source's name and a dash."""
    cwd: str | None = None
    """The folder that the session started in."""
    branch: str | None = None
    title: str | None = None
    parent: str | None = None
    """The session that started this one as a sub-agent."""
    forked_from: str | None = None
    input_tokens: int = 0
    """The total so far, cached tokens included, with each message counted once."""
    output_tokens: int = 0
    remote: str | None = None
    """The URL of its repository. With `commit`, it tells the project once `cwd` is gone."""
    commit: str | None = None
    """The id of the commit that it started from."""
    imported_from: str | None = None
    """Another agent's session that it repeats, in the turns up to `imported_until`.

    Those do not count if hippo has stored that session, and are blank if it was forgotten.
    """
    imported_until: datetime | None = None


@frozen
class Entry:
    """One text, tool call or tool result, as found. hippo cleans, redacts and numbers it."""

    key: str
    """The same on every reading, and in another session only where that is a fork's copy."""
    role: Role
    origin: Origin
    text: str
    ts: datetime | None = None
    tool_name: str | None = None
    call_id: str | None = None
    """Pairs a result with its call; the result then inherits the tool's name."""
    failed: bool = False
    reads: tuple[str, ...] = ()
    """On a call: absolute paths of the files it reads. They count once its result succeeds."""
    edits: tuple[str, ...] = ()
    """On a call: absolute paths of the files it changes."""
    cwd: str | None = None
    """The folder that the agent was in, if it records that. The setting `exclude` goes by it."""
    branch: str | None = None
    """The branch that was checked out, if the agent records that as it goes."""
    approved_plan: bool = False
    """It is an agent's plan that a person accepted. Its first line can be the session's task."""
    commits: tuple[str, ...] = ()
    """The ids of commits made here. hippo itself reads them in what `git` prints."""
    pull_requests: tuple[str, ...] = ()
    """The URLs of pull requests that the session opened or worked on."""
    partial: bool = False
    """On a result: the call is still running, and a later result with its `call_id` has more."""


@frozen
class Chunk:
    """The next few megabytes of a transcript."""

    session: SessionInfo
    entries: Sequence[Entry]
    cursor: Cursor
    more: bool = False
    """Whether to call `read` again at once, with this cursor."""
    skipped: Mapping[str, int] = field(factory=dict)
    """Records that could not be used, counted by cause, such as `{"not JSON": 2}`."""


class SessionSource(Protocol):
    """Reads one agent's history and never writes to it.

    Worker processes call `read`, so the object must pickle.
    """

    def default_roots(self) -> Sequence[Path]:
        """The folders where the agent keeps its history, whether or not they exist."""

    def discover(self, root: Path) -> Iterable[Transcript]:
        """This agent's transcripts below an existing folder. Runs on every ingest: be quick."""

    def read(self, transcript: Transcript, cursor: Cursor | None) -> Chunk:
        """Read on from `cursor`, or from the start.

        If the transcript was rewritten, start again: entries that hippo holds are not doubled.
        An entry may also come again with another origin, where later records show whose it is.
        Leave out the model's thinking. Raising fails this transcript alone.
        """


class Resumable(Protocol):
    """What a source adds if its agent can reopen a session."""

    def resume_command(self, session: str) -> Sequence[str]:
        """The program and arguments, unquoted, to run in the session's folder. May be empty."""


HookEvent = Literal["session-start", "prompt", "file-touch", "tool-failure", "session-end"]


@frozen
class ToolFailure:
    """A tool call that failed, as the agent reported it: neither redacted nor cut."""

    tool: str
    error: str
    call: str = ""
    """The command, or else the arguments, in the words of the source's entry for the call."""


@frozen
class Loads:
    """The instruction files that an agent loads by itself, as paths from any folder."""

    names: tuple[str, ...] = (
        *("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/rules"),
        *("AGENTS.md", "AGENTS.override.md", "GEMINI.md"),
        *(".github/copilot-instructions.md", ".cursorrules", ".cursor/rules"),
    )
    """Files, or folders of them. By default, what any of the usual agents would load."""
    otherwise: tuple[str, ...] = ()
    """Loaded where none of those files is."""


@frozen
class HookCall:
    """What an agent told its hook."""

    session: str
    """The id that the source gives this session."""
    cwd: Path
    prompt: str | None = None
    """For `prompt`: what a person typed, or None if the text is not a person's."""
    needs_opening: bool = False
    """For `prompt`: the agent has no start hook, so its first prompt gets the start block too."""
    failure: ToolFailure | None = None
    """For `tool-failure`: what failed, or None if the call succeeded or a person stopped it."""
    missed_prompt: str | None = None
    """For `prompt`: an earlier one whose hook ran out of time. hippo fills this in."""
    on_delivery: list[Callable[[], None]] = field(factory=list, eq=False, repr=False)
    """Append what records that the agent was told something. It runs once the answer is printed."""
    loads: Loads = field(factory=Loads, eq=False, repr=False)
    """What the agent has already, and is not handed again."""
    plan: str | None = None
    """For `prompt`: an accepted plan that stands in the place of a person's request."""
    files: tuple[Path, ...] = ()
    """For `file-touch`: the absolute paths of the files that the agent has read or changed."""
    resumed: bool = False
    """For `session-start`: the conversation goes on, and still has what hippo gave."""
    compacted: bool = False
    """The conversation was just replaced by a summary, and what hippo gave is gone from it."""
    said: Sequence[str] = field(default=(), eq=False, repr=False)
    """If `compacted`: all that the person typed in this session, unredacted. hippo fills it in."""
    parent: str | None = None
    """If `session` is a sub-agent: the session that it works for."""


class AgentHooks(Protocol):
    """Connects hippo to a running agent. A source offers it from a method `agent_hooks()`.

    If the agent's settings can keep hooks from running, add `obstacle(folder)`: what does so for
    a session in that folder and how to mend it, or None. `hippo doctor` shows it. If a plugin
    of the agent can bring the hooks, add `plugin()`: its name where it is enabled, or None.

    An agent counts as installed if the folder of `location` exists. Otherwise add `present`.

    `install` and `parse` meet `file-touch` only if you add `touch_events`, the events whose hooks
    report files: that one, or `tool-failure` where the agent runs it after every call. If a payload
    has no `transcript_path`, add `transcript_of(payload)`, which gives a `Transcript` or None.

    Some agents also run the hooks in another's settings. Both add `is_caller(payload)`, which says
    whether the payload is their own agent's. The one that says so then parses and renders.
    """

    @property
    def location(self) -> Path:
        """The settings file that `install` changes."""

    @property
    def advice(self) -> str:
        """What a person must still do after `install`, as a sentence; empty if nothing."""

    def install(self, commands: Mapping[HookEvent, Sequence[str]]) -> bool:
        """Have the agent run each command on its event. Returns whether anything changed."""

    def uninstall(self) -> bool:
        """Remove hippo's entries and nothing else. Returns whether anything changed."""

    def installed(self) -> Mapping[HookEvent, str]:
        """The shell command that the agent runs for each event."""

    def parse(self, event: HookEvent, payload: Mapping[str, Any]) -> HookCall | None:
        """Translate the agent's payload, or return None to do nothing."""

    def render(self, event: HookEvent, text: str) -> str:
        """What to print so that `text` reaches the agent's model."""
