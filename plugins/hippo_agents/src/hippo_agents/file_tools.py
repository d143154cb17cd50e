"""Tool calls of OpenCode and OpenClaw, whose file and shell tools have the same names."""

import os
import re
from datetime import datetime
from typing import Any

from hippo_agent_kit.call_text import absolute_paths, describe_call
from hippo_core.sources import Entry

_PATHS = ("filePath", "path", "file_path")
_EDITING_TOOLS = frozenset({"edit", "multiedit", "write"})
_PATCH_TOOLS = frozenset({"apply_patch", "patch"})
_PATCHED = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", re.MULTILINE)


def call_entry(
    key: str, name: str, call_id: str, given: Any, ts: datetime | None, cwd: str | None
) -> Entry:
    arguments = given if isinstance(given, dict) else {"input": given}
    subject = next((n for n in ("command", *_PATHS) if isinstance(arguments.get(n), str)), None)
    rest = {n: value for n, value in arguments.items() if n != subject}
    paths = [arguments[subject]] if subject in _PATHS else []
    if name in _PATCH_TOOLS:
        patches = (value for value in arguments.values() if isinstance(value, str))
        paths = [path.strip() for patch in patches for path in _PATCHED.findall(patch)]
    files = absolute_paths(map(os.path.expanduser, paths), cwd)
    return Entry(
        key,
        "tool_use",
        "agent",
        describe_call(arguments[subject] if subject else "", rest),
        ts,
        tool_name=name,
        call_id=call_id,
        reads=files if name == "read" else (),
        edits=files if name in _EDITING_TOOLS or name in _PATCH_TOOLS else (),
    )
