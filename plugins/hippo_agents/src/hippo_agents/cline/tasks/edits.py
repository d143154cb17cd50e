"""Restates a task's edits in the forms from which hippo tells whether they landed."""

import re
from collections.abc import Iterator
from typing import Any

from hippo_agent_kit.json_values import parse_json, text_at

_BLOCK = re.compile(
    r"(?:<{3,9}|-{3,9}) SEARCH>?[ \t]*\n(?::(?:start|end)_line:.*\n)*(?:-{7}\n)?"
    r"((?:.*\n)*?)={3,}[ \t]*\n((?:.*\n)*?)(?:>{3,}|\+{3,}) REPLACE"
)
_FILE = re.compile(r"<file>\s*<path>([^<]*)</path>")
_BESIDE_THE_TEXT = ("line_count", "task_progress")


def restated(tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
    """The arguments of an editing tool. Any other after a text would read as its last line."""
    if patch := _as_patch(text_at(arguments, "args")):
        return {"patch": patch}
    if edits := list(_edits_in(tool, arguments)):
        place = {name: arguments[name] for name in ("path", "absolutePath") if name in arguments}
        return place | {"edits": [{"old_string": old, "new_string": new} for old, new in edits]}
    return {name: value for name, value in arguments.items() if name not in _BESIDE_THE_TEXT}


def _edits_in(tool: str, arguments: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Each text that is replaced, with the one that takes its place."""
    yield from _blocks_in(text_at(arguments, "diff"))
    operations = parse_json(text_at(arguments, "operations")) or arguments.get("operations")
    for each in operations if isinstance(operations, list) else [arguments]:
        if tool == "insert_content" and (inserted := text_at(each, "content")):
            yield "", inserted
        elif (search := text_at(each, "search")) and each.get("use_regex") not in (True, "true"):
            yield search, text_at(each, "replace")


def _blocks_in(diff: str) -> Iterator[tuple[str, str]]:
    # Matching piece by piece keeps blocks that are left open from taking long.
    for piece in re.split(r"(?<=[>+]{3} REPLACE)", diff.replace("\r\n", "\n")):
        if piece.endswith(" REPLACE") and (block := _BLOCK.search(piece)):
            yield block[1].removesuffix("\n"), block[2].removesuffix("\n")


def _as_patch(files: str) -> str:
    """Of the tags with which Roo Code changes several files in one call."""
    _, *pieces = _FILE.split(files)
    lines = []
    for path, diff in zip(pieces[::2], pieces[1::2], strict=True):
        lines.append(f"*** Update File: {path.strip()}")
        for old, new in _blocks_in(diff):
            lines += ["@@", *(f"-{line}" for line in old.splitlines())]
            lines += (f"+{line}" for line in new.splitlines())
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch"]) if "@@" in lines else ""
