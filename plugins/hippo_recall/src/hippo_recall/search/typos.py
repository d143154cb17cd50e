"""The words that someone may have meant."""

from string import ascii_lowercase

from hippo_core.terms import terms

# A shorter word is one edit away from too many others.
_SHORTEST, _LONGEST = 5, 30


def near_terms(word: str) -> set[str]:
    """The terms of each word that is one slip away: a letter lost, added, changed or swapped."""
    if not (word.isascii() and word.isalpha() and _SHORTEST <= len(word) <= _LONGEST):
        return set()
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    words = {head + tail[1:] for head, tail in cuts}
    words |= {head + tail[1::-1] + tail[2:] for head, tail in cuts}
    words |= {
        head + letter + tail[skip:]
        for head, tail in cuts
        for letter in ascii_lowercase
        for skip in (0, 1)
    }
    return words | set(terms(" ".join(words)))
