"""Words a set of documents as a short list for the setting `documents`."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from hippo_core.app import Hippo
from hippo_core.document_list import DocumentList, is_markdown
from hippo_core.errors import HippoError
from hippo_core.notes.finding import collection_of, find_documents
from hippo_core.notes.instructions import instruction_files, is_instructions
from hippo_core.notes.note import read_note
from hippo_core.notes.tree import files_below
from hippo_core.real_paths import real_path
from hippo_core.workspace import Workspace

_FEWEST_FOR_A_GLOB = 3


def entries_for(app: Hippo, workspace: Workspace) -> list[str]:
    """They cover the documents that are found now and nothing else, and new docs beside them."""
    root = workspace.root
    instructions = {path for path in instruction_files(workspace) if not _is_kept(workspace, path)}
    found = filter(workspace.is_markdown, find_documents(app, root))
    wanted = {path for path in found if path in instructions or not workspace.is_note(path)}
    present = (path for path in files_below(root) if is_markdown(path))
    others = {path for path in present if path not in wanted and real_path(root, path) == path}
    # A folder that holds the notes folder does not make documents of the notes.
    notes = {path for path in wanted if workspace.is_note(path)}
    entries, collections = set(notes), defaultdict(set)
    for path in wanted - notes:
        collections[collection_of(path) or path].add(path)
    unwanted = {path for path in others if not workspace.is_note(path)}
    for place, paths in collections.items():
        entries.update(_covering(place, paths, unwanted))
    return sorted(_with_globs(root, entries, others), key=lambda entry: entry.removeprefix("!"))


def unlisted_instructions(app: Hippo, workspace: Workspace) -> list[str]:
    """The instruction files that `documents` neither covers nor leaves out. `[]` leaves out all."""
    entries = workspace.settings.documents
    if not entries and "documents" in workspace.settings.values:
        return []
    spoken_of = DocumentList(workspace.root, [entry.removeprefix("!") for entry in entries])
    found = filter(is_instructions, find_documents(app, workspace.root))
    return [
        path
        for path in filter(workspace.is_markdown, found)
        if not (workspace.is_note(path) or spoken_of.covering(path))
    ]


def _is_kept(workspace: Workspace, path: str) -> bool:
    """By a plugin, which must go on adding to it: the facts about a tool called Gemini, say."""
    from hippo_core.gate.outline import GENERATED

    with suppress(HippoError):
        return bool((note := read_note(workspace, path)) and GENERATED.search(note.text))
    return False


def _covering(place: str, wanted: Collection[str], unwanted: Collection[str]) -> list[str]:
    """The folder less what is unwanted, unless naming its parts is shorter."""
    if place in wanted:
        return [place]
    unwanted = [path for path in unwanted if path.startswith(f"{place}/")]
    parts = defaultdict(set)
    for path in wanted:
        parts[f"{place}/{path[len(place) + 1 :].partition('/')[0]}"].add(path)
    apart = [entry for part, paths in parts.items() for entry in _covering(part, paths, unwanted)]
    # No folder covers the hidden names in it, and Claude Code saves plans and the like in its own.
    if any("/." in path[len(place) :] for path in wanted) or place.rpartition("/")[2] == ".claude":
        return apart
    kept = {folder for path in wanted for folder in _way_to(path)}
    left_out = {next(step for step in _way_to(path) if step not in kept) for path in unwanted}
    whole = [place, *(f"!{path}" for path in left_out if "/." not in path[len(place) :])]
    return whole if len(whole) <= len(apart) + 1 else apart


def _way_to(path: str) -> Iterator[str]:
    names = path.split("/")
    return ("/".join(names[:at]) for at in range(1, len(names) + 1))


def _with_globs(root: Path, entries: set[str], others: Collection[str]) -> set[str]:
    """Such as `packages/*/README.md` for many."""
    alike = defaultdict(set)
    for entry in entries:
        folder, name = posixpath.split(entry)
        above, own = posixpath.split(folder)
        if above and entry[0] != "!" and own[0] != "." and is_markdown(name):
            alike[f"{above}/*/{name}"].add(entry)
        elif collection_of(entry) == folder and entry[0] != "!" and name.endswith(".md"):
            alike[f"{folder}/*.md"].add(entry)
    for glob, paths in alike.items():
        if len(paths) >= _FEWEST_FOR_A_GLOB:
            too_many = set(filter(DocumentList(root, [glob]).covering, others))
            if len(too_many) + 1 < len(paths):
                entries = entries - paths | {glob, *(f"!{path}" for path in too_many)}
    return entries
