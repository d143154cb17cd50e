"""Tool calls and their results as entries: text to search, and the files that a call names."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from hippo_core.sources import Entry
from hippo_core.touches import patched_files


class FileTools(NamedTuple):
    """What an agent's tools and their arguments are named. A shell's argument is `command`."""

    path_arguments: Sequence[str]
    reading: Collection[str]
    editing: Collection[str]
    patching: Collection[str] = ()
    """Tools whose argument is a patch that `patched_files` can read."""
    expands_home: bool = False
    """Whether the tools take `~` for the home folder."""

    def text(self, arguments: Any) -> str:
        """The text of any tool's call, as `Entry.text` and `ToolFailure.call` have it."""
        _, subject, others = self._split(arguments)
        return describe_call(subject, others)

    def entry(
        self,
        key: str,
        tool: str | None,
        call_id: str | None,
        arguments: Any,
        ts: datetime | None,
        cwd: str | None,
        branch: str | None = None,
    ) -> Entry:
        """Any tool's call. Relative paths start from `cwd`."""
        name, subject, others = self._split(arguments)
        paths: Iterable[str] = [subject] if name in self.path_arguments else []
        if tool in self.patching:
            patches = (text for text in (subject, *others.values()) if isinstance(text, str))
            paths = [path for patch in patches for path in patched_files(patch)]
        if self.expands_home:
            paths = map(os.path.expanduser, paths)
        files = absolute_paths(paths, cwd)
        reads = files if tool in self.reading else ()
        edits = files if tool in self.editing or tool in self.patching else ()
        text = describe_call(subject, others)
        return Entry(
            key, "tool_use", "agent", text, ts, tool, call_id, False, reads, edits, cwd, branch
        )

    def _split(self, arguments: Any) -> tuple[str | None, str, dict[str, Any]]:
        """The name and value of the command or path, and the other arguments."""
        others = dict(arguments) if isinstance(arguments, dict) else {"input": arguments}
        for name in ("command", *self.path_arguments):
            if isinstance(others.get(name), str):
                return name, others.pop(name), others
        return None, "", others


def result_entry(
    key: str,
    call_id: str | None,
    text: str,
    ts: datetime | None,
    failed: bool,
    cwd: str | None = None,
    branch: str | None = None,
) -> Entry:
    """What a tool that ran gave back."""
    return Entry(key, "tool_result", "tool", text, ts, None, call_id, failed, (), (), cwd, branch)


def refusal_entry(key: str, text: str, ts: datetime | None) -> Entry:
    """The result of a call that was declined. A person's reason goes into a `reply_entry`.

    The tool neither failed nor ran, so this answers no call and the call's files never count.
    """
    return Entry(key, "tool_result", "system", text, ts)


def reply_entry(key: str, tool: str | None, words: str, ts: datetime | None) -> Entry:
    """What a person typed in answer to a call: a reason to decline it, or what it asked for."""
    return Entry(f"{key}:reply", "user", "human", words, ts, tool or "tool")


def describe_call(subject: str, arguments: Mapping[str, Any]) -> str:
    """The command or path on a line of its own, then a line for each other argument."""
    return "\n".join([subject, *_lines(arguments)] if subject else _lines(arguments))


def _lines(arguments: Mapping[str, Any]) -> Iterator[str]:
    pending: list[tuple[str, Any]] = [("", arguments)]
    while pending:
        name, value = pending.pop()
        if isinstance(value, dict):
            pending += reversed(value.items())
        elif isinstance(value, list):
            pending += ((name, item) for item in reversed(value))
        elif value is not None:
            yield f"{name}: {value if isinstance(value, str) else str(value).lower()}"


def absolute_paths(paths: Iterable[object], cwd: str | None) -> tuple[str, ...]:
    """Relative paths are left out where the folder is not known."""
    joined = (os.path.join(cwd or "", path) for path in paths if path and isinstance(path, str))
    return tuple(dict.fromkeys(os.path.normpath(path) for path in joined if os.path.isabs(path)))
