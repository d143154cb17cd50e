"""Which `word_forms` stand for a query's terms, and how much each counts."""

from collections.abc import Collection, Iterator, Mapping
from types import MappingProxyType

from hippo_core.letters import whole_words
from hippo_core.terms import terms
from hippo_core.word_forms import (
    is_english,
    is_guess,
    possible_forms,
    shows_other_language,
    stem_of,
)

Forms = Mapping[str, Mapping[str, float]]
"""For a term, its forms, each with the share of the term's weight that a match gets."""
NO_FORMS: Forms = MappingProxyType({})

_FORM_SHARE = 0.8
# A few English words show no language either, and there `status` is a guess at `state`.
GUESS_SHARE = 0.25
_TELLING_STEM = 6


def forms_for(text: str, wanted: Collection[str], *, guessing: bool) -> Forms:
    """The forms of the words in `text` that have the `wanted` terms.

    Without `guessing`, English has none, and guesses count only if the text shows another language.
    """
    english = is_english(text)
    if english and not guessing:
        return NO_FORMS
    guess = GUESS_SHARE if guessing and not english else 0
    if shows_other_language(text):
        guess = _FORM_SHARE
    found: dict[str, dict[str, float]] = {}
    for word in dict.fromkeys(whole_words(text)):
        if (term := next(iter(terms(word)), "")) in wanted:
            shares = {f: guess if is_guess(f) else _FORM_SHARE for f in possible_forms(word)}
            found.setdefault(term, {}).update({f: share for f, share in shares.items() if share})
    return found


def forms_held(forms: Forms, held: Mapping[str, int], counts: Mapping[str, int]) -> Forms:
    """Those that some text has, of the terms in `counts`: how many hold each as it is."""
    kept = {}
    for term, count in counts.items():
        found = {form: share for form, share in forms.get(term, {}).items() if held.get(form)}
        # A word that stands in surely foreign text is no English word, so its guesses count fully.
        found = dict.fromkeys(found, max(found.values(), default=0))
        if found := worth_seeking(found, is_held=count > 0):
            kept[term] = found
    return kept


def worth_seeking(shares: Mapping[str, float], *, is_held: bool) -> dict[str, float]:
    """A word that is found as it is needs no guess by a short stem."""
    return {
        form: share
        for form, share in shares.items()
        if not is_held or share > GUESS_SHARE or len(stem_of(form)) >= _TELLING_STEM
    }


def each_form(forms: Forms, of: Collection[str]) -> Iterator[str]:
    return (form for term in of for form in forms.get(term, ()))


def holders(term: str, count: int, forms: Forms, held: Mapping[str, int]) -> int:
    """About how many texts hold the term in any form, if `count` hold it as it is."""
    shares = forms.get(term, {})
    return max([count, *(held[f] for f in shares if not count or shares[f] > GUESS_SHARE)])


def form_weights(weights: Mapping[str, float], forms: Forms) -> dict[str, float]:
    """What to add to the weights that an index is asked for."""
    return {
        form: weight * share
        for term, weight in weights.items()
        for form, share in forms.get(term, {}).items()
    }


def terms_in(word: str, forms: Forms) -> set[str]:
    """The terms that one word has, and those that it may be another form of."""
    found = set(terms(word))
    if forms:
        own = possible_forms(word)
        found.update(term for term, shares in forms.items() if not own.isdisjoint(shares))
    return found
