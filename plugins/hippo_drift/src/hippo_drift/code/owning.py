"""Tells a name that code defines or reads as a setting from one that it borrows."""

import re
from enum import IntEnum

from hippo_core.lazy import regex
from hippo_drift.code.comments import without_texts
from hippo_drift.code.excuses import OTHERS_PROGRAMS
from hippo_drift.code.manifests import manifest_kind
from hippo_git.code_files import DATA, SOURCE, extension

_LARGEST_SETTINGS = 50_000
_KNOWN = SOURCE | DATA | {"", "env", "example", "sample", "template", "in", "service"}
_TYPE = r"class|struct|enum|interface|trait|type|module|record|object|protocol|union"
_DEFINES = regex(
    rf"\b(?:{_TYPE}|def|defp|fn|func|fun|function|sub|define|macro_rules!|const|let|var|val|static"
    r"|mod|namespace|export|alias|attr_\w+|TABLE|EXISTS|ENV|ARG)"
    r"[ *:]+(?:mut |self\.|\([^()]*\) )?$|^\} ?$"
)
_DEFINES_TYPE = regex(rf"\b(?:{_TYPE}) +$")
_IN_STRING = regex(r"""(?:["'`]|[\s(\[]:)[\w./~-]*$""")
_STRING_END = regex(r"""["'`/,=:)\]]|$| [<\[]""")
_SETTING = regex(
    r"(?:\$\{?|\bifn?def +|defined ?\(?"
    r"|(?i:env|secrets|config|cfg|conf|settings|opt(?:ion)?s|args)\??\.)$"
)
_ASSIGNED = regex(r"\??\s*(?:[:+?]?=(?![=>])|:(?!:))")
_TYPED = regex(
    r"\s*(?!(?:return|new|await|throw|else|import|from|use|case)\b)(?:[\w<>\[\],*&:?]+ +)+[*&]*"
)
_MEMBER = regex(r"\s*[,(]?\s*$|\s+[\w*\[]|\(.*\{\s*$|\(.*\):")
_IMPORT = regex(r"\s*(?:import|from|use|using|require|#include)\s|.*\brequire\(")
_DECLARES_FLAG = regex(
    r"(?i)option|argument|flag|param|usage|\b(?:opts?|on|case|when|long|arg|argv)\b|==|=>"
    r"|includes|equals|strn?cmp|index|startswith|contains|\bin\b|\bhas"
)
_REGISTERS = regex(
    r"(?i)(?:option|argument|flag|command|cmd|register|add)\w*\W[^\"]*.$|[{\[,] *[\"']?$"
)
_LOCAL = regex(r"\s+(?:(?:const|let|var|val)(?: mut)? )?")
_KEYWORDS_ARE_LOCAL = ("js", "jsx", "mjs", "ts", "tsx", "go", "rs")
_FUNCTION = regex(r"\b(?:def|fn|func|function)\b|=>")
# In these, a NUL stands for the name.
_KEY = regex(r"""(?:\w[\[(]|\w:|\.)["':]?\0|\0["'] ?(?::|=>)|\s:\0""")
_SHELL_CASE = regex(r"""\s*[-\w|"']*\0(?:=\*)?["']?(?:\|[^ ]*)?\)""")
_HELP = regex(r"""\s*["'`]?\s*(?:-\w,? )?\0(?:[ =]\S+)?\s{2,}\w""")
_TOOLS_FOLDER = regex(r"(?:^|/)(?:\.(?!github|circleci|config)[\w-]+|docs?|locales?|i18n)/")
_MANUAL = regex(r"(?:docs?|website)/")
"""The scripts of a manual's site quote its samples."""
_TOOLS_SETTINGS = regex(
    r"compose[\w.-]*\.ya?ml$|tsconfig|(?:^|/)\.(?:github|circleci|travis|\w+rc\b)"
)
_RUNS = regex(r"(?i)\b(?:exec\w*|spawn\w*|subprocess|popen|system|git|docker|npm)\b")


class Ownership(IntEnum):
    NONE = 0
    HELD = 1
    """As a string, a key, a parameter or a variable."""
    MEMBER = 2
    DEFINED = 3
    """At the top of a file, or as a flag."""


