"""What storage implements: a store of notes and records, and an index of sessions and turns."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from typing import Any, Literal, NamedTuple, NewType, Protocol

from attrs import field, frozen

Role = Literal["user", "assistant", "tool_use", "tool_result"]
Origin = Literal["human", "agent", "tool", "system"]
"""Who wrote a turn. `system` text, which a harness or hippo produced, is never evidence."""

Redacted = NewType("Redacted", str)
"""Text that has passed the redactor."""

FORGOTTEN = Redacted("[forgotten]")
"""Stands in for words of a forgotten session or record."""


class Store(Protocol):
    """A workspace's files. Paths are relative, with forward slashes.

    A path that leaves the workspace or passes through a link raises `HippoError`.

    A store may also have `stamps(folder)`, which maps each path of `walk` to a value that differs
    whenever the bytes do, or to None if it cannot tell. Servers then search without rereading.

    One whose files people edit should have `swap(path, old, new)`, which writes only if the file
    still holds `old` (None: no file) and says whether it did. The gate then writes notes with it.

    One on a disk that other accounts can reach should have `write_private(path, data)`, a `write`
    whose file only its owner can read. Personal files are written with it.
    """

    def read(self, path: str) -> bytes | None:
        """The file's bytes, or None if there is no such file."""

    def write(self, path: str, data: bytes) -> None:
        """Create or replace the file atomically."""

    def delete(self, path: str) -> None:
        """Remove the file if it exists."""

    def exists(self, path: str) -> bool:
        """Whether a file or folder is there."""

    def walk(self, folder: str) -> Sequence[str]:
        """The files anywhere below `folder` (`.` is the root), sorted; no links or hidden names."""


@frozen
class Session:
    id: str
    agent: str
    parent: str | None = None
    forked_from: str | None = None
    cwd: str | None = None
    project: str | None = None
    """The folder that stands for its repository in all clones, or `cwd` outside a repository."""
    branch: str | None = None
    title: str | None = None
    input_tokens: int = 0
    output_tokens: int = 0
    # The index derives the rest from the turns that are not copies.
    task: str | None = None
    """The start of what a person first asked for, or the title of the plan that they approved."""
    started: datetime | None = None
    ended: datetime | None = None
    turns: int = 0
    """How many turns it has, copies included."""
    revision: int = 0
    """Rises with each change. No later change is missed by asking for what is above one."""
    # The rest says where it came from. Ingest leaves these alone; a copy carries them over.
    owner: str | None = None
    """The teammate whose session it is, or None for one's own."""
    elsewhere: bool = False
    """Recorded on another machine, so `cwd` names no folder here."""
    scrubbed: bool = False
    """It takes no new title or branch; see `IndexWriter.scrub`."""


@frozen
class Turn:
    session: str
    ordinal: int
    role: Role
    origin: Origin
    ts: datetime
    text: Redacted
    tool_name: str | None = None
    failed: bool = False
    copied: bool = False
    """A fork's copy of a turn that another session holds."""

    @property
    def is_prose(self) -> bool:
        return self.role in ("user", "assistant")

    @property
    def is_original(self) -> bool:
        """Only such turns are searched, and only they can be evidence."""
        return self.origin != "system" and not self.copied

    def exported(
        self, identity: int, slot: int, mentions: Iterable["Mention"], scrubbed: bool
    ) -> "NewTurn":
        """The turn as `Index.export` gives it."""
        from hippo_core.terms import index_terms

        terms = index_terms(self.text, prose=self.is_prose) if self.is_original else ""
        said = (self.role, self.origin, self.ts, self.text, terms, self.tool_name, self.failed)
        return NewTurn(identity, slot, *said, tuple(mentions), self.copied, scrubbed)


class Mention(NamedTuple):
    """What a turn touched or showed. Pass over an action that you do not know.

    | Action | Target |
    |---|---|
    | `read`, `edit` | A file |
    | `link` | What a link in the turn leads to |
    | `enter`, `branch` | The folder or branch that the session is in from this turn on |
    | `plan` | The title of the plan in this turn, which a person approved |
    | `commit` | The id of a commit that it made, perhaps shortened, and after a space its subject |
    | `pull` | The URL of a pull request that it opened or worked on |
    | `remote`, `base` | Its repository's URL, and the id of the commit that it started from |
    """

    action: Literal[
        "read", "edit", "link", "enter", "branch", "plan", "commit", "pull", "remote", "base"
    ]
    target: str

    @property
    def is_path(self) -> bool:
        return self.action in ("read", "edit", "enter")


class NewTurn(NamedTuple):
    """A turn on its way in. The index gives it the session's next ordinal."""

    identity: int
    """64 bits, equal for two readings of a turn and for a fork's copy of it."""
    slot: int
    """Like `identity`, but it owes nothing to the text, so unrelated sessions may share one."""
    role: Role
    origin: Origin
    ts: datetime
    text: Redacted
    terms: str
    """`hippo_core.terms.index_terms` of the text."""
    tool_name: str | None = None
    failed: bool = False
    mentions: tuple[Mention, ...] = ()
    copied: bool = False
    """Known to be a fork's copy. Ingest sets this and `scrubbed` only in an upgrade."""
    scrubbed: bool = False

    @property
    def is_original(self) -> bool:
        return self.origin != "system" and not self.copied


def could_be_scrubbed_to(text: str, scrubbed: str) -> bool:
    """Whether `text` has all that stands between the other's redaction marks, in order."""
    position = 0
    # The opening is enough, and an overlong turn is clipped differently once it is scrubbed.
    for piece in re.split(r"\[redacted(?::[\w-]+)?\]", scrubbed)[:8]:
        if (position := text.find(piece[:256], position)) < 0:
            return False
        position += len(piece[:256])
    return True


