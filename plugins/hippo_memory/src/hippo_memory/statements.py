"""Reads what a text claims, closely enough to tell a repeat from a contradiction."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from hippo_core.terms import fold, terms

_TOKEN = re.compile(
    r"[-+./~]{0,2}\w+(?:[./-]\w+)*[+#%]*|[<>=]=?|!=|[#:*$|&^@/]|[^\w\s\x00-\x7f\u2010-\u2027]"
)
_CONTRACTION = re.compile(r"(?:ca|wo)?n['\u2019]t\b|\bcannot\b|\bdont\b", re.I)
_FILLER = frozenset(["a", "an", "the", "please", "we", "our", "you", "do", "does", "that", "be"])
_GLUE = "is are was were it its this of to in on at for with and or by as must should can will : ="
_NEGATIONS = frozenset(["not", "no", "never", "without", "avoid", "neither"])
_ANTONYMS = (
    "enabled/disabled true/false allowed/forbidden allow/deny allow/disallow required/optional "
    "safe/unsafe supported/unsupported include/exclude before/after works/fails passes/fails "
    "public/private sync/async synchronous/asynchronous valid/invalid increase/decrease fast/slow"
)
_BEFORE_A_VALUE = "is are use uses prefer to = :"
_BEFORE_A_NAME = "# issue ticket bug pr line step item case commit build run job rule note test"


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    """Numbers, options and paths keep every character, since each one matters in them."""
    return " ".join(terms(word.casefold())) or word if word.isalpha() else word


def _stems(words: str) -> frozenset[str]:
    return frozenset(map(_stem, words.split()))


_OPPOSITE = {_stem(no): _stem(yes) for yes, no in (pair.split("/") for pair in _ANTONYMS.split())}
_OPPOSITE["off"] = "on"
_NO_TOPIC = _stems(f"{_GLUE} always") | _NEGATIONS
_VALUE_CUES, _NAME_CUES = _stems(_BEFORE_A_VALUE), _stems(_BEFORE_A_NAME)
_MAX_VALUES = 8


class Statement(NamedTuple):
    words: tuple[str, ...]
    """Stemmed, in order, without filler."""
    topic: frozenset[str]
    """What it is about. A word and its antonym count as the same."""
    denials: int
    """How many negations and negative antonyms it has."""


def read_statement(text: str) -> Statement:
    tokens = _TOKEN.findall(_CONTRACTION.sub(" not", fold(text)))
    words = tuple([_stem(token) for token in tokens if token.lower() not in _FILLER])
    topic = frozenset([_OPPOSITE.get(word, word) for word in words]) - _NO_TOPIC
    return Statement(words, topic, sum(word in _NEGATIONS or word in _OPPOSITE for word in words))


def overlap(one: Statement, other: Statement) -> float:
    shared = len(one.topic & other.topic)
    return shared / (len(one.topic) + len(other.topic) - shared) if shared > 1 else 0


def opposes(one: Statement, other: Statement) -> bool:
    """One denies what the other affirms. With a subject of its own each, both may be true."""
    if (one.denials - other.denials) % 2 == 0:
        return False
    own = min(len(one.topic - other.topic), len(other.topic - one.topic))
    return overlap(one, other) >= (0.7 if own else 0.5)


def covers(longer: Statement, shorter: Statement) -> bool:
    """Whether the first has every word of the second, in the same order, and little else."""
    remaining = iter(longer.words)
    return (
        longer.denials == shorter.denials
        and shorter.topic <= longer.topic
        and overlap(longer, shorter) >= 0.7
        and all(word in remaining for word in shorter.words)
    )


def blanks(statement: Statement) -> Iterator[tuple[str, ...]]:
    """The statement with one of its values left out, for each value."""
    words = statement.words
    if len(statement.topic) < 2 or statement.denials:
        return
    places = [
        at
        for at in range(1, len(words))
        if words[at] not in _NO_TOPIC
        and words[at - 1] not in _NAME_CUES
        and (words[at - 1] in _VALUE_CUES or words[at].lstrip("v-")[:1].isdigit())
    ]
    for at in places[:_MAX_VALUES]:
        yield (*words[:at], "", *words[at + 1 :])
