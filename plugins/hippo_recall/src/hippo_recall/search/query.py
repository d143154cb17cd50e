"""Any string is a query. Only double quotes mean something: a phrase that must match whole."""

import re
from typing import NamedTuple

from hippo_core.errors import HippoError
from hippo_core.terms import fold, is_unspaced, plain_words, terms
from hippo_core.word_forms import foreign_function_words
from hippo_recall.search.forms import NO_FORMS, Forms, forms_for
from hippo_recall.search.periods import Period, find_period
from hippo_recall.search.pull_requests import PullRequest, find_pull_request

MAX_QUERY_CHARACTERS = 20_000

STOP_TERMS = frozenset(
    terms(
        """a about after again all also am an and any are as at be because been before being
        both but by can could d did didn do does doesn doing don each for from had has have having
        he her here hers him his how i if in into is isn it its just ll m me my no nor not of on
        onto or our ours re s she should so some such t than that the their them then there these
        they this those to too us ve very was wasn we were what when where which while who whom
        whose why will with would you your yours"""
    )
)


class Query(NamedTuple):
    terms: tuple[str, ...]
    phrases: tuple[str, ...] = ()
    """Each as `wording` gives it."""
    words: tuple[str, ...] = ()
    """As they were spelt, in lower case."""
    literals: tuple[str, ...] = ()
    """Words with punctuation, such as `a/b.py` or `C++`. They count extra where they stand."""

    period: Period | None = None
    """The time that the query speaks of. Turns from then count extra."""
    period_terms: tuple[str, ...] = ()
    """The terms that only say when."""
    forms: Forms = NO_FORMS
    pull_request: PullRequest | None = None
    text: str = ""
    """As it was typed."""

    def phrases_stand_in(self, text: str) -> bool:
        if not self.phrases:
            return True
        words = wording(text)
        return all(phrase in words for phrase in self.phrases)


def parse_query(text: str) -> Query:
    if len(text) > MAX_QUERY_CHARACTERS:
        raise HippoError(f"the query is over {MAX_QUERY_CHARACTERS:,} characters; shorten it")
    quoted = [phrase for phrase in re.findall('["“]([^"“”]+)["”]', text) if terms(phrase)]
    pull_request, text = (None, text) if quoted else find_pull_request(text)
    words = (word.strip("\"'“”`()[]{},;:!?.").lower() for word in text.split())
    found = subject_terms(text) or dict.fromkeys(terms(text))
    period = None if quoted else find_period(text)
    return Query(
        terms=tuple(found),
        period=period,
        period_terms=tuple(key_terms(period.words)) if period else (),
        phrases=tuple(map(wording, quoted)),
        words=tuple(plain_words(text)),
        literals=tuple(word for word in words if re.search(r"\w[-/.:+#_]|--\w", word)),
        forms=forms_for(text, found, guessing=True),
        pull_request=pull_request,
        text=text,
    )


def subject_terms(text: str) -> list[str]:
    """The `key_terms` of a question or a task, in whichever language it is."""
    little = set(terms(" ".join(foreign_function_words(text))))
    return [term for term in key_terms(text) if term not in little]


def key_terms(text: str) -> list[str]:
    """The distinct terms that say what the text is about."""
    found = dict.fromkeys(terms(text))
    paired = {
        character for term in found if len(term) == 2 and is_unspaced(term) for character in term
    }
    return [term for term in found if term not in STOP_TERMS and term not in paired]


def wording(text: str) -> str:
    """The words alone, so that case, accents, punctuation and wrapping do not hide a phrase."""
    words = re.findall(r"[^\W_]+", fold(text).casefold())
    # Scripts without spaces may be matched from any character on.
    spaced = (" ".join(_pieces(word)) if not word.isascii() else word for word in words)
    return f" {' '.join(spaced)} "


def _pieces(word: str) -> list[str]:
    return "".join(f" {letter} " if is_unspaced(letter) else letter for letter in word).split()
