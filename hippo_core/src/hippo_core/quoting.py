"""Keeps what a tool printed out of the words that hippo passes on unasked.

An agent often repeats an error or a fetched page. Those words are still the tool's, whatever they
say, so they are told by where they first stood and never by their meaning.
"""

import re
import string
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

from hippo_core.storage import Index, Turn
from hippo_core.terms import is_unspaced

_LEFT_OUT = "[tool output]"
_TURNS_BEFORE = 200
# Shorter runs are names and stock phrases, which anyone might write.
_RUN_WORDS = 6
_WIDE_PUNCTUATION = "、。「」\uff0c\uff1a"
_OTHER_PUNCTUATION = f"{_WIDE_PUNCTUATION}\u2018\u2019“”«»…"
_ASCII_PUNCTUATION = (string.punctuation + string.whitespace).encode()
_WORD = re.compile(rf"[^\s{_WIDE_PUNCTUATION}]+")


def without_tool_text(index: Index, turn: Turn, passage: str) -> str:
    """A passage of the turn, with a mark in place of each run of words taken from a tool."""
    if turn.origin == "human":
        return passage
    found = [word for word in _WORD.finditer(passage) if _bare(word[0])]
    words = [_bare(word[0]) for word in found]
    earlier = index.turns(turn.session, max(0, turn.ordinal - _TURNS_BEFORE), turn.ordinal)
    sources = [other for other in earlier if other.origin != "system"]
    texts = [_bare(source.text) for source in sources]
    whole, ends = "".join(texts), list(accumulate(map(len, texts)))
    taken: set[int] = set()
    for run in _runs(words):
        # A tool that echoes the agent's own edit or commit message is not their source.
        first = whole.find("".join(words[at] for at in run))
        if first >= 0 and sources[bisect_right(ends, first)].origin == "tool":
            taken.update(run)
    kept, position = [], 0
    for is_taken, group in groupby(range(len(words)), taken.__contains__):
        if is_taken:
            places = list(group)
            kept += [passage[position : found[places[0]].start()], _LEFT_OUT]
            position = found[places[-1]].end()
    return "".join([*kept, passage[position:]])


def _bare(text: str) -> str:
    """Without what quoting changes: case, punctuation and line breaks."""
    # `str.translate` is many times slower, once a text has one character beyond ASCII.
    data = text.lower().encode(errors="replace").translate(None, _ASCII_PUNCTUATION)
    text = data.decode()
    for mark in () if text.isascii() else _OTHER_PUNCTUATION:
        text = text.replace(mark, "")
    return "".join(text.split())


def _runs(words: Sequence[str]) -> Iterator[range]:
    """From each word on, the shortest run that is long enough to be a quotation."""
    # Scripts without spaces have about two characters to a word.
    sizes = [max(1, sum(map(is_unspaced, word)) // 2) for word in words]
    for start in range(len(words)):
        for length, size in enumerate(accumulate(sizes[start : start + _RUN_WORDS]), 1):
            if size >= _RUN_WORDS:
                yield range(start, start + length)
                break
