"""Which sessions one person's dreams are done with, and which wait for `--backlog`.

It counts turns and holds no time, so neither a wrong clock nor a late transcript can skip any.
"""

from collections.abc import Container, Iterable, Mapping

from attrs import evolve, field, frozen

from hippo_core import records
from hippo_core.workspace import Workspace
from hippo_dream.state import Progress

# Apart from the dream's state, which every session's start reads, since this grows with history.
_FILE = ".hippo/local/dreamt.json"


@frozen
class Dreamt:
    done: dict[str, Progress] = field(factory=dict)
    """How far each session was read and went through every pass."""
    backlog: dict[str, int] = field(factory=dict)
    """The sessions that preceded the first dream, each with its turns then."""
    reopened: tuple[str, ...] = ()
    """Those that `--since` has taken, so that it carries on, until a dream finds all done."""

    @classmethod
    def load(cls, workspace: Workspace) -> "Dreamt | None":
        return records.load(cls, workspace.store, _FILE)

    def save(self, workspace: Workspace) -> None:
        workspace.store.write(_FILE, records.dump(self))

    def with_done(self, sessions: Mapping[str, Progress]) -> "Dreamt":
        return evolve(self.taken_up(sessions), done={**self.done, **sessions})

    def with_reopened(self, sessions: Iterable[str]) -> "Dreamt":
        again = set(sessions).difference(self.reopened)
        done = {id: progress for id, progress in self.done.items() if id not in again}
        return evolve(self, done=done, reopened=(*self.reopened, *sorted(again)))

    def taken_up(self, sessions: Container[str]) -> "Dreamt":
        """From now on, every dream carries on with these."""
        return evolve(self, backlog={i: n for i, n in self.backlog.items() if i not in sessions})
