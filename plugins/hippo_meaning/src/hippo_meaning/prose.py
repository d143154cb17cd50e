"""The part of a turn that is worth a vector. Code, logs and tables are found by their words."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from hippo_core.storage import Redacted, Turn
from hippo_recall.meaning import is_brief

_FENCED = r"(?ms)^[ \t]*(`{3,}|~{3,})[^`\n]*$.*?(?:^[ \t]*\1|\Z)"
_MARKUP = r"</?[A-Za-z][^<>\n]{0,300}>|https?://\S+|[*`#─━═]+"
_CODE = r"`[^`\n]+`"
_ROW = r"\s*(?:[|{}$]|\[?\d[\d:./-]{7}|\"[^\"]*\":|at \S+ \(|File \")"
_PLAIN_WORD = r"[(\"'“‘]?[^\W\d_]+(?:['’-][^\W\d_]+)*\W{0,3}"  # noqa: RUF001
_PLAIN_SHARE = 0.6
# A plan or a report that another agent handed in says at its start what it is about.
_HANDED_CHARACTERS = 800


def prose_in(turns: Iterable[Turn]) -> Iterator[tuple[Turn, Redacted]]:
    """Those of a session's turns that are embedded, each with the text that stands for it."""
    for turn, following in pairwise(chain(turns, [None])):
        if not (turn and turn.is_prose and turn.is_original):
            continue
        if is_brief(turn) and following and following.role == "tool_use":
            continue
        is_handed = turn.role == "user" and turn.origin != "human"
        if prose := _sentences(turn.text)[: _HANDED_CHARACTERS if is_handed else None]:
            yield turn, Redacted(prose)


def _sentences(text: str) -> str:
    lines = filter(_is_prose, re.sub(_FENCED, "", text).splitlines())
    return " ".join(re.sub(_MARKUP, " ", "\n".join(dict.fromkeys(lines))).split())


def _is_prose(line: str) -> bool:
    if re.match(_ROW, line):
        return False
    words = re.sub(_MARKUP, " ", re.sub(_CODE, " ", line)).split()
    words = [word for word in words if any(map(str.isalpha, word))]
    # A script without spaces, or with vowel marks, has no words that the pattern would know.
    plain = sum(not word.isascii() or bool(re.fullmatch(_PLAIN_WORD, word)) for word in words)
    return bool(words) and plain >= _PLAIN_SHARE * len(words)
