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
class Fold:
    """One pass has seen one handoff for one note."""

    handoff: str
    """Its name below `.hippo/handoffs/`."""
    text_hash: str
    pass_: str
    note: str
    at: datetime


@frozen
class _Folds:
    owner: str
    folds: tuple[Fold, ...]


class Folded:
    """Each save is a new file, so that no two clones ever write the same one."""

    def __init__(self, workspace: Workspace, warn: Callable[[str], None]) -> None:
        self._workspace = workspace
        self._by_handoff: dict[tuple[str | None, str | None], list[Fold]] = {}
        try:
            for saved in records.load_all(_Folds, workspace.store, _FOLDER, warn):
                self._remember(saved.folds)
        except HippoError as error:
            warn(str(error))

    def of(self, handoff: str | None, text_hash: str | None) -> list[Fold]:
        return self._by_handoff.get((handoff, text_hash), [])

    def save(self, owner: str, folds: tuple[Fold, ...]) -> None:
        path = f"{_FOLDER}/{clock.new_id()}.json"
        self._workspace.store.write(path, records.dump(_Folds(owner, folds)))
        self._remember(folds)

    def _remember(self, folds: tuple[Fold, ...]) -> None:
        for fold in folds:
            self._by_handoff.setdefault((fold.handoff, fold.text_hash), []).append(fold)


def settles(fold: Fold, pass_: str) -> bool:
    """Filing word for word and consolidating put the same news into a note."""
    return fold.pass_ in (pass_, OFFLINE) or (fold.pass_, pass_) == ("consolidate", OFFLINE)
