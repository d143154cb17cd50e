"""The files from which agents take orders, or which they load into every session."""

import os
import posixpath
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from hippo_core.document_list import is_markdown
from hippo_core.errors import HippoError
from hippo_core.files import read_within
from hippo_core.lazy import regex
from hippo_core.notes.note import MAX_NOTE_BYTES, decode_note, lines
from hippo_core.notes.tree import files_below, in_linked_folders
from hippo_core.real_paths import real_path
from hippo_core.workspace import Workspace

_NAME = regex(
    r"(?:claude|agents?|gemini|qwen|crush|warp|skill|memory|soul|copilot-instructions)(?:\..+)?\.md"
    r"|.+\.(?:(?:instructions|prompt|agent|chatmode)\.md|mdc)|\.(?:cursor|windsurf|cline)rules"
)
AGENTS_FOLDER = regex(
    r"\.(?:claude|cursor|codex|gemini|opencode|agents?|windsurf|roo|kiro|kilocode|continue|augment"
    r"|amazonq|trae|qwen|factory)"
)
"""The name of a folder in which a project keeps things for an agent."""
_FOLDER = regex(
    rf"(?:^|/)(?:{AGENTS_FOLDER.pattern}/(?:rules[\w-]*|agents?|commands?|skills?|prompts"
    r"|workflows|steering|output-styles)"
    r"|\.github/(?:instructions|prompts|agents|chatmodes|skills)|\.clinerules|\.junie)/"
)
_IMPORT = regex(r"(?<!\S)@((?:\\ |[^\s`])+)")
_CODE = regex(r"(`+).*?\1")


def is_instructions(path: str) -> bool:
    """Whether agents take orders from a file at this path."""
    path = path.casefold()
    return bool(
        _NAME.fullmatch(path.rpartition("/")[2]) or (_FOLDER.search(path) and is_markdown(path))
    )


def instruction_files(workspace: Workspace) -> set[str]:
    """The real path of each, whatever that is called. It looks through the whole workspace."""
    root, files = workspace.root, list(files_below(workspace.root))
    linked = in_linked_folders(root, files, lambda link: "/." in f"/{link}")
    named = (real_path(root, path) for path in (*files, *linked) if is_instructions(path))
    return {*filter(None, named), *_linked_from_above(root)}


def _linked_from_above(root: Path) -> Iterator[str]:
    """The workspace may be one folder of a repository."""
    for folder in root.parents:
        for name in ("CLAUDE.md", "AGENTS.md", "GEMINI.md"):
            real = Path(os.path.realpath(folder / name))
            if real.is_relative_to(root):
                yield real.relative_to(root).as_posix()


def with_imports(root: Path, paths: Iterable[str]) -> set[str]:
    """These real paths, and those of the files that they load with `@path`."""
    found = list(dict.fromkeys(paths))
    for path in found:
        found += set(_imported(root, path)).difference(found)
    return set(found)


def _imported(root: Path, path: str) -> Iterator[str]:
    text = ""
    with suppress(HippoError, OSError):
        if (root / path).is_file():
            text = decode_note(path, read_within(root / path, MAX_NOTE_BYTES >> 20)).text
    for line in (line for line, is_code in lines(text) if "@" in line and not is_code):
        for written in _IMPORT.findall(_CODE.sub("", line)):
            name = written.replace("\\ ", " ").partition("#")[0].rstrip(".,;:!?)*_")
            is_relative = is_markdown(name) and name[0] not in "/~"
            if is_relative and (real := real_path(root, f"{posixpath.dirname(path)}/{name}")):
                yield real
