"""The files that a running agent's call reads or changes. Hooks import this: keep it light."""

from __future__ import annotations

import os
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping
    from typing import Any

_FILE_TOOLS = frozenset(
    {
        *("read", "read_file", "view"),
        *("write", "write_file", "write_to_file", "create", "create_file"),
        *("edit", "editor", "multiedit", "notebookedit", "edit_notebook_file"),
        *("replace", "replace_in_file", "replace_string_in_file", "insert_edit_into_file"),
        *("strreplace", "str_replace_editor"),
    }
)
_FILE_LISTS = {
    "read_files": "files",
    "read_many_files": "include",
    "multi_replace_string_in_file": "replacements",
}
_PATH_ARGUMENTS = ("file_path", "filePath", "notebook_path", "absolute_path", "path")
_FOLDER_ARGUMENTS = ("workdir", "dir_path", "directory", "working_directory")
_PROGRAMS = frozenset({"bat", "cat", "head", "less", "more", "nl", "sed", "tail", "tee"})
_PATCH = "*** Begin Patch"
_SCRIPT_CHARACTERS = 50_000
_MOST_FILES = 50


def patched_files(patch: str) -> list[str]:
    """The paths in a patch of the form `*** Update File: PATH`."""
    heading = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)"
    return [path.strip() for path in re.findall(heading, patch)]


def files_touched(payload: Mapping[str, Any]) -> list[str]:
    """Absolute paths, from the `tool_name`, `tool_input` and `cwd` of a hook after a call.

    Of a shell command, only plain reads such as `cat` and `sed` count, and what it writes to.
    """
    tool, arguments = str(payload.get("tool_name")).lower(), payload.get("tool_input")
    if isinstance(arguments, str):  # a free-form tool, such as Copilot CLI's for patches
        arguments = {"input": arguments}
    if not isinstance(arguments, dict) or tool.startswith("mcp_"):
        return []
    folder = _text(payload, ["cwd"])
    folder = os.path.join(folder, os.path.expanduser(_text(arguments, _FOLDER_ARGUMENTS)))
    script = _text(arguments, ["command", "cmd", "input"])
    paths: Iterable[str]
    if tool in _FILE_TOOLS:
        paths = filter(os.path.isfile, _from(folder, [_text(arguments, _PATH_ARGUMENTS)]))
    elif tool in _FILE_LISTS and isinstance(listed := arguments.get(_FILE_LISTS[tool]), list):
        named = (_text(f, _PATH_ARGUMENTS) if isinstance(f, dict) else str(f) for f in listed)
        paths = filter(os.path.isfile, _from(folder, named))
    elif tool == "run_commands" and isinstance(listed := arguments.get("commands"), list):
        scripts = (str(each)[:_SCRIPT_CHARACTERS] for each in listed)
        paths = (path for each in scripts for path in _in_script(tool, each, folder))
    elif script.lstrip().startswith(_PATCH):
        paths = _from(folder, patched_files(script))
    else:
        paths = _in_script(tool, script[:_SCRIPT_CHARACTERS], folder)
    return list(dict.fromkeys(paths))[:_MOST_FILES]


def _in_script(tool: str, script: str, folder: str) -> Iterator[str]:
    if ">" not in script and _PATCH not in script and not any(p in script for p in _PROGRAMS):
        return
    from hippo_core.shell import commands_in, is_shell

    for command in commands_in(script, folder) if is_shell(tool) else ():
        program, *operands = command.words
        if program == "apply_patch":
            patch = command.document or "\n".join(operands)
            yield from filter(None, map(command.path, patched_files(patch)))
        words = [*(operands if program in _PROGRAMS else ()), command.output or ""]
        yield from filter(os.path.isfile, filter(None, map(command.path, words)))


def _from(folder: str, paths: Iterable[str]) -> Iterator[str]:
    for path in paths:
        whole = os.path.join(folder, os.path.expanduser(path) if path[:2] == "~/" else path)
        if path and os.path.isabs(whole) and "\0" not in whole:
            yield os.path.normpath(whole)


def _text(values: Mapping[str, Any], names: Iterable[str]) -> str:
    texts = (value for name in names if isinstance(value := values.get(name), str))
    return next((text for text in texts if "\0" not in text), "")
