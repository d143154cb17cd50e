"""Where a catalog's notes and generated files are: a `mem` root, or a workspace."""

import os
import stat
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path

from hippo_catalog.plugin import WORKSPACE_FOLDER
from hippo_core.errors import HippoError
from hippo_core.workspace import Workspace

_MAX_FILE_BYTES = 64 << 20
_INDEX_NAMES = frozenset({"MEMORY.md", "memory_summary.md", "raw_memories.md", "instructions.md"})


class Root(ABC):
    """Every path is relative to `folder`, with forward slashes."""

    folder: Path
    warn: Callable[[str], None]
    program: str
    notes_dir: str
    generated: str
    """What the paths of generated files start with."""
    config_file: str
    state_file: str
    archive: str
    strays: frozenset[str]
    """Where other tools leave indexes of their own among the notes."""

    @abstractmethod
    def walk(self, folder: str) -> list[str]: ...

    @abstractmethod
    def read(self, path: str) -> bytes | None: ...

    @abstractmethod
    def place(self, path: str) -> Path:
        """The file to write or move. Raises `HippoError` if it is out of bounds."""

    def is_note(self, path: str) -> bool:
        return path.lower().endswith(".md") and path not in self.strays

    def note_paths(self) -> list[str]:
        return list(filter(self.is_note, self.walk(self.notes_dir)))

    def stray_paths(self) -> list[str]:
        return [path for path in self.walk(self.notes_dir) if path in self.strays]

    def path_of(self, name: str) -> str:
        return name if self.notes_dir == "." else f"{self.notes_dir}/{name}"

    def name_of(self, path: str) -> str:
        return path.removeprefix(f"{self.notes_dir}/")


class MemoryRoot(Root):
    """One person's folder. It and its `notes/` may be links; no other link may lead out."""

    program, notes_dir, generated, archive = "mem", "notes", "", "archive/superseded"
    config_file, state_file = ".memorypack/packs.json", ".memorypack/state.json"
    strays = frozenset(f"notes/{name}" for name in (*_INDEX_NAMES, "README.md"))

    def __init__(self, folder: Path, warn: Callable[[str], None]) -> None:
        self.folder, self.warn = folder.expanduser().absolute(), warn
        if self.folder.exists() and not self.folder.is_dir():
            raise HippoError(f"{self.folder} is not a folder; correct --root or MEM_HOME")
        self._bounds = [os.path.realpath(self.folder / part) for part in (".", "notes")]
        self._plain_files: set[str] = set()

    def walk(self, folder: str) -> list[str]:
        if not (place := self.place(folder)).is_dir():
            return []
        found = []
        with os.scandir(place) as entries:
            for entry in entries:
                path = f"{folder}/{entry.name}"
                if entry.name.startswith("."):
                    continue
                if not entry.is_dir(follow_symlinks=False):
                    found.append(path)
                elif os.access(entry, os.R_OK | os.X_OK):
                    found += self.walk(path)
                else:
                    self.warn(f"cannot read {path}/; correct its permissions")
                if entry.is_file(follow_symlinks=False):
                    self._plain_files.add(path)
        return sorted(found)

    def read(self, path: str) -> bytes | None:
        # Resolving links costs more than reading a note, and the walk has already seen most files.
        file = f"{self.folder}/{path}" if path in self._plain_files else self.place(path)
        try:
            status = os.stat(file)
            if not stat.S_ISREG(status.st_mode):
                return None
            if status.st_size > _MAX_FILE_BYTES:
                raise HippoError(f"{path} is over {_MAX_FILE_BYTES >> 20} MiB; split or remove it")
            with open(file, "rb", buffering=0) as source:
                return source.readall()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise HippoError(f"cannot read {path}: {error.strerror}") from None

    def place(self, path: str) -> Path:
        real = Path(os.path.realpath(self.folder / path))
        if not any(map(real.is_relative_to, self._bounds)):
            raise HippoError(f"{path} leads outside {self.folder}; keep the file itself there")
        return self.folder / path


class WorkspaceRoot(Root):
    program, generated, archive = "hippo catalog", WORKSPACE_FOLDER, ".hippo/archive/superseded"
    config_file, state_file = ".hippo/catalog.json", f"{WORKSPACE_FOLDER}state.json"

    def __init__(self, workspace: Workspace, warn: Callable[[str], None]) -> None:
        self._workspace, self.folder, self.warn = workspace, workspace.root, warn
        settings = workspace.settings
        self.notes_dir = settings.notes_dir
        named = {settings.entry_note, *settings.required_notes}
        self.strays = frozenset(map(self.path_of, _INDEX_NAMES)) - named

    def is_note(self, path: str) -> bool:
        return self._workspace.is_note(path) and super().is_note(path)

    def walk(self, folder: str) -> list[str]:
        return list(self._workspace.store.walk(folder))

    def read(self, path: str) -> bytes | None:
        return self._workspace.store.read(path)

    def place(self, path: str) -> Path:
        self._workspace.store.exists(path)  # The store refuses a path that leaves it.
        return self.folder / path
