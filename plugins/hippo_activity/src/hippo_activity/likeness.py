"""Finds the remarks that say much the same."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

_SHARED_TERMS = 3


def alike(remarks: Sequence[tuple[str | None, str]]) -> Iterator[list[int]]:
    """For each project and text, the numbers of that project's texts with half of its words."""
    if not remarks:
        return
    from hippo_core.function_words import ENGLISH
    from hippo_core.terms import terms as terms_of

    little = set(terms_of(ENGLISH))
    terms = [
        [(project, term) for term in sorted(set(terms_of(text)) - little)]
        for project, text in remarks
    ]
    holders = defaultdict(list)
    for number, own in enumerate(terms):
        for term in own:
            holders[term].append(number)
    for own in terms:
        shared = Counter(number for term in own for number in holders[term])
        yield [
            number
            for number, common in shared.items()
            if common >= max(_SHARED_TERMS, (len(own) + len(terms[number])) / 4)
        ]
