"""Splits a shell's input into simple commands. It expands nothing and runs nothing."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from hippo_core.lazy import regex

_DOCUMENT = regex(r"""(?<!<)<<-?[ \t]*\\?(['"]?)([A-Za-z_][\w.-]*)\1([^\n]*)\n""")
_TOKEN = regex(
    r"""#[^\n]*|(\0\d+\0|\d?>>?(?:&\d|\|)?|&>>?|<+|[\n;&|()])"""
    r"""|((?:[^\s;&|()<>'"\\\0]++|'[^']*+'|"(?:[^"\\]++|\\.)*+"|\\.)++)""",
    re.DOTALL,
)
_QUOTED = regex(r"""'([^']*)'|"((?:[^"\\]++|\\.)*+)"|\\(.)""", re.DOTALL)
_EXPANDED = regex(r"[$`*?\0]")
_KEYWORDS = frozenset({"!", "{", "do", "elif", "else", "if", "then", "until", "while"})
_SHELLS = frozenset({"bash", "sh", "zsh"})
_FORGE_PROGRAMS = frozenset({"gh", "git", "glab"})
_ONLY_SHOWING = frozenset({"cat", "echo", "grep", "man", "printf", "rg", "which"})
_OPTIONS_WITH_VALUE = frozenset({"-C", "-c", "-R", "--repo", "--git-dir", "--work-tree"})


class Command(NamedTuple):
    words: list[str]
    """The program's name and its arguments. `git`, `gh` and `glab` lose their own options."""
    folder: str | None
    """Where it ran, after any `cd` and `git -C`. None if that cannot be told."""
    document: str | None = None
    """Its here-document."""
    output: str | None = None
    """The file that its output goes to."""
    appends: bool = False

    def path(self, word: str) -> str | None:
        return _resolved(self.folder, word)


def commands_in(script: str, folder: str | None) -> Iterator[Command]:
    outer: list[str | None] = []
    for command, end in _split(script):
        words = command.words
        if words and words[0] in ("cd", "pushd", "popd"):
            folder = _resolved(folder, words[-1]) if words[1:] and words[-1] != "-" else None
        elif len(words) > 2 and words[0] in _SHELLS and words[1] in ("-c", "-lc"):
            yield from commands_in(words[2], folder)
        elif words:
            words, inner = _unwrapped(words, folder)
            yield command._replace(words=words, folder=inner)
        if end == "(":
            outer.append(folder)
        elif end == ")" and outer:
            folder = outer.pop()


def _split(script: str) -> Iterator[tuple[Command, str]]:
    """Each command, with no folder yet, and the sign that ends it."""
    script, documents = _without_documents(script.replace("\0", ""))
    command, redirection = Command([], None), ""
    for operator, quoted in _TOKEN.findall(script.replace("\\\n", " ") + "\n"):
        if quoted:
            word = _QUOTED.sub(lambda part: part[part.lastindex or 0], quoted)
            if redirection in (">", ">>", ">|", "1>"):
                command = command._replace(output=word, appends=redirection == ">>")
            elif not redirection and (command.words or not (word in _KEYWORDS or "=" in word)):
                command.words.append(word)
            redirection = ""
        elif operator.startswith("\0"):
            command = command._replace(document=documents[int(operator[1:-1])])
        elif "<" in operator or ">" in operator:
            redirection = "" if ">&" in operator else operator
        elif operator:
            yield command, operator
            command, redirection = Command([], None), ""


def _without_documents(script: str) -> tuple[str, list[str]]:
    """The script with a numbered mark in place of each here-document, and their texts."""
    pieces, documents, position = [], list[str](), 0
    while "<<" in script and (opening := _DOCUMENT.search(script, position)):
        end = re.compile(rf"^\t*{re.escape(opening[2])}\r?$", re.M).search(script, opening.end())
        if end is None:
            break
        pieces += [script[position : opening.start()], f" \0{len(documents)}\0 {opening[3]}"]
        documents.append(script[opening.end() : end.start()])
        position = end.end()
    return "".join(pieces) + script[position:], documents


def _unwrapped(words: list[str], folder: str | None) -> tuple[list[str], str | None]:
    """Looks past a program that runs git, such as `timeout 60`, and past git's own options."""
    names = [word.rpartition("/")[2] for word in words[:6]]
    start = next((at for at, name in enumerate(names) if name in _FORGE_PROGRAMS), None)
    if start is None or names[0] in _ONLY_SHOWING or names[0].endswith(":"):
        return [names[0], *words[1:]], folder
    at = start + 1
    while at < len(words) and words[at].startswith("-"):
        if words[at] == "-C" and words[at + 1 :]:
            folder = _resolved(folder, words[at + 1])
        at += 2 if words[at] in _OPTIONS_WITH_VALUE else 1
    return [names[start], *words[at:]], folder


def _resolved(folder: str | None, word: str) -> str | None:
    if not word or word[0] == "~" or _EXPANDED.search(word):
        return None
    path = os.path.join(folder or "", word)
    return os.path.normpath(path) if os.path.isabs(path) else None


@lru_cache(1024)
def is_shell(tool: str | None) -> bool:
    """Whether a tool of this name takes a shell's input."""
    return bool(re.search(r"bash|shell|exec|command|terminal|^run$|^sh$", (tool or "").lower()))