def ownership_of(path: str, code: str, name: str, *, as_type: bool = False) -> Ownership:
    kind = extension(path)
    # Large data, other tools' records and lists of libraries mention names without having them.
    is_data = kind in DATA and (len(code) > _LARGEST_SETTINGS or _TOOLS_FOLDER.search(path))
    is_tools = manifest_kind(path) or _TOOLS_SETTINGS.search(path)
    if is_data or kind not in _KNOWN or _MANUAL.match(path) or (is_tools and not name.isupper()):
        return Ownership.NONE
    places = [
        place for place in _places(without_texts(code, kind), name) if not _IMPORT.match(place[1])
    ]
    if kind in ("css", "scss", "less"):
        is_defined = any(name[0] == "-" or before[-1:] in ".#$@" for _, before, _ in places)
    elif name.startswith("--"):
        is_defined = any(_declares_flag(kind, *place) for place in places)
    elif as_type:
        is_defined = any(_DEFINES_TYPE.search(before) for _, before, _ in places)
    else:
        return max((_ownership(kind, name, *place) for place in places), default=Ownership.NONE)
    return Ownership.DEFINED if is_defined else Ownership.NONE


def is_registered(code: str, word: str, *, or_defined: bool) -> bool:
    """Whether a word may declare a flag or a command, in some way that `declarations` lacks."""
    for _, before, after in _places(code, word):
        is_entry = not before.strip(" \t\"'") and re.match(r"""["']?(?:[:,]| \{)""", after)
        is_argument = before.endswith(('"', "'")) and _REGISTERS.search(before)
        if is_entry or is_argument or (or_defined and _DEFINES.search(before)):
            return True
    return False


def _ownership(kind: str, name: str, earlier: str, before: str, after: str) -> Ownership:
    is_string = _IN_STRING.search(before) and _STRING_END.match(after)
    if kind in DATA:
        return Ownership(bool(re.match(r"""["']?\s*[:=]|>""", after) or _SETTING.search(before)))
    if is_string or "." in name:
        # Any string may be a plain word, so that must be a key.
        is_plain = name.isalpha() and name.islower() and not _KEY.search(f"{before}\0{after}")
        return Ownership(bool(is_string) and not is_plain)
    if _LOCAL.fullmatch(before) and re.match(r" :?= ", after):
        # In these languages, a member is declared with no such keyword.
        is_local = before.strip() and kind in _KEYWORDS_ARE_LOCAL and not name.isupper()
        if is_local or _is_in_function(earlier):
            return Ownership.NONE
    is_declared = _TYPED.fullmatch(before) and re.match(r"[(;\[]| \{", after)
    if _DEFINES.search(before) or is_declared or (not before and _ASSIGNED.match(after)):
        return Ownership.MEMBER if before[:1].isspace() else Ownership.DEFINED
    if name.isalpha() and name.isupper():
        return Ownership(bool(_SETTING.search(before)))
    if before.strip() in ("", "async") and _is_member(kind, earlier, after):
        return Ownership.MEMBER
    return Ownership(bool(_SETTING.search(before) or _ASSIGNED.match(after)))


def _is_in_function(earlier: str) -> bool:
    """By the nearest line above that opens a function or a type."""
    for line in reversed(earlier.splitlines()):
        if _FUNCTION.search(line):
            return True
        if re.match(rf"\s*(?:\w+ )*(?:{_TYPE})\b", line):
            break
    return False


def _is_member(kind: str, earlier: str, after: str) -> bool:
    """A method, a field or a variant, at the start of its line."""
    is_imported = re.search(r"\b(?:import|use)\b[^;)}]*[({][^;)}]*$", earlier[-300:])
    return bool(_MEMBER.match(after)) and not is_imported and kind not in ("py", "rb")


def _declares_flag(kind: str, earlier: str, before: str, after: str) -> bool:
    if _SHELL_CASE.match(f"{before}\0{after}") or _HELP.match(f"{before}\0{after}"):
        return True
    if (
        (kind and kind not in SOURCE)
        or _RUNS.search(before)
        or not OTHERS_PROGRAMS.isdisjoint(before.split())
    ):
        return False
    line = f"{before} {after}"
    opening = "".join(earlier.splitlines()[-2:]) if len(before.split()) <= 2 else ""
    is_key = re.match(r"""["']\s*:""", after)
    return bool(is_key or _DECLARES_FLAG.search(f"{opening} {line}"))


def _places(code: str, name: str) -> list[tuple[str, str, str]]:
    """For each use: the lines above it, and its own line before and after it."""
    places: list[tuple[str, str, str]] = []
    at = code.find(name)
    while at >= 0 and len(places) < 30:
        start, end = code.rfind("\n", 0, at) + 1, at + len(name)
        before, after = code[max(start, at - 120) : at], code[end : end + 120].partition("\n")[0]
        if not re.match(r"[\w-]", before[-1:]) and not re.match(r"\w|-\w", after):
            places.append((code[max(0, start - 1500) : start], before, after))
        at = code.find(name, end)
    return places
