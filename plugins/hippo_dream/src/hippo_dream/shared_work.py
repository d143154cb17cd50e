"""The team's record of the work that dreams have done on shared handoffs."""

from collections.abc import Callable
from datetime import datetime

from attrs import frozen

from hippo_core import clock, records
from hippo_core.errors import HippoError
from hippo_core.workspace import Workspace

OFFLINE = "offline"
_FOLDER = ".hippo/folded"


@frozen
class SharedWork:
    """One pass has seen one handoff for one note."""

    handoff: str
    """Its name below `.hippo/handoffs/`."""
    text_hash: str
    pass_: str
    note: str
    at: datetime

    def does_for(self, pass_: str) -> bool:
        """Filing word for word and consolidating put the same news into a note."""
        return self.pass_ in (pass_, OFFLINE) or (self.pass_, pass_) == ("consolidate", OFFLINE)


@frozen
class _Saved:
    owner: str
    folds: tuple[SharedWork, ...]


WorkByHandoff = dict[tuple[str | None, str | None], list[SharedWork]]
"""By the handoff's name and the hash of its text."""


def load_shared_work(workspace: Workspace, warn: Callable[[str], None]) -> WorkByHandoff:
    found: WorkByHandoff = {}
    try:
        for saved in records.load_all(_Saved, workspace.store, _FOLDER, warn):
            for work in saved.folds:
                found.setdefault((work.handoff, work.text_hash), []).append(work)
    except HippoError as error:
        warn(str(error))
    return found


def save_shared_work(workspace: Workspace, owner: str, work: tuple[SharedWork, ...]) -> None:
    """Each save is a new file, so that no two clones ever write the same one."""
    workspace.store.write(f"{_FOLDER}/{clock.new_id()}.json", records.dump(_Saved(owner, work)))
