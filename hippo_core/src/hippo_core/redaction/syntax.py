"""What a rule is, and the pieces of RE2 syntax that rules are made of.

Text is often JSON, or JSON inside JSON, so a quote or line end may follow any number of
backslashes. A rule must treat the escaped and the plain spelling alike.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple

import re2

from hippo_core.redaction import values as judge


class Stretch(NamedTuple):
    """The text that follows `opens`, up to `closes`. Its bound keeps long lines cheap."""

    opens: str
    closes: str
    reach: int = 1000


class Rule(NamedTuple):
    kind: str
    pattern: str
    """The secret is the group that took part, and a match in which none did is passed over.

    A pattern with no groups at all matches just the secret, which is much faster on long ones.
    """
    is_secret: Callable[[str, str, str], bool] = judge.always
    cue: str = ""
    """A cheaper pattern that tells whether the rule is worth running."""
    also: str = ""
    """A second cue, if both must be found."""
    within: Stretch | None = None
    """Where a match must start, if not anywhere."""
    values_at: Callable[[bytes, Any], Iterable[tuple[int, int]]] | None = None
    """For secrets that a match only points to, as a table's heading does: finds their spans."""


ESCAPE = r"\\+(?:[nrtbf]|u[0-9a-f]{4})"
START = rf"(?:{ESCAPE}|%[0-9A-F]{{2}}|\[[0-9;]*m|\b)"
SPACE = r"(?:[ \t\x{a0}]|\\+t|\\+u00a0)"
NEWLINE = r"(?:\r?\n|(?:\\+r)?\\+n)"
BLANK = rf"(?:{SPACE}|{NEWLINE})"
QUOTE = r"""(?:\\*["'`])"""

# What viewers, diffs and source code put around the lines of a file.
MARGIN = rf"""(?:[ \t\d:|>+#*,→-]|\\+t|{QUOTE}|[\w./-]+[:-]\d+[:-])*"""
NEXT_LINE = rf"(?:{MARGIN}{NEWLINE})+{MARGIN}"
LINE_END = rf"""{SPACE}*(?:{NEWLINE}|$|\\*"(?:[,}}\]]|$))"""
"""The last line of a text that is inside JSON ends at a quote."""

_WIDE_PUNCTUATION = r"\x{3000}-\x{3002}\x{300c}\x{300d}\x{ff01}\x{ff08}\x{ff09}\x{ff0c}\x{ff1b}"
_NOT_WIDE = r"\\+u(?:[0-24-9a-e]|3[1-9a-f]|30[1-9a-f]|f[0-9a-e])"


def _string(quote: str, depth: str = "*", inner_depth: str = "{15}") -> str:
    """A string on one line. The depths count backslashes before its own and its inner quotes."""
    # A quote that a space, comma or bracket follows closes a string and opens none.
    first = rf"(?:[^\s,;:)\]}}\\{quote}]|\\+u)"
    rest = rf"[^\r\n\\{quote}]|\\+[^nr\r\n\\{quote}]|\\{inner_depth}{quote}"
    return rf"\\{depth}{quote}({first}(?:{rest})*)\\{depth}{quote}"


_DOUBLE_QUOTED = (_string('"', f"{{{n}}}", f"{{{2 * n + 1}}}") for n in (0, 1, 3))
_TYPESET = (
    r"(?:[“„«「]|\\+u(?:201[ce]|00ab|300c)) ?([!-\[\]-~]+) ?(?:[”“»」]|\\+u(?:201|00bb|300d))"
)
QUOTED = "(?:{})".format("|".join((*_DOUBLE_QUOTED, _string("'"), _string("`"), _TYPESET)))


def bare(stops: str = "", last: str = "") -> str:
    """A value without quotes: up to white space or one of `stops`, and not ending in `last`."""
    ends = rf"""\s"'`\\{_WIDE_PUNCTUATION}{stops}"""
    return rf"""((?:[^{ends}]|\\+[^nrtu{ends}]|{_NOT_WIDE})*[^{ends}{last}])"""


# RE2 builds its automaton as text arrives, and starts again whenever it outgrows this.
_AUTOMATON_BYTES = 32 << 20


def options() -> Any:
    chosen = re2.Options()
    chosen.max_mem = _AUTOMATON_BYTES
    chosen.log_errors = False
    return chosen


@cache
def compiled(pattern: str) -> Any:
    return re2.compile(pattern.encode(), options())
