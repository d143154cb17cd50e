"""The paths that a session's turns show it to have used."""

import os
import re
from collections.abc import Iterable, Iterator

from hippo_core.storage import Mention, NewTurn, Turn

_CALL_CHARACTERS, _PATH_CHARACTERS = 8000, 1024
# Excluding a folder is no visit to it.
_EXCLUDING = re.compile(r"hippo config set exclude [^;&|\n]*")
_IN_A_SCRIPT = re.compile(r"""(?<=["'\s(:])~?/[^\s"'`;)]+""")
_WRITES = re.compile(r"edit|write|patch|replace", re.IGNORECASE)
_PATH_ARGUMENT = re.compile(r"(?:\w*(?:path|dir|file)s?|directory|cwd|include): (.+)", re.I)
_TAKES_PATHS = re.compile(
    r"(?:^|(?<=[;&|(]))\s*(?:cd|pushd|ls|tree|find|fd|du|cp|mv|rsync|tar|zip|e?grep|rg|git -C)\b"
)
_COMMAND = re.compile(r"""(?:"[^"]*"|'[^']*'|[^;&|()])+""")
_WORD = re.compile(r"""(?:"[^"]*"|'[^']*'|\\.|[^\s"'\\;&|<>()=,`])+""")
_QUOTING = re.compile(r"""\\(.)|["']""")
_HOME = re.compile(r"^(?:~|\$HOME|\$\{HOME\})(?=/|$)")


def paths_in(
    turns: Iterable[tuple[Turn | NewTurn, Iterable[Mention]]], folder: str | None
) -> Iterator[str]:
    """The folders that they were in, the files that they used, and what their calls name."""
    for turn, mentions in turns:
        for mention in mentions:
            if mention.is_path:
                yield mention.target
            if mention.action == "enter":
                folder = mention.target
        if turn.role == "tool_use":
            yield from paths_in_call(turn.tool_name or "", turn.text, folder)


def paths_in_call(tool: str, text: str, folder: str | None) -> Iterator[str]:
    """`text` has a command or a path, and then a line for each other argument."""
    lines = _EXCLUDING.sub("", text[:_CALL_CHARACTERS]).split("\n")
    # What a tool writes into a file may mention any path.
    for number, line in enumerate(lines[:1] if _WRITES.search(tool) else lines):
        if argument := _PATH_ARGUMENT.fullmatch(line):
            yield from _absolute(argument[1], folder)
        elif number == 0 and ("/" in line or " " not in line):
            yield from _absolute(line, folder)
        if "/" in line or _TAKES_PATHS.search(line):
            for command in _COMMAND.findall(line):
                words = [_QUOTING.sub(r"\1", word) for word in _WORD.findall(command)]
                # Elsewhere, as in `go test`, a bare word is only by chance a folder's name.
                takes_paths = _TAKES_PATHS.match(command)
                for word in words[1:] if takes_paths else (w for w in words if "/" in w):
                    yield from _absolute(word, folder)
                if words[:1] in (["cd"], ["pushd"]):
                    folder = next(_absolute(words[-1] if words[1:] else "~", folder), folder)
            # Inside quotes, as after `sh -c` or `python -c`.
            for word in _IN_A_SCRIPT.findall(line):
                yield from _absolute(word, folder)


def _absolute(word: str, folder: str | None) -> Iterator[str]:
    if word and len(word) <= _PATH_CHARACTERS:
        path = os.path.join(folder or "", _HOME.sub(lambda _: os.path.expanduser("~"), word))
        if os.path.isabs(path):
            yield os.path.normpath(path)
