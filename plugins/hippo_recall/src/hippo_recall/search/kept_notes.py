"""Lets a server read again only the notes whose files changed since its last search."""

from collections.abc import Callable, Hashable, Mapping

from hippo_core.errors import HippoError
from hippo_core.notes import Note, documents_beside_notes, read_note, read_notes
from hippo_core.workspace import Workspace
from hippo_recall.search.note_texts import NoteTexts


class KeptNotes:
    """Holds one workspace's notes: those of the latest search."""

    def __init__(self) -> None:
        self._notes: dict[str, tuple[Hashable, Note]] = {}
        self._texts = NoteTexts(())
        self._documents = NoteTexts(())
        self._settled: tuple[Hashable, Mapping[str, Hashable]] | None = None
        """What the latest search saw, if seeing it again proves that nothing changed."""

    def documents(self, workspace: Workspace, warn: Callable[[str], None]) -> NoteTexts:
        """They are read anew, which is the smaller part of the work."""
        found = list(documents_beside_notes(workspace, warn))
        if found != list(self._documents):
            self._documents = NoteTexts(found, self._documents)
        return self._documents

    def current(self, workspace: Workspace, warn: Callable[[str], None]) -> NoteTexts:
        offer = getattr(workspace.store, "stamps", None)
        if offer is None:
            return NoteTexts(read_notes(workspace, warn))
        stamps: Mapping[str, Hashable] = offer(workspace.settings.notes_dir)
        seen = (workspace.note_rules, stamps)
        # Many an agent's session searches once, which would not repay an index.
        self._texts.index()
        if seen == self._settled:
            return self._texts
        earlier, kept, changed, settled = self._notes, {}, False, True
        for path in filter(workspace.is_note, stamps):
            stamp, known = stamps[path], earlier.get(path)
            if known and stamp is not None and known[0] == stamp:
                kept[path] = known
                continue
            settled &= stamp is not None
            try:
                note = read_note(workspace, path)
            except HippoError as error:
                warn(str(error))
                settled = False
                continue
            if note:
                kept[path] = stamp, note
                changed |= known is None or known[1] != note
        if changed or len(kept) != len(earlier):
            self._texts = NoteTexts((note for _, note in kept.values()), self._texts)
        self._notes, self._settled = kept, seen if settled else None
        return self._texts
