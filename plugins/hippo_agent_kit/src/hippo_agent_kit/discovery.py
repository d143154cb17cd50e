"""Finds an agent's folder, and the transcripts in it."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from attrs import evolve

from hippo_core.folder_entries import entries_in
from hippo_core.jsonl import transcript_at
from hippo_core.sources import Transcript

Listing = Sequence[os.DirEntry[str]]


def find_transcripts(
    folder: Path | str,
    wanted: Callable[[os.DirEntry[str]], object],
    narrow: Callable[[Listing], Listing] = list,
    never_entered: Collection[str] = (".git", "node_modules"),
) -> Iterator[Transcript]:
    """The `wanted` files at any depth, in the order of their names.

    `narrow` picks those entries of each folder that are worth a look.
    """
    # Agents delete and archive sessions at any moment.
    with suppress(FileNotFoundError, PermissionError):
        for entry in narrow(entries_in(os.fspath(folder))):
            if entry.is_dir():
                if entry.name not in never_entered and not _is_loop(entry):
                    yield from find_transcripts(entry.path, wanted, narrow, never_entered)
            elif wanted(entry) and entry.is_file():
                with suppress(FileNotFoundError):
                    yield transcript_at(_path(folder, entry.name))


def also_stamped_by(transcript: Transcript, *others: Path) -> Transcript:
    """The transcript, to be read again when one of the other files changes too."""
    stamps = [transcript.stamp]
    for other in others:
        with suppress(OSError):
            stamps.append(transcript_at(other).stamp)
    return evolve(transcript, stamp=" ".join(stamps))


@lru_cache(maxsize=20_000)
def _path(folder: Path | str, name: str = "") -> Path:
    """Making a path costs more than asking for the file's time, which a server does often."""
    return _path(folder) / name if name else Path(folder)


def _is_loop(folder: os.DirEntry[str]) -> bool:
    return folder.is_symlink() and any(above.samefile(folder) for above in Path(folder).parents)
