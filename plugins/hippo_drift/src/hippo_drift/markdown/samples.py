"""The names that a sample of code sets, defines or imports for itself."""

import re

from hippo_core.lazy import regex

_FUNCTION = regex(r"^(?:async )?(?:def|fn|func|function) (\w+)\((?!self)", re.M)
_SUBCLASS = regex(r"^(?:export )?class (\w+)(?: < |\(\w| extends )", re.M)
_SET = regex(r"(?m)\b(?:let|const|var|val|for|as|mut)\s+(\w+)|^\s*(\w+)(?:, \w+)* :?= ")
_VARIABLE = regex(r"(?:[(,:=] ?|\breturn |\$\{)([a-z]\w+)(?=[,;)}]|$)", re.M)
_CLAIMED = regex(r"""[."'`:@]([a-z]\w+)|\b([a-z]\w+)(?:\(|\??:|=)""")
_IMPORTS = (
    re.compile(r"^\s*from (?P<source>[\w.]+) import (?P<names>\([^)]{,500}|.*)", re.M),
    re.compile(r"""^\s*import (?P<names>[\w\s{},*]{,500}) from ["'](?P<source>[^"']+)""", re.M),
    re.compile(r"^\s*use (?P<source>\w+)::(?P<names>[^;]{,500})", re.M),
)
_NEARBY = regex(r"[.~#$]|@/|(?:crate|self|super)$")


def variables_set(code: str) -> set[str]:
    return {a or b for a, b in _SET.findall(code)}


def stand_ins(code: str) -> set[str]:
    """Its functions and subclasses, and the values that it only passes on."""
    claimed = {a or b for a, b in _CLAIMED.findall(code)} | imports(code).keys()
    defined = {*_FUNCTION.findall(code), *_SUBCLASS.findall(code)}
    return defined | (set(_VARIABLE.findall(code)) - claimed)


def imports(code: str) -> dict[str, str]:
    """The package that each name comes from, which is empty for a relative import."""
    found = {}
    for each in (each for pattern in _IMPORTS for each in pattern.finditer(code)):
        source = "" if _NEARBY.match(each["source"]) else each["source"]
        package = re.split(r"[./]", re.sub(r"^@[\w-]+/", "", source))[0]
        found.update(dict.fromkeys(re.findall(r"\w+", each["names"]), package))
    return found
