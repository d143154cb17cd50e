"""Finds what a model meant to quote. A slip in copying must not cost a lesson its one reading."""

from collections.abc import Iterable

from attrs import evolve

from hippo_core.gate import Change, Evidence
from hippo_core.history import find_turn
from hippo_core.storage import Index
from hippo_core.text import find_quote
from hippo_dream.reading.lines import Line

_MARKS = "*_`'\"\u2018\u2019\u201c\u201d"


def own_words(text: str, quote: str) -> str | None:
    """The stretch of the text that differs from the quote at most in emphasis and quote marks."""
    if span := find_quote(text, quote):
        return text[slice(*span)]
    blanks = str.maketrans(_MARKS, " " * len(_MARKS))
    span = find_quote(text.translate(blanks), quote.translate(blanks))
    return text[slice(*span)] if span else None


def with_exact_quotes(index: Index, change: Change, shown: Iterable[Line]) -> Change:
    """The gate still checks each. One of hippo's short lines cites its turn, and quotes nothing."""
    short = {(line.turn, line.row_text) for line in shown if not line.turn.is_prose}

    def exact(cited: Evidence) -> Evidence:
        turn = None if cited.ordinal is None else find_turn(index, cited.source, cited.ordinal)
        if not (turn and cited.quote):
            return cited
        words = own_words(turn.text, cited.quote)
        is_hippos = any(own == turn and find_quote(text, cited.quote) for own, text in short)
        return evolve(cited, quote=words) if words or is_hippos else cited

    return evolve(change, evidence=tuple(map(exact, change.evidence)))
