"""Finds an agent's folder, and the transcripts in it."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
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
    place = None
    # Agents delete and archive sessions at any moment.
    with suppress(FileNotFoundError, PermissionError):
        for entry in narrow(entries_in(os.fspath(folder))):
            if entry.is_dir():
                if entry.name not in never_entered and not _is_loop(entry):
                    yield from find_transcripts(entry.path, wanted, narrow, never_entered)
            elif wanted(entry) and entry.is_file():
                # Joining a name to a path is much quicker than parsing the whole.
                place = place or Path(folder)
                with suppress(FileNotFoundError):
                    yield transcript_at(place / entry.name)


def also_stamped_by(transcript: Transcript, *others: Path) -> Transcript:
    """The transcript, to be read again when one of the other files changes too."""
    stamps = [transcript.stamp]
    for other in others:
        with suppress(OSError):
            stamps.append(transcript_at(other).stamp)
    return evolve(transcript, stamp=" ".join(stamps))


def _is_loop(folder: os.DirEntry[str]) -> bool:
    return folder.is_symlink() and any(above.samefile(folder) for above in Path(folder).parents)
