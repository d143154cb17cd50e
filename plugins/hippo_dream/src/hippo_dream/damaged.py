"""The notes that a merge damaged, which a dream leaves alone."""

from functools import cache

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate import Ledger
from hippo_core.notes import read_note
from hippo_core.workspace import Workspace
from hippo_dream.merges.finding import DamageFinder, advice


class DamagedNotes:
    """Looks at a note when it is asked about, and warns of what it finds."""

    def __init__(self, app: Hippo, workspace: Workspace, ledger: Ledger) -> None:
        self._app, self._workspace = app, workspace
        self._finder = DamageFinder(workspace, ledger)
        self._is_damaged = cache(self._look)

    def __contains__(self, path: object) -> bool:
        return self._is_damaged(str(path))

    def sound_at_merge(self, known: int | None) -> int | None:
        """Reads every note, but only after a merge, so that a dream's cost follows its work."""
        checkout = self._app.checkout(self._workspace.root)
        if checkout is None or checkout.merged == known:
            return known
        damaged = [path for path in self._workspace.note_paths() if path in self]
        return None if damaged else checkout.merged

    def _look(self, path: str) -> bool:
        try:
            note = read_note(self._workspace, path)
        except HippoError:
            return False  # Whoever needs the note names it.
        if note is None:
            return False
        certain = [damage for damage in self._finder.within(note) if damage.certain]
        for damage in certain:
            self._app.warn(f"dreams leave {path} alone: {advice(note, damage)}")
        return bool(certain)
