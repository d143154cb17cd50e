"""Tells what speaks of the past, or of what not to write, from what claims to be so."""

import re

from hippo_core.lazy import regex

_GONE = (
    r"(?:removed|renamed|deleted|dropped|replaced|retired|moved|superseded|merged|folded|split"
    r"|migrated|discontinued|consolidated|extracted|eliminated|abandoned)"
)
_PAST = regex(
    r"\b(?:was|were|been|got|we|i|since|now|later|then)"
    rf"(?: \w+ly| since| also| all| later)? {_GONE}"
    rf"|(?:^\W*|[(\[*_]|[-—\u2013:|;→] )(?:{_GONE}|gone|old(?=:|\))|was)\b"
    r"(?! (?:when|if|after|on|automatically|into|by def))"
    rf"|{_GONE} (?:in|since|as of) "
    r"(?:v?\d|version|release|favou?r|#|pr\b|commit|the \w+ (?:release|rewrite))|\brenamed\b"
    r"|\b(?:replaces|supersedes|replaced|instead of|rather than|in favou?r of) "
    r"(?:the |by |with )?`"
    rf"|(?<!\bis )(?<!\bbe )(?<!\bare )\b{_GONE} (?:the )?`"
    r"|\b(?:formerly|previously|originally|historically|no longer|any ?more|deprecated|obsolete)\b"
    r"|\b(?:is|are) (?:now )?gone|\b(?:is|are) now (?:called|named|`)|\bbecame\b|\bin the past\b"
    r"|(?:\b(?:we|it|this|that|they|which|there|you)|`) used to\b|\bused to (?:be|have|live)\b"
    r"|\b(?:was|were) (?:once|called|named|known|the|an?|`)|` (?:was|were|had|lived|existed)\b"
    r"|\bthe (?:old|former|removed|retired|legacy|previous|deleted) (?:\w+ ){,2}`"
    r"|\b(?:old|older|earlier|previous|prior|former) (?:names?|versions?|releases?|api)\b"
    r"|\b(?:before|until|prior to|up to) (?:version |release |v)?(?:\d+\.\d|20\d\d|v\d)"
    r"|\b(?:before|until|prior to) (?:version|release) \d|\bin 20[0-2]\d\b"
    r"|\b(?:migrat|upgrad|switch|mov)(?:ed|ing) (?:away )?from\b|\bchanged from\b"
    r"|\bthere(?: is|'s| are) no (?:\w+ )?`|\b(?:does not|doesn't|do not|don't) exist"
    r"|\b(?:do not|don't|never) (?:re-?introduce|bring back|re-?add|recreate)"
    r"|\b(?:do not|don't|never) (?:use|read|call|run|an?) `|\blegacy (?:\w+ )?`"
    r"|, not `|\(not `|❌|~~",
)
_HEADING = regex(
    r"\b(?:change ?log|release notes|breaking changes?|what'?s new|what changed|recent changes"
    r"|deprecat(?:ed|ions?)|legacy|obsolete|historical|superseded"
    r"|(?:version|release|project) history"
    r"|(?:migrat|upgrad)\w+ (?:guide|notes|from|to|v?\d)|(?:changes|new) (?:in|since|from) v?\d"
    r"|decision log|(?:previous|old|former) (?:design|architecture|names?|api|versions?))"
    r"|^\W*(?:history|removed\b.*|renamed\b.*|upgrading|before|migration)\W*$"
    r"|\((?:removed|old|retired)\b|^\W*(?:v|version |release )\d+\.\d|^\W*\d+\.\d+\.\d+\W*(?:\d|$)"
    r"|\b20\d\d-\d\d-\d\d\b"
)
_BEFORE = (
    r"(?:before|old|previous(?:ly)?|was|legacy|deprecated|removed|bad|wrong|incorrect|don'?t|❌)"
)
_LEAD = regex(rf"\W*{_BEFORE}(?: (?:way|api|code|style|syntax|v?[\d.]+|\(.*\)))?\W*$")
_OLD_COLUMN = regex(r"\|\W*(?:old|before|previous|former|legacy|was|removed|deprecated|v\d)\b")
_COMMENT = regex(r"\s*(?:#|//|--\s|/\*)")
_AFTER = regex(r"\W*(?:after|new|now|good|right|correct|do|instead)\b|.*✅")
_SENTENCE_END = regex(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+(?=[A-Z`*\[])")


def sentence_starts(text: str) -> list[int]:
    return [0, *(gap.end() for gap in _SENTENCE_END.finditer(text))]


def is_past(sentence: str) -> bool:
    # The words of a name say nothing about the sentence.
    return bool(_PAST.search(" ".join(re.sub(r"`[^`]*`", "`", sentence).lower().split())))


def is_heading_of_the_past(heading: str) -> bool:
    return bool(_HEADING.search(re.sub(r"`[^`]*`", "`", heading).lower()))


def introduces_the_past(text: str, *, is_header: bool = False) -> bool:
    """Whether the list, table or block after this paragraph, or under this row, is of the past."""
    if is_header:
        return bool(_OLD_COLUMN.search(text.lower()))
    if _LEAD.match(text.lower()):
        return True
    return text.rstrip("*_ ").endswith(":") and is_past(text[sentence_starts(text)[-1] :])


def turn_in_code(line: str) -> bool | None:
    """True at a comment such as `# Before`, and False at one such as `# After`."""
    if not _COMMENT.match(line):
        return None
    if _LEAD.match(line.lower()) or "❌" in line:
        return True
    return False if _AFTER.match(line.lower()) else None
