"""Which `word_forms` stand for a query's terms, and how much each counts."""

from collections.abc import Collection, Iterator, Mapping
from types import MappingProxyType

from hippo_core.letters import whole_words
from hippo_core.terms import terms
from hippo_core.word_forms import is_english, is_guess, possible_forms, shows_other_language

Forms = Mapping[str, Mapping[str, float]]
"""For a term, its forms, each with the share of the term's weight that a match gets."""
NO_FORMS: Forms = MappingProxyType({})

_FORM_SHARE = 0.8
# A few English words show no language either, and there `status` is a guess at `state`.
GUESS_SHARE = 0.25


def forms_for(text: str, wanted: Collection[str], *, guessing: bool) -> Forms:
    """Without `guessing`, guesses count only if the text shows that it is not English."""
    guess = GUESS_SHARE if guessing and not is_english(text) else 0
    if shows_other_language(text):
        guess = _FORM_SHARE
    found: dict[str, dict[str, float]] = {}
    for word in dict.fromkeys(whole_words(text)):
        if (term := next(iter(terms(word)), "")) in wanted:
            shares = {f: guess if is_guess(f) else _FORM_SHARE for f in possible_forms(word)}
            found.setdefault(term, {}).update({f: share for f, share in shares.items() if share})
    return found


def forms_held(forms: Forms, held: Mapping[str, int]) -> Forms:
    """Only those that some text has. A word that is in surely foreign text is guessed at boldly."""
    kept = {}
    for term, shares in forms.items():
        if found := {form: share for form, share in shares.items() if held.get(form)}:
            kept[term] = dict.fromkeys(found, max(found.values()))
    return kept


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
