"""Knows which paths there are, which there were, and where those went."""

import re
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from posixpath import basename

from hippo_drift.renaming import EMPTY, new_path
from hippo_drift.repository.past import Edit, Past
from hippo_drift.repository.present import Present
from hippo_drift.repository.reading import Reader
from hippo_drift.repository.recording import deleted
from hippo_git.code_files import extension, is_code
from hippo_git.landing.repository import ignored

_MOST_MOVES, _MOST_FILES = 20, 40
_LOADED = re.compile(r"(?:^|/)(?:skills|prompts|agents|commands|rules|templates|assets)/")


class Paths:
    """They start at the root, and a folder's has no slash at its end."""

    def __init__(self, reader: Reader, present: Present, past: Past, root: Path) -> None:
        self._reader, self._present, self._past, self.root = reader, present, past, root

    @cached_property
    def _by_name(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = defaultdict(set)
        for path in self._present.files:
            while path:
                folder, _, name = path.rpartition("/")
                if path in found[name]:
                    break
                found[name].add(path)
                path = folder
        return dict(found)

    @cached_property
    def words(self) -> set[str]:
        """The names of files and folders, which name modules, programs, prompts and skills."""
        files = (path for path in self._present.files if is_code(path) or _LOADED.search(path))
        names = {name for path in files for name in path.split("/")}
        return names | {name.partition(".")[0] for name in names}

    @cached_property
    def _folded(self) -> set[str]:
        return {path.casefold() for paths in self._by_name.values() for path in paths}

    def exists(self, path: str, *, in_any_case: bool = False) -> bool:
        if not path or path in self._by_name.get(path.rpartition("/")[2], ()):
            return True
        is_below = any(
            path[: slash.start()] in self._present.opaque for slash in re.finditer("/", path)
        )
        return is_below or (in_any_case and path.casefold() in self._folded)

    def ending_in(self, ending: str) -> list[str]:
        namesakes = self._by_name.get(ending.rpartition("/")[2], ())
        return [path for path in namesakes if f"/{path}".endswith(f"/{ending}")]

    def deletions(self, ending: str) -> dict[str, list[Edit]]:
        """Each former path that ends so, with the deletions at or below it, newest first."""
        found: dict[str, list[Edit]] = {}
        for edit in self._past.losing([deleted(ending.rpartition("/")[2])]):
            at = f"/{edit.path}/".rfind(f"/{ending}/")
            if at >= 0 and not edit.after:
                found.setdefault(edit.path[: at + len(ending)], []).append(edit)
        return found

    def is_program(self, name: str) -> bool:
        """Whether the project, a script or a command's folder is called so."""
        endings = (f"{folder}/{name}" for folder in ("bin", "cmd", "exe", "scripts", "src"))
        scripts = (f"{name}.{kind}" for kind in ("sh", "py", "rb"))
        is_script = "." in name and name in self._by_name
        is_named = name == self.root.name or self.exists(name) or is_script
        return is_named or any(map(self.ending_in, (*endings, *scripts)))

    def was_a_binary_program(self, deletion: Edit) -> bool:
        """It was committed by mistake, and the reader builds it."""
        if extension(deletion.path) not in ("", "exe"):
            return False
        data = self._reader.data(deletion.before)  # Nothing, if it is huge.
        return b"\0" in data or not (data or deletion.before in EMPTY)

    def is_ignored(self, path: str) -> bool:
        return bool(ignored(self._reader.git, self.root, [path, f"{path}/"]))

    def is_built(self, path: str) -> bool:
        """Whether the code still spells its last part."""
        name = path.rpartition("/")[2]
        return self._present.has(name, name.lstrip("."))

    def is_spelt(self, path: str) -> bool:
        """Whether the code spells all its parts, as for a file that it looks for elsewhere."""
        return all(self.is_built(part) for part in path.split("/") if part.strip(".~"))

    def is_read_by_users(self, name: str) -> bool:
        """Whether it is the program's own file of settings, of which the project had one too."""
        stem = name.lstrip(".").rpartition(".")[0]
        program = re.sub(r"rc$|[-._].*", "", stem)
        return self._present.has(f"program {program}") and self._present.has(name, f'"{stem}')

    def moved(self, path: str) -> str | None:
        """Where it is today."""
        for _ in range(_MOST_MOVES):
            edits = self.deletions(path).get(path)
            if not edits or not (path := self._moved_once(path, edits) or ""):
                return None
            if self.exists(path):
                return path
        return None

    def _moved_once(self, path: str, edits: list[Edit]) -> str | None:
        commit = edits[0].commit
        last = [edit for edit in edits if edit.commit == commit][:_MOST_FILES]

        def prove() -> str | None:
            others = self._past.edits_of(commit)
            moves = {
                edit.path: new for edit in last if (new := new_path(self._reader, others, edit))
            }
            if path in moves:
                return moves[path]
            # A folder moved if most of its files did, all together and under their own names.
            tails = ((new, old[len(path) :]) for old, new in moves.items())
            folders = [new.removesuffix(tail) for new, tail in tails if new.endswith(tail)]
            is_whole = len(set(folders)) == 1 and all(
                new.startswith(f"{folders[0]}/") for new in moves.values()
            )
            if not is_whole or 2 * len(folders) < len(last):
                return None
            # One that was poured into a larger folder did not become that.
            come = sum(not e.before and e.path.startswith(f"{folders[0]}/") for e in others)
            left = sum(edit.commit == commit for edit in edits)
            is_same = basename(path) == basename(folders[0])
            return folders[0] if is_same or come <= 2 * left else None

        new: str | None = self._past.proved(commit, f"went {path}", prove)
        return new
