"""The lines of an attributes file that say how notes merge."""

import codecs
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from hippo_core.lazy import regex
from hippo_git.merging.driver import NAME
from hippo_git.rule_files import literal, rule_lines

DRIVER, UNION, USUAL = f"merge={NAME}", "merge=union", "!merge"
UPGRADED = "# Earlier commits merge the notes by another rule, which hippo overrides in each clone."
"""Tells a clone that never saw the union rule that an old branch may have it."""

_LINE = regex(r'[ \t]*(?:"((?:\\.|[^"\\])*)"|([^#"\s]\S*))\s+(.*)')
_MERGE = regex(r"[-!]?merge|merge=.*")


def notes_rule(notes: str, setting: str) -> str:
    """`notes` leads from the attributes file to the notes: it is empty or ends in a slash."""
    return rule(f"/{literal(notes)}**/*.md", setting)


def rule(pattern: str, setting: str) -> str:
    """A blank ends the pattern, unless it is quoted as in C."""
    if re.search(r"[ \t]", pattern):
        pattern = '"' + re.sub(r'[\\"]', r"\\\g<0>", pattern) + '"'
    return f"{pattern} {setting}"


def merge_rules(data: bytes) -> Iterator[tuple[str, str]]:
    """The pattern and the merge setting of each line that has one."""
    macros = {"binary": "-merge"}
    for found in filter(None, map(_LINE.match, rule_lines(data))):
        pattern = found[2] or _unquoted(found[1])
        words = (macros.get(word, word) for word in reversed(found[3].split()))
        if setting := next(filter(_MERGE.fullmatch, words), None):
            if pattern.startswith("[attr]"):
                macros[pattern.removeprefix("[attr]")] = setting
            else:
                yield pattern, setting


def restated(data: bytes, down: str, base: str) -> Iterator[str]:
    """What a file's merge rules say about the folder `down` from it, for another file.

    `base` leads from that other file to the folder. Both are empty or end in a slash.
    """
    for pattern, setting in merge_rules(data):
        parts = pattern.removeprefix("/").split("/") if "/" in pattern else ["**", pattern]
        for rest in dict.fromkeys(_below(parts, down.split("/")[:-1])):
            yield rule(f"/{literal(base)}{rest}", setting)


def _below(parts: list[str], folders: list[str]) -> Iterator[str]:
    """What is left of a pattern once it has led through these folders."""
    if parts and not folders:
        yield "/".join(parts)
    elif parts and parts[0] == "**":
        yield from _below(parts, folders[1:])
        yield from _below(parts[1:], folders)
    elif parts and (parts[0] == literal(folders[0]) or fnmatchcase(folders[0], parts[0])):
        yield from _below(parts[1:], folders[1:])


def _unquoted(pattern: str) -> str:
    data = pattern.encode(errors="surrogateescape")
    return codecs.escape_decode(data, "ignore")[0].decode(errors="surrogateescape")
