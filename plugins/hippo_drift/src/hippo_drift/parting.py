"""Keeps what went stale after the working copy parted from another branch."""

import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from hippo_core.code import Drift
from hippo_core.errors import HippoError
from hippo_core.notes import Note, decode_note
from hippo_drift.judging import Judge
from hippo_drift.last_answer import Document
from hippo_drift.repository.clone import Clone
from hippo_drift.repository.past import Past
from hippo_drift.repository.present import Present
from hippo_drift.repository.reading import Reader


def new_since(
    base: str,
    clone: Clone,
    reader: Reader,
    judge: Judge,
    documents: Sequence[Document],
    found: Sequence[list[Drift]],
) -> list[list[Drift]]:
    """Leaves out what the same check finds in the documents and the code of `base`."""
    then = Present.at(reader, base)
    earlier = Judge(reader, then, Past(reader, "base", base), clone)
    gone = [path for path in then.files if path.endswith(".md") and not judge.paths.exists(path)]
    origins = {judge.paths.moved(path): path for path in gone}
    kept = []
    for (path, note), drift in zip(documents, found, strict=True):
        real = os.path.relpath(os.path.realpath(clone.root / path), clone.root)
        origin = real if real in then.files else origins.get(path, path)
        if drift and origin in then.files:
            with suppress(HippoError):
                old = decode_note(note.path, reader.data(then.files[origin]))
                drift = _without(earlier.drift_in(old, origin), old, drift, note)
        kept.append(drift)
    return kept


def _without(known: list[Drift], old: Note, drift: list[Drift], note: Note) -> list[Drift]:
    """Where a name now stands more often, the lines that were there are the known ones."""
    left = Counter(each.name for each in known)
    old_lines, lines = set(old.text.splitlines()), note.text.split("\n")
    new = set()
    for each in sorted(drift, key=lambda each: lines[each.line - 1].rstrip("\r") not in old_lines):
        left[each.name] -= 1
        if left[each.name] < 0:
            new.add(each)
    return [each for each in drift if each in new]
