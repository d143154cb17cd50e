"""Chooses the repository, the workspace and the files to check. It writes nothing."""

import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from hippo_core.app import Hippo
from hippo_core.document_list import is_markdown
from hippo_core.errors import HippoError
from hippo_core.files import read_within
from hippo_core.notes import (
    MAX_NOTE_BYTES,
    OTHERS_FOLDER,
    Note,
    decode_note,
    find_documents,
    project_files,
    unlisted_instructions,
)
from hippo_core.real_paths import real_path
from hippo_core.workspace import SETTINGS_FILE, Workspace
from hippo_git.checkout import find_checkout


class NothingToCompareError(HippoError):
    """There is no repository, or no git to read it with."""


class Selection(NamedTuple):
    repository: Path
    """The root of the working copy."""
    workspace: Workspace | None
    """Opened for reading."""
    notes: Sequence[Note]
    """With paths that start at `folder`."""
    lacks_named: bool = False
    """A file that was asked for by name could not be read."""

    @property
    def folder(self) -> Path:
        return self.workspace.root if self.workspace else self.repository

    def in_repository(self, path: str) -> str:
        return (self.folder / path).relative_to(self.repository).as_posix()


def select(app: Hippo, given: Sequence[Path] = (), *, within: Path | None = None) -> Selection:
    """These files and folders, or the notes and documents. An unreadable one is a warning."""
    chosen = within or (app.workspace_root if app.chosen_workspace else None)
    start = chosen if chosen and find_checkout(chosen) else Path.cwd()
    repository = _repository(given[0] if given else start)
    places = [_inside(repository, path) for path in given]
    start = Path(os.path.commonpath(places)) if places else start
    root = _workspace_root(repository, start, chosen)
    workspace = app.open_for_reading(root) if root else None
    folder = root or repository
    named = [place.relative_to(folder).as_posix() for place in places if not place.is_dir()]
    paths = [] if places else _usual(app, folder, workspace)
    for place in filter(Path.is_dir, places):
        files = (file for file in _markdown(app, repository, place) if file.is_relative_to(folder))
        below = (file.relative_to(folder).as_posix() for file in files)
        paths += (path for path in below if not _is_hippos(workspace, path))
    notes = {}
    for path in sorted({*named, *paths}):
        with app.as_warning():
            notes[path] = _read(folder, workspace, path)
    return Selection(repository, workspace, list(notes.values()), not notes.keys() >= set(named))


def _repository(path: Path) -> Path:
    if not os.path.lexists(path):
        raise HippoError(f"{path} does not exist; name a file or a folder")
    # A link's target must not choose the repository.
    checkout = find_checkout(path if path.is_dir() and not path.is_symlink() else path.parent)
    if checkout is None:
        raise NothingToCompareError(
            f"{path} is in no git repository; drift compares documents with one's history"
        )
    if not shutil.which("git"):
        raise NothingToCompareError("git is not on the PATH; install it to check for drift")
    return checkout.root


def _inside(repository: Path, path: Path) -> Path:
    if _repository(path) != repository:
        raise HippoError(f"{path} is in another repository; check one at a time")
    if not path.exists():
        raise HippoError(f"{path} is a link that leads nowhere; mend or remove it")
    if not (real := _real(repository, path)):
        raise HippoError(f"{path} leads out of the repository; name a file inside it")
    return real


def _real(repository: Path, path: Path) -> Path | None:
    """Also behind a link that git checked out as a text file. None outside the repository."""
    real = real_path(repository, os.path.relpath(os.path.realpath(path), repository))
    return repository / real if real else None


def _workspace_root(repository: Path, start: Path, chosen: Path | None) -> Path | None:
    """Only one in this working copy will do: neither the default nor the main checkout's."""
    above = [folder for folder in (start, *start.parents) if folder.is_relative_to(repository)]
    if chosen in above and os.path.isfile(chosen / SETTINGS_FILE):
        return chosen
    return next((folder for folder in above if os.path.isfile(folder / SETTINGS_FILE)), None)


def _usual(app: Hippo, folder: Path, workspace: Workspace | None) -> list[str]:
    if workspace is None:
        return find_documents(app, folder)
    if "documents" in workspace.settings.values:
        unlisted = unlisted_instructions(app, workspace)
        return [*workspace.note_paths(), *workspace.document_paths(), *unlisted]
    found = (path for path in find_documents(app, folder) if not _is_hippos(workspace, path))
    return [*workspace.note_paths(), *found]


def _is_hippos(workspace: Workspace | None, path: str) -> bool:
    """The log, or what a plugin keeps among the notes."""
    if workspace is None:
        return False
    notes_dir = workspace.settings.notes_dir
    name = path if notes_dir == "." else path.removeprefix(f"{notes_dir}/")
    is_among_notes = notes_dir == "." or name != path
    looks_like_note = is_among_notes and name.lower().endswith(".md") and "/." not in f"/{name}"
    return path == workspace.settings.log_path or (looks_like_note and not workspace.is_note(path))


def _markdown(app: Hippo, repository: Path, folder: Path) -> Iterator[Path]:
    """What git ignores is left out, unless that is all there is."""
    for path in filter(is_markdown, project_files(app, folder)):
        is_ours = not any(map(OTHERS_FOLDER.fullmatch, path.split("/")[:-1]))
        if is_ours and (file := _real(repository, folder / path)) and file.exists():
            yield file


def _read(folder: Path, workspace: Workspace | None, path: str) -> Note:
    try:
        if workspace:
            data = workspace.store.read(path)
        else:
            file = folder / path
            data = read_within(file, MAX_NOTE_BYTES >> 20) if file.is_file() else None
    except OSError as error:
        raise HippoError(f"cannot read {path}: {error.strerror}") from None
    if data is None:
        raise HippoError(f"cannot read {path}: it is no ordinary file")
    return decode_note(path, data)