@frozen
class Bookmark:
    """How far a transcript has been read."""

    key: str
    stamp: str
    state: Mapping[str, Any] = field(factory=dict)


@frozen
class Scope:
    """Which turns a search may return. None allows any; both times are inclusive."""

    project: str | None = None
    agent: str | None = None
    since: datetime | None = None
    not_session: str | None = None
    until: datetime | None = None

    def covers(self, session: Session) -> bool:
        """Whether any of its turns could be returned, times aside."""
        return (
            self.project in (None, session.project)
            and self.agent in (None, session.agent)
            and session.id != self.not_session
        )


class IndexWriter(Protocol):
    """`hippo_core.indexing` has the rules of `append` and `scrub`, ready to call.

    It should also have `move(session, project)`, which gives a stored session another project and
    a new revision, and leaves its turns. Without it, history does not follow a repository's move.

    A team's should also have `withdraw(session)`, which removes a session of one's own as `forget`
    does, but takes it again later. `exclude` needs that to hide it from the team.
    """

    def append(
        self, bookmark: Bookmark | None, session: Session | None, turns: Sequence[NewTurn]
    ) -> int:
        """Store all three or none of them, and return how many turns were new.

        A turn that the session already holds keeps its ordinal and takes the new text. One that
        another session holds is a copy, unless that session is a fork of this one. Turns of a
        forgotten session are dropped. Empty fields of `session` keep their stored values.
        A team's index raises `NotYoursError` for a teammate's session, here and in `forget`.
        """

    def forget(self, session: str) -> None:
        """Erase the session's text and refuse it from now on."""

    def scrub(self, clean: Callable[[str], str]) -> Collection[str]:
        """Pass every turn, mention, title and branch through `clean`; say which sessions changed.

        Those get a new task and revision, and take no title or branch from later appends. Once
        the block ends nothing of the old text is kept, nor a changed turn's `identity`, which
        would confirm a guess. A turn that arrives later with its `slot`, from the same session or
        passing `could_be_scrubbed_to`, is that turn and takes its text and mentions.
        A team's index leaves teammates' sessions alone.
        """

    def rebuild(self) -> None:
        """Derive the search structures anew from the stored turns."""


class DreamLog(Protocol):
    """What the team's dreams have finished in one workspace, as JSON values by session."""

    def read(self, sessions: Collection[str]) -> Mapping[str, Any]: ...

    def write(self, finished: Mapping[str, Any]) -> None: ...


class Team(Protocol):
    """What an index that several people share adds.

    It should also have `rename(names)`, which sets these folders' names in `projects` all at once,
    and opts out each whose name is None. An opt-in then follows a repository that moves.
    """

    @property
    def projects(self) -> Mapping[str, str]:
        """The team's name for each project folder that this person opted in.

        hippo appends no other project's sessions. The index takes and gives these folders in
        place of the names, also for sessions from other machines.
        """

    def dreaming(self, workspace: str) -> AbstractContextManager[DreamLog]:
        """Keep other machines from dreaming there, or raise `BusyError`. Dying frees the lock."""


class Index(Protocol):
    """The archive of history and the search over it. Reading never waits for a writer.

    One that answers many small `turns` quickly may also have `calls(session)`, the turns with the
    role `tool_use` in order. Deriving a session's work then passes over most tools' output.
    """

    @property
    def team(self) -> Team | None:
        """None for an index that only this person can read."""

    def writer(self, *, wait: float) -> AbstractContextManager[IndexWriter]:
        """Start writing, or raise `BusyError` if this machine's last writer outlasts `wait`.

        What was appended is searchable once the block ends. If the process dies first, the next
        writer completes the work.
        """

    def bookmarks(self) -> Mapping[str, Bookmark]:
        """The bookmark of each transcript on this machine, by key."""

    def forgotten(self) -> Collection[str]:
        """The ids of the sessions that were forgotten."""

    def export(self, session: str) -> Iterable[NewTurn]:
        """All its turns in order, such that appending them to another index loses nothing."""

    def session(self, id: str) -> Session | None: ...

    def sessions(self, *, prefix: str = "", after_revision: int = 0) -> Sequence[Session]:
        """The sessions whose id starts with `prefix`, newest first."""

    def turns(self, session: str, start: int = 0, stop: int | None = None) -> Iterable[Turn]:
        """The turns with `start <= ordinal < stop`, in order."""

    def around(self, session: str, ordinal: int, reach: int) -> Sequence[Turn]:
        """The conversation at a turn, in order: only what people and agents said, and no copies.

        That is the turn itself if it is such a one, and up to `reach` of them on either side.
        """

    def mentions(self, session: str) -> Iterable[tuple[int, Mention]]:
        """What the session's original turns mention, each with the turn's ordinal."""

    def search(
        self,
        weights: Mapping[str, float],
        scope: Scope,
        *,
        prose: bool,
        require: Collection[str],
        limit: int,
    ) -> Sequence[Turn]:
        """Original turns with any term of `weights` and all of `require`, weightiest first.

        `prose` chooses between what people and agents said, and tool calls and results. These are
        candidates: hippo ranks them itself, so every index gives the same order.
        """

    def frequencies(self, terms: Collection[str]) -> tuple[int, Mapping[str, int]]:
        """How many turns are searchable, and how many of them hold each term."""

    def check(self) -> str | None:
        """What is wrong with the index and how to mend it, or None."""
