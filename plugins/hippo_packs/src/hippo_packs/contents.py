"""Reads a pack's files, from a folder or a repository, within the format's limits."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Literal, NamedTuple

from attrs import define, field

from hippo_core.errors import HippoError
from hippo_core.text import with_lf

ORIGIN_FILE = "origin.json"
_MAX_FILE_BYTES = 64 * 1024
_MAX_BYTES_OUTSIDE_TESTS = 128 * 1024
_MAX_BYTES = 512 * 1024
_MAX_FILES = 100
_MAX_DEPTH = 6
_MAX_PATH_BYTES = 200
# Room for the most files, each at the greatest depth, and for what is skipped.
_MAX_ENTRIES = 1000
_NAME = re.compile(r"[A-Za-z0-9 ._-]+")

Files = Mapping[str, str]
"""Text by path, without BOMs and carriage returns, so that how it was saved makes no difference."""


class Finding(NamedTuple):
    level: Literal["skipped", "ignored", "error", "warning"]
    file: str
    problem: str = ""

    def __str__(self) -> str:
        file = self.file if self.file.isprintable() else ascii(self.file)
        return f"{self.level} {file}: {self.problem}".removesuffix(": ")


def error(file: str, problem: str) -> Finding:
    return Finding("error", file, problem)


class Node(NamedTuple):
    """An entry of a folder. One with neither function is a link or a special file."""

    name: str
    read: Callable[[int], bytes] | None = None
    """Takes the most bytes to read."""
    children: Callable[[], Iterable["Node"]] | None = None


@define
class Contents:
    files: dict[str, str] = field(factory=dict)
    findings: list[Finding] = field(factory=list)
    unread: set[str] = field(factory=set)
    """The paths that are there but could not be taken."""
    complete: bool = True
    """False if there were too many files to read on."""


def read_folder(folder: Path) -> Contents:
    if not folder.is_dir():
        raise HippoError(f"{folder} is not a folder; name the one that holds pack.toml")
    return read_tree(_listing(folder))


def read_tree(top: Iterable[Node]) -> Contents:
    contents = Contents()
    for number, (path, node) in enumerate(_walk(top, "")):
        if number >= _MAX_ENTRIES or len(contents.files) + len(contents.unread) > _MAX_FILES:
            contents.complete = False
            contents.findings.append(error(".", f"the pack has more than {_MAX_FILES} files"))
            break
        if _is_skipped(path, node):
            contents.findings.append(Finding("skipped", path))
            continue
        try:
            _check_path(path, node)
            if node.read:
                contents.files[path] = _text(node.read(_MAX_FILE_BYTES + 1))
        except ValueError as problem:
            contents.unread.add(path)
            contents.findings.append(error(path, str(problem)))
    contents.files = dict(sorted(contents.files.items()))
    contents.findings.sort(key=lambda finding: finding.file)
    return contents


def size_errors(files: Files) -> Iterator[Finding]:
    """The limits on the pack as a whole."""
    outside = {path: text for path, text in files.items() if not path.startswith("tests/")}
    if len(files) > _MAX_FILES:
        yield error(".", f"the pack has more than {_MAX_FILES} files")
    if size(outside) > _MAX_BYTES_OUTSIDE_TESTS:
        yield error(".", f"the files outside tests/ are over {_MAX_BYTES_OUTSIDE_TESTS >> 10} KiB")
    if size(files) > _MAX_BYTES:
        yield error(".", f"the pack is over {_MAX_BYTES >> 10} KiB")


def size(files: Files) -> int:
    return sum(len(text.encode()) for text in files.values())


def hashes(files: Files) -> dict[str, str]:
    return {path: sha256(text.encode()).hexdigest() for path, text in files.items()}


def content_hash(files: Files) -> str:
    return sha256(json.dumps(hashes(files), sort_keys=True).encode()).hexdigest()


def _walk(nodes: Iterable[Node], prefix: str) -> Iterator[tuple[str, Node]]:
    for node in nodes:
        path = prefix + node.name
        yield path, node
        enterable = _NAME.fullmatch(node.name) and path.count("/") < _MAX_DEPTH
        if node.children and enterable and not node.name.startswith("."):
            yield from _walk(node.children(), f"{path}/")


def _is_skipped(path: str, node: Node) -> bool:
    hidden = node.name.startswith(".") and node.name not in (".", "..") and "/" not in node.name
    return hidden or path == ORIGIN_FILE


def _check_path(path: str, node: Node) -> None:
    if not (node.read or node.children):
        raise ValueError("it is a symbolic link or a special file")
    if node.name in (".", ".."):
        raise ValueError("the path leaves its folder")
    if not _NAME.fullmatch(node.name):
        raise ValueError("a name may hold only ASCII letters, digits, spaces, `.`, `_` and `-`")
    if path.count("/") >= _MAX_DEPTH:
        raise ValueError(f"the path is deeper than {_MAX_DEPTH}")
    if len(path) > _MAX_PATH_BYTES:
        raise ValueError(f"the path is longer than {_MAX_PATH_BYTES} bytes")


def _text(data: bytes) -> str:
    if len(data) > _MAX_FILE_BYTES:
        raise ValueError(f"it is over {_MAX_FILE_BYTES >> 10} KiB")
    try:
        return with_lf(data.decode("utf-8-sig"))
    except UnicodeDecodeError as fault:
        before = with_lf(fault.object[: fault.start].decode())
        raise ValueError(f"{place(before, len(before))}: not UTF-8; save it as UTF-8") from None


def place(text: str, offset: int) -> str:
    line, column = text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)
    return f"line {line}, column {column}"


def _listing(folder: Path | str) -> Iterator[Node]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                yield Node(entry.name, children=partial(_listing, entry.path))
            elif entry.is_file(follow_symlinks=False):
                yield Node(entry.name, read=partial(_start_of, entry.path))
            else:
                yield Node(entry.name)


def _start_of(file: str, limit: int) -> bytes:
    with open(file, "rb") as source:
        return source.read(limit)
