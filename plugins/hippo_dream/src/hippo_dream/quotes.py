"""Finds what a model meant to quote. A slip in copying must not cost a lesson its one reading."""

from attrs import evolve

from hippo_core.gate import Change, Evidence
from hippo_core.history import find_turn
from hippo_core.text import find_quote
from hippo_dream.wave import Wave

_MARKS = "*_`'\"\u2018\u2019\u201c\u201d"


def own_words(text: str, quote: str) -> str | None:
    """The stretch of the text that differs from the quote at most in emphasis and quote marks."""
    if span := find_quote(text, quote):
        return text[slice(*span)]
    blanks = str.maketrans(_MARKS, " " * len(_MARKS))
    span = find_quote(text.translate(blanks), quote.translate(blanks))
    return text[slice(*span)] if span else None


def with_exact_quotes(wave: Wave, change: Change) -> Change:
    """The gate still checks each. Words of hippo's short lines or of a digest prove nothing."""
    index = wave.window.app.index

    def quotes_a_digest(cited: Evidence) -> bool:
        digest = wave.digests.get(cited.source) if cited.kind == "handoff" else None
        return bool(digest and cited.quote and own_words(digest.outcome, cited.quote))

    def exact(cited: Evidence) -> Evidence:
        turn = None if cited.ordinal is None else find_turn(index, cited.source, cited.ordinal)
        if not (turn and cited.quote):
            return cited
        words = own_words(turn.text, cited.quote)
        short = (line for line in wave.lines.get(turn.session, ()) if line.turn == turn)
        is_hippos = any(find_quote(line.row_text, cited.quote) for line in short)
        return evolve(cited, quote=words) if words or is_hippos else cited

    evidence = [cited for cited in change.evidence if not quotes_a_digest(cited)]
    return evolve(change, evidence=tuple(map(exact, evidence or change.evidence)))
