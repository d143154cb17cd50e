"""Repeats the last answer for a document while it and the code stay as they were."""

import os
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from itertools import takewhile
from operator import eq
from typing import Any

from hippo_core.code import Drift
from hippo_core.notes import Note
from hippo_drift.repository.clone import Clone
from hippo_drift.repository.present import Present
from hippo_drift.repository.reading import Reader

Document = tuple[str, Note]
"""With its path in the repository."""

_MOST_HURRIED = 200


class LastAnswers:
    """A name is kept as its place in the document, and what it became as the part that differs."""

    def __init__(self, reader: Reader, clone: Clone, present: Present, asked: str) -> None:
        self._reader, self._root = reader, clone.root
        # A hook's few notes would push out the answers of `hippo drift`.
        self._key = "hurried answers" if reader.hurried else "answers"
        state = (asked, clone.root, clone.settings, clone.packs, reader.recall("packs"))
        digest = sha256(ascii(state).encode())
        for path in (path for path in present.files if path.endswith(".gitignore")):
            with suppress(OSError):
                digest.update(b"%d" % (clone.root / path).lstat().st_mtime_ns)
        self._state = digest.hexdigest()
        was, kept = reader.recall(self._key) or ("", {})
        self._kept: dict[str, list[Any]] = kept if was == self._state else {}

    def recalled(self, document: Document) -> list[Drift] | None:
        if (rows := self._kept.get(_digest(document))) is None:
            return None
        note, drift = document[1], []
        for line, start, length, shared, rest, commit, file, kind in rows:
            name = note.text[start : start + length]
            now = None if rest is None else name[:shared] + rest
            drift.append(Drift(note.path, line, name, commit, now, "", file, kind))
        # An ignored file may have come, which no listing shows.
        links = (each.file for each in drift if each.kind == "link")
        return None if any(os.path.lexists(self._root / link) for link in links) else drift

    def keep(self, documents: Sequence[Document], found: Sequence[Sequence[Drift]]) -> None:
        kept = dict(list(self._kept.items())[-_MOST_HURRIED:]) if self._reader.hurried else {}
        for document, drift in zip(documents, found, strict=True):
            rows = [_row(document[1], each) for each in drift]
            if all(rows):
                kept[_digest(document)] = rows
        self._reader.keep(self._key, [self._state, kept])


def _digest(document: Document) -> str:
    path, note = document
    return sha256(f"{path}\0{note.text}".encode(errors="replace")).hexdigest()[:32]


def _row(note: Note, drift: Drift) -> tuple[object, ...] | None:
    start = note.text.find(drift.name)
    if start < 0 or "?" in drift.name:  # A link's query may hold a key.
        return None
    shared = sum(takewhile(bool, map(eq, drift.name, drift.now or "")))
    rest = drift.now and drift.now[shared:]
    return drift.line, start, len(drift.name), shared, rest, drift.commit, drift.file, drift.kind
