"""Lets a server read again only the notes whose files changed since its last search."""

from collections.abc import Callable, Hashable, Mapping

from hippo_core.errors import HippoError
from hippo_core.notes.note import Note, read_note, read_notes
from hippo_core.search.note_search import NoteTexts
from hippo_core.workspace import Workspace


class KeptNotes:
    """Holds one workspace's notes: those of the latest search."""

    def __init__(self) -> None:
        self._notes: dict[str, tuple[Hashable, Note]] = {}
        self._texts = NoteTexts(())

    def current(self, workspace: Workspace, warn: Callable[[str], None]) -> NoteTexts:
        offer = getattr(workspace.store, "stamps", None)
        if offer is None:
            return NoteTexts(read_notes(workspace, warn))
        stamps: Mapping[str, Hashable] = offer(workspace.settings.notes_dir)
        earlier, kept, changed = self._notes, {}, False
        for path in filter(workspace.is_note, stamps):
            stamp, known = stamps[path], earlier.get(path)
            if known and stamp is not None and known[0] == stamp:
                kept[path] = known
                continue
            try:
                note = read_note(workspace, path)
            except HippoError as error:
                warn(str(error))
                continue
            if note:
                kept[path] = stamp, note
                changed |= known is None or known[1] != note
        if changed or len(kept) != len(earlier):
            self._texts = NoteTexts((note for _, note in kept.values()), self._texts)
        self._notes = kept
        return self._texts
