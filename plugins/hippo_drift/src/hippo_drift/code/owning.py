"""Tells a name that code defines or reads as a setting from one that it borrows."""

import re
from enum import IntEnum

from hippo_drift.code.files import DATA, SOURCE, extension

_LARGEST_SETTINGS = 50_000
_TYPE = r"class|struct|enum|interface|trait|type|module|record|object|protocol|union"
_DEFINES = re.compile(
    rf"\b(?:{_TYPE}|def|defp|fn|func|fun|function|sub|define|macro_rules!|const|let|var|val|static"
    r"|mod|namespace|alias|attr_\w+|TABLE|EXISTS|ENV|ARG)[ *:]+(?:mut |self\.|\([^()]*\) )?$"
    r"|\} ?$"
)
_DEFINES_TYPE = re.compile(rf"\b(?:{_TYPE}) +$")
_IN_STRING = re.compile(r"""(?:["'`]|[\s(\[]:)[\w./~-]*$""")
_SETTING = re.compile(
    r"(?:\$\{?|\bifn?def +|defined ?\(?|(?i:env|config|cfg|conf|settings|opt(?:ion)?s|args)\??\.)$"
)
_ASSIGNED = re.compile(r"\??\s*(?:[:+?]?=(?![=>])|:(?!:))")
_TYPED = re.compile(
    r"\s*(?!(?:return|new|await|throw|else|import|from|use|case)\b)(?:[\w<>\[\],*&:?]+ +)+[*&]*"
)
_MEMBER = re.compile(r"\s*[,(]?\s*$|\s+[\w*\[]|\(.*\{\s*$|\(.*\):")
_IMPORT = re.compile(r"\s*(?:import|from|use|using|require|#include)\s|.*\brequire\(")
_DECLARES_FLAG = re.compile(
    r"(?i)option|argument|flag|param|usage|\b(?:opts?|on|case|when|long|arg|argv)\b|==|=>"
    r"|includes|equals|strn?cmp|index|startswith|contains|\bin\b|\bhas"
)
_REGISTERS = re.compile(
    r"(?i)(?:option|argument|flag|command|cmd|register|add)\w*\W[^\"]*.$|[{\[,] *[\"']?$"
)
_TOOLS_FOLDER = re.compile(r"(?:^|/)(?:\.(?!github|circleci|config)[\w-]+|docs?)/")
_RUNS = re.compile(r"(?i)\b(?:exec\w*|spawn\w*|subprocess|popen|system|git|docker|npm)\b")


class Ownership(IntEnum):
    NONE = 0
    HELD = 1
    """As a member, a variable, a key or a string."""
    DEFINED = 2
    """At the top of a file."""


def ownership_of(path: str, code: str, name: str, *, as_type: bool = False) -> Ownership:
    # Large data and other tools' records mention names without having them.
    if extension(path) in DATA and (len(code) > _LARGEST_SETTINGS or _TOOLS_FOLDER.search(path)):
        return Ownership.NONE
    for _, before, _ in _places(code, name):
        if not (as_type or before[:1].isspace() or _IMPORT.match(before)) and _DEFINES.search(
            before
        ):
            return Ownership.DEFINED
    return Ownership.HELD if _holds(path, code, name, as_type) else Ownership.NONE


def is_registered(code: str, word: str, *, or_defined: bool) -> bool:
    """Whether a word may declare a flag or a command, in some way that `declarations` lacks."""
    for _, before, after in _places(code, word):
        is_entry = not before.strip(" \t\"'") and re.match(r"""["']?[:,]""", after)
        is_argument = before.endswith(('"', "'")) and _REGISTERS.search(before)
        if is_entry or is_argument or (or_defined and _DEFINES.search(before)):
            return True
    return False


def _holds(path: str, code: str, name: str, as_type: bool) -> bool:
    kind = extension(path)
    is_sheet = kind in ("css", "scss", "less")
    for earlier, before, after in _places(code, name):
        if as_type:
            is_own = _DEFINES_TYPE.search(before)
        elif _IMPORT.match(before):
            continue
        elif name.startswith("--"):
            is_own = after[:1] == ":" if is_sheet else _declares_flag(kind, earlier, before, after)
        elif is_sheet:
            is_own = before.endswith((".", "#", "$", "@"))
        else:
            is_own = (
                _DEFINES.search(before)
                or _SETTING.search(before)
                or (_IN_STRING.search(before) and re.match(r"""["'`/,=:)\]]|$| [<\[]""", after))
                or _ASSIGNED.match(after)
                or (kind not in DATA and _TYPED.fullmatch(before) and after[:1] in ("(", ";", "["))
                or (before.strip() in ("", "async") and _is_member(kind, earlier, after))
            )
        if is_own:
            return True
    return False


def _is_member(kind: str, earlier: str, after: str) -> bool:
    """A method, a field or a variant, at the start of its line."""
    is_imported = re.search(r"\b(?:import|use)\b[^;)}]*[({][^;)}]*$", earlier)
    return bool(_MEMBER.match(after)) and not is_imported and kind not in ("py", *DATA)


def _declares_flag(kind: str, earlier: str, before: str, after: str) -> bool:
    if re.match(r"""(?:=\*)?["']?(?:\|[^ ]*)?\)""", after) and re.fullmatch(
        r"""\s*[-\w|"']*""", before
    ):
        return True  # A branch of a shell's `case`.
    if re.fullmatch(r"""\s*["'`]?\s*(?:-\w,? )?""", before) and re.match(
        r"(?:[ =]\S+)?\s{2,}\w", after
    ):
        return True  # A line of help.
    if (kind and kind not in SOURCE) or _RUNS.search(before):
        return False
    line = f"{before} {after}"
    opening = "".join(earlier.splitlines()[-2:]) if len(before.split()) <= 2 else ""
    is_key = re.match(r"""["']\s*:""", after)
    return bool(is_key or _DECLARES_FLAG.search(f"{opening} {line}"))


def _places(code: str, name: str) -> list[tuple[str, str, str]]:
    """For each use: the lines above it, and its own line before and after it."""
    places, at = [], code.find(name)
    while at >= 0 and len(places) < 30:
        start, end = code.rfind("\n", 0, at) + 1, at + len(name)
        before, after = code[max(start, at - 120) : at], code[end : end + 120].partition("\n")[0]
        if not re.match(r"[\w-]", before[-1:]) and not re.match(r"\w|-\w", after):
            places.append((code[max(0, start - 300) : start], before, after))
        at = code.find(name, end)
    return places
