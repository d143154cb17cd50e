"""Splits a shell's input into simple commands. It expands nothing and runs nothing."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

_DOCUMENT = re.compile(r"""(?<!<)<<-?[ \t]*\\?(['"]?)([A-Za-z_][\w.-]*)\1([^\n]*)\n""")
_TOKEN = re.compile(
    r"""#[^\n]*|(\0\d+\0|\d?>>?(?:&\d|\|)?|&>>?|<+|[\n;&|()])"""
    r"""|((?:[^\s;&|()<>'"\\\0]++|'[^']*+'|"(?:[^"\\]++|\\.)*+"|\\.)++)""",
    re.DOTALL,
)
_QUOTED = re.compile(r"""'([^']*)'|"((?:[^"\\]++|\\.)*+)"|\\(.)""", re.DOTALL)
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
    script, documents = _without_documents(script.replace("\0", ""))
    words: list[str] = []
    document, output, appends, redirection = None, None, False, ""
    outer: list[str | None] = []
    for operator, word in _TOKEN.findall(script.replace("\\\n", " ") + "\n"):
        if word:
            word = _QUOTED.sub(r"\1\2\3", word) if _QUOTED.search(word) else word
            if redirection in (">", ">>", ">|", "1>"):
                output, appends = word, redirection == ">>"
            elif not redirection and (words or not (word in _KEYWORDS or "=" in word)):
                words.append(word)
            redirection = ""
        elif operator.startswith("\0"):
            document = documents[int(operator[1:-1])]
        elif "<" in operator or ">" in operator:
            redirection = "" if ">&" in operator else operator
        elif operator:
            if words and words[0] in ("cd", "pushd", "popd"):
                folder = _resolved(folder, words[-1]) if words[1:] and words[-1] != "-" else None
            elif len(words) > 2 and words[0] in _SHELLS and words[1] in ("-c", "-lc"):
                yield from commands_in(words[2], folder)
            elif words:
                yield Command(*_unwrapped(words, folder), document, output, appends)
            if operator == "(":
                outer.append(folder)
            elif operator == ")" and outer:
                folder = outer.pop()
            words, document, output, appends, redirection = [], None, None, False, ""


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
    if not word or word[0] == "~" or any(sign in word for sign in "$`*?\0"):
        return None
    path = os.path.join(folder or "", word)
    return os.path.normpath(path) if os.path.isabs(path) else None


def is_shell(tool: str | None) -> bool:
    """Whether a tool of this name takes a shell's input."""
    return bool(re.search(r"bash|shell|exec|command|terminal|^run$|^sh$", (tool or "").lower()))
