"""Tells whether a cause says enough for a fix to carry over, and which files are the same."""

import re
from collections.abc import Sequence

from hippo_memory.causes import Cause
from hippo_memory.failures import is_passing

_LEADING, _SPECIFIC_WORDS = 3, 5

# Any number of unrelated mistakes end in these words.
_SYMPTOM = re.compile(
    r"""cannot\ (?:read|set|access)\ propert|(?:undefined|null)\ is\ not|nonetype|nil:nilclass
    |for\ nil\b
    |nil\ pointer|null\ ?(?:pointer|reference)|out\ of\ (?:range|bounds)|segmentation\ fault
    |`?none`?\ value
    |maximum\ (?:call\ stack|recursion)|stack\ overflow|(?:division|divide)\ by\ zero
    |syntax\ ?error|invalid\ syntax|pars(?:e|ing)\ error|unexpected\ (?:token|end|eof|indent)
    |unterminated
    |\ expected\.?$|expected\ .{1,5},\ found|mismatched\ types|too\ many\ errors|implicitly\ has
    |no\ overload\ matches|merge\ conflict|merge\ failed|could\ not\ apply|nothing\ to\ commit
    |no\ matches\ found|did\ not\ match\ any|internal\ server\ error|something\ went\ wrong
    |(?:unknown|unexpected|an)\ error(?:\ occurred|$)|\bcd:""",
    re.VERBOSE,
)
_NAME = re.compile(
    r"""(?<!\w)['"`\u2018“](?!(?:string|number|boolean|any|unknown|undefined|null|int|str|None)\W)
        [^'"`\u2019”]*\w{2}[^'"`\u2019”]*['"`\u2019”]
    |\b(?![A-Z]\w*(?:Error|Exception)\b)[A-Za-z]*[a-z][A-Z]\w|[^\W_]_[^\W_]|\w\.[A-Za-z]{2}
    |\w:\d{4}\b
    |(?:undefined|not\ used|not\ found):\ \w|\w:\ (?:command\ )?not\ found""",
    re.VERBOSE,
)
_RULE = re.compile(r"^(?:lint|assist)/\S+| @?[\w/-]+[-/][\w-]+$")
# What an assertion says whatever went wrong.
_STOCK = re.compile(
    r"""(?i)\b(?:\w*assert\w*|error|expect\w*|received?|actual|got|want|left|right|failed|to\w*|be
    |not
    |equal|but|was|is|true|false|nil|null|none|undefined|object|equality|[012])\b|\W""",
    re.VERBOSE,
)


def leading(causes: Sequence[Cause]) -> list[Cause]:
    """Those worth looking up. Later errors mostly follow from the first."""
    of_files = [cause for cause in causes if cause.kind == "diagnostic"]
    return [cause for cause in (of_files or causes)[:_LEADING] if _is_telling(cause)]


def is_specific(cause: Cause) -> bool:
    """Whether it says which thing is wrong, and not only in what way."""
    if cause.kind == "assertion" or _NAME.search(_RULE.sub("", cause.text)):
        return True
    return cause.kind != "diagnostic" and len(cause.key.split()) >= _SPECIFIC_WORDS


def same_file(one: str | None, other: str | None) -> bool:
    """By name and nearest folder, since each may be from another worktree or package."""
    if not (one and other):
        return False
    ours, theirs = (re.findall(r"[^/\\]*[^/\\.]", path)[::-1] for path in (one, other))
    depth = 3 if ours[1:2] in (["src"], ["lib"]) and ours[0].startswith(("index.", "lib.")) else 2
    if ours[0] == theirs[0] and _is_absolute(one) and _is_absolute(other) and depth == 2:
        return True  # The nearest folder may be the worktree itself.
    return all(a == b for a, b in zip(ours[:depth], theirs, strict=False))


def _is_absolute(path: str) -> bool:
    return bool(re.match(r"/|file:|[A-Za-z]:", path))


def _is_telling(cause: Cause) -> bool:
    """Whether two failures with this cause are likely to have one explanation."""
    if not cause.key or is_passing(cause.text) or _SYMPTOM.search(cause.key):
        return False
    if cause.kind == "assertion":
        return bool(_STOCK.sub("", cause.text.partition(": ")[2]))
    return len(re.findall(r"[^\W\d]{2,}", cause.key)) > 1 or not cause.key.isascii()
