"""Repeats the last answer while the code and the documents stay as they were."""

import os
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from itertools import takewhile
from operator import eq

from hippo_core.code import Drift
from hippo_core.notes import Note
from hippo_drift.repository.clone import Clone
from hippo_drift.repository.present import Present
from hippo_drift.repository.reading import Reader

Document = tuple[str, Note]
"""With its path in the repository."""


class LastAnswer:
    """A name is kept as its place in the document, and what it became as the part that differs."""

    def __init__(
        self,
        reader: Reader,
        clone: Clone,
        present: Present,
        documents: Sequence[Document],
        asked: str,
    ) -> None:
        self._reader, self._root, self._documents = reader, clone.root, documents
        digest = sha256(ascii((asked, clone.root, clone.settings, clone.packs)).encode())
        for path, note in documents:
            digest.update(f"\0{path}\0{note.text}".encode(errors="replace"))
        for path in (path for path in present.files if path.endswith(".gitignore")):
            with suppress(OSError):
                digest.update(b"%d" % (clone.root / path).lstat().st_mtime_ns)
        self._digest = digest.hexdigest()

    def recalled(self) -> list[Drift] | None:
        if not self._documents:
            return []
        digest, rows = self._reader.recall("answer") or ("", ())
        if digest != self._digest:
            return None
        drift = []
        for at, line, start, length, shared, rest, commit, file, kind in rows:
            note = self._documents[at][1]
            name = note.text[start : start + length]
            now = None if rest is None else name[:shared] + rest
            drift.append(Drift(note.path, line, name, commit, now, "", file, kind))
        # An ignored file may have come, which no listing shows.
        links = (each.file for each in drift if each.kind == "link")
        return None if any(os.path.lexists(self._root / link) for link in links) else drift

    def keep(self, found: Sequence[Sequence[Drift]]) -> None:
        if self._reader.hurried:
            return  # A hook's few notes would push out the answer that is worth keeping.
        rows = []
        for at, drift in enumerate(found):
            for each in drift:
                start = self._documents[at][1].text.find(each.name)
                if start < 0 or "?" in each.name:  # A link's query may hold a key.
                    return
                shared = sum(takewhile(bool, map(eq, each.name, each.now or "")))
                rest = each.now and each.now[shared:]
                place = (at, each.line, start, len(each.name))
                rows.append((*place, shared, rest, each.commit, each.file, each.kind))
        self._reader.keep("answer", [self._digest, rows])
