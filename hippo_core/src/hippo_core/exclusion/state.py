"""What hippo has learnt about the excluded folders, and cannot always find out again."""

from pathlib import Path
from typing import Any

from attrs import asdict, define, field

from hippo_core.records import RecordFile

FILE = "excluded.json"
CLEARED = "cache/not-excluded.json"
"""The sessions that were found not to be excluded, each as it was then."""
_VERSION = 1
_REMEDY = "delete it, and add to exclude the earlier paths of any folder that has moved"


@define(eq=False)
class Folder:
    entry: str
    """As the setting spells it."""
    paths: set[str] = field(factory=set)
    """Everywhere that it has been."""
    inodes: set[str] = field(factory=set)
    contents: set[int] = field(factory=set)
    """Checksums of the names that it held last."""
    sessions: set[str] = field(factory=set)
    """Kept, since the proof may go: a link, a worktree, or turns that were never indexed."""

    def absorb(self, other: "Folder") -> None:
        self.paths |= other.paths
        self.inodes |= other.inodes
        self.sessions |= other.sessions
        self.contents = self.contents or other.contents


@define
class State:
    home: str = ""
    """The person's home folder when this was saved."""
    folders: list[Folder] = field(factory=list)
    settled: set[str] = field(factory=set)
    """The sessions that were taken out of the log and the shared handoffs."""
    withdrawn: set[str] = field(factory=set)
    """Those that were moved from a team's index to this machine's own."""

    def values(self) -> dict[str, Any]:
        return asdict(self, value_serializer=lambda _, __, v: sorted(v) if type(v) is set else v)


def load_state(home: Path) -> State:
    """Without cattrs, since agents' hooks wait for this."""

    def sets(values: dict[str, Any]) -> dict[str, Any]:
        return {key: set(v) if isinstance(v, list) else v for key, v in values.items()}

    def build(folders: list[dict[str, Any]], **rest: Any) -> State:
        return State(folders=[Folder(**sets(values)) for values in folders], **sets(rest))

    return _file(home).load(build) or State()


def save_state(home: Path, state: State) -> None:
    if state.folders or state.settled or state.withdrawn:
        _file(home).save(state.values())
    else:
        (home / FILE).unlink(missing_ok=True)


def _file(home: Path) -> RecordFile[Any]:
    return RecordFile(State, home / FILE, _VERSION, _REMEDY)
