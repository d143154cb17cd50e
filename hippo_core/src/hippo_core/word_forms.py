"""Terms by which the forms of a word find each other, in languages other than English.

A *form* is a stem behind its language, such as `german:rechnung`. A text has them for the languages
that it is written in, so English text has none. A query seldom shows its language, and asks for
the forms that its words would have in each. Where a text shows none either, its words are stemmed
in every language, and those forms are *guesses*, such as `?:rechnung`.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence, Set
from functools import cache, lru_cache
from itertools import chain, filterfalse
from typing import NamedTuple

import Stemmer

from hippo_core.function_words import ALSO_IN_ENGLISH_TEXT, ENGLISH, OTHERS
from hippo_core.letters import fold, whole_words

_GUESS = "?"
_SHORTEST_GUESS = 4
"""Among two dozen stemmers, one would join any two words that begin with the same three letters."""
_MAX_GUESSED_WORDS = 500
_LONGEST_WORD = 40

_BY_SCRIPT = {
    "ARABIC": ("arabic", "persian"),
    "ARMENIAN": ("armenian",),
    "CYRILLIC": ("russian", "serbian"),
    "DEVANAGARI": ("hindi", "nepali"),
    "GREEK": ("greek",),
    "HEBREW": ("yiddish",),
    "TAMIL": ("tamil",),
}


def _spellings(words: Iterable[str]) -> frozenset[bytes]:
    joined = " ".join(words)
    return frozenset(f"{joined} {joined.title()}".encode().split())


_ENGLISH = frozenset(ENGLISH.split())
_FOREIGN = frozenset(" ".join(OTHERS.values()).split())
_TELLING = _FOREIGN - _ENGLISH - frozenset(ALSO_IN_ENGLISH_TEXT.split())
_TELLING_BYTES, _ENGLISH_BYTES = _spellings(_TELLING), _spellings(_ENGLISH - _FOREIGN)


class _Sentence(NamedTuple):
    text: str
    languages: Collection[str]
    """Those that it is surely in, other than English."""
    is_english: bool
    has_foreign_word: bool


def forms_of_prose(text: str, words: Sequence[bytes]) -> list[str]:
    """The forms of what someone wrote, with repeats. `words` are the runs of word bytes in it."""
    lettered = [] if text.isascii() else _beyond_ascii(words)
    forms = list(chain.from_iterable(map(_forms_by_script, lettered)))
    signs = [*lettered, *map(bytes.decode, _TELLING_BYTES.intersection(words))]
    if len(_ENGLISH_BYTES.intersection(words)) <= 2 * len(signs):
        return [*forms, *_latin_forms(text, guessing=True)]
    # It is English on the whole, and only the lines that have some other word need a look.
    odd = [line for line in text.split("\n") if any(map(line.__contains__, signs))] if signs else []
    return [*forms, *_latin_forms("\n".join(odd), guessing=True, english=1)] if odd else forms


def forms_of_output(text: str, words: Set[bytes], beyond_ascii: Iterable[bytes]) -> set[str]:
    """The forms of a tool's text. That is mostly code, so nothing is guessed."""
    lettered = chain.from_iterable(map(_lettered, beyond_ascii))
    forms = set(chain.from_iterable(map(_forms_by_script, lettered)))
    if b"the" not in words and len(_TELLING_BYTES & words) > 1:
        forms.update(_latin_forms(text, guessing=False))
    return forms


@lru_cache(maxsize=20_000)
def possible_forms(word: str) -> frozenset[str]:
    """The forms that the word would have in any text, and that a search for it asks for."""
    word = _plain(word)
    if not _can_be_stemmed(word):
        return frozenset()
    is_latin = _script(word) == "LATIN"
    forms = set(_guessed(word))
    for language in OTHERS if is_latin else _BY_SCRIPT.get(_script(word), ()):
        forms.update(f"{language}:{stem}" for stem in (fold(word), *_stems(language, word)))
    return frozenset(forms)


def is_form(term: str) -> bool:
    return ":" in term


def is_guess(form: str) -> bool:
    return form.startswith(_GUESS)


def stem_of(form: str) -> str:
    return form.partition(":")[2]


def is_english(text: str) -> bool:
    """Whether the text shows that it is. One without little words shows no language."""
    return _sentence(text).is_english


def shows_other_language(text: str) -> bool:
    """Whether it has letters or little words that English has not, and is not English."""
    sentence = _sentence(text)
    return sentence.has_foreign_word and not sentence.is_english


def foreign_function_words(text: str) -> list[str]:
    """The little words of a text that is surely in another language than English."""
    languages = _sentence(text).languages
    words = map(_plain, whole_words(text)) if languages else ()
    return [word for word in words if any(word in _function_words(each) for each in languages)]


def _latin_forms(text: str, *, guessing: bool, english: int = 0) -> Iterator[str]:
    """Each sentence has its own language, since people paste English errors into their own.

    `english` counts sentences that were left out of the text for being English.
    """
    sentences = list(map(_sentence, re.split(r'[\n"“”„«»]|[.?!:] ', text)))
    english += sum(sentence.is_english for sentence in sentences)
    shown = Counter(language for sentence in sentences for language in sentence.languages)
    least = max(english, max(shown.values(), default=0) // 2)
    usual = [language for language, count in shown.items() if count > least]
    unknown: list[str] = []
    for sentence in sentences:
        if languages := sentence.languages or (() if sentence.is_english else usual):
            words = whole_words(sentence.text)
            yield from filter(None, (_form(each, word) for each in languages for word in words))
        elif guessing and (sentence.has_foreign_word or not english):
            unknown += whole_words(sentence.text)
        elif guessing and not sentence.text.isascii():
            unknown += filterfalse(str.isascii, whole_words(sentence.text))
    yield from _guesses(unknown)


def _sentence(text: str) -> _Sentence:
    # The parts of a path or an address are no words.
    words = {word.strip(",;.:!?¿¡()*") for word in re.split(r"[\s'\u2019]+", _plain(text))}
    english, telling = len(words & _ENGLISH), words & _TELLING
    only_english = not (words & _ENGLISH) <= _FOREIGN
    if only_english and not telling:
        return _Sentence(text, (), True, False)
    has_accent = not text.isascii() and any(map(_is_accented, words))
    little = words & _FOREIGN
    if not little or not (telling or has_accent):
        return _Sentence(text, (), english > len(little), has_accent)
    counts = {language: len(little & _function_words(language)) for language in OTHERS}
    best = max(counts.values())
    if best > max(english, 1):
        return _Sentence(text, [name for name in counts if counts[name] == best], False, True)
    return _Sentence(text, (), only_english, best > 1 or not only_english)


def _is_accented(word: str) -> bool:
    return not word.isascii() and word.isalpha() and _script(word) == "LATIN"


def _beyond_ascii(words: Iterable[bytes]) -> list[str]:
    return list(chain.from_iterable(map(_lettered, filterfalse(bytes.isascii, words))))


@lru_cache(maxsize=100_000)
def _lettered(run: bytes) -> tuple[str, ...]:
    """Mostly a run is not ASCII only because of a dash or an arrow."""
    return tuple(filterfalse(str.isascii, whole_words(run.decode())))


@lru_cache(maxsize=100_000)
def _forms_by_script(word: str) -> tuple[str, ...]:
    word = _plain(word)
    languages = _BY_SCRIPT.get(_script(word), ()) if _can_be_stemmed(word) else ()
    return tuple(f"{each}:{stem}" for each in languages for stem in _stems(each, word))


def _stems(language: str, word: str) -> list[str]:
    """Stemmers cut a bare word further than its longer forms: faturalar, fatura, fatur."""
    stem = _stemmer(language)(word) or word
    again = _stemmer(language)(stem)
    return [fold(stem), fold(again)] if again != stem and len(again) > 3 else [fold(stem)]


@lru_cache(maxsize=100_000)
def _form(language: str, word: str) -> str | None:
    word = _plain(word.replace("I", "\u0131") if language == "turkish" else word)
    if not _can_be_stemmed(word) or _script(word) != "LATIN" or word in _function_words(language):
        return None
    return f"{language}:{fold(_stemmer(language)(word))}"


def _guesses(words: Sequence[str]) -> Iterator[str]:
    return chain.from_iterable(map(_guessed, words[:_MAX_GUESSED_WORDS]))


@lru_cache(maxsize=100_000)
def _guessed(word: str) -> tuple[str, ...]:
    word = _plain(word)
    if len(word) < _SHORTEST_GUESS or not _can_be_stemmed(word) or _script(word) != "LATIN":
        return ()
    stems = sorted(set(map(fold, {word, *(_stemmer(language)(word) for language in OTHERS)})))
    return tuple(f"{_GUESS}:{stem}" for stem in stems if len(stem) >= _SHORTEST_GUESS)


def _plain(text: str) -> str:
    """In lower case, with the accents that stemmers need."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFKC", text).replace("\u0130", "i").lower()


def _can_be_stemmed(word: str) -> bool:
    return 1 < len(word) <= _LONGEST_WORD and not any(c.isdigit() or c in "_ " for c in word)


def _script(word: str) -> str:
    return "LATIN" if word[0].isascii() else unicodedata.name(word[0], "").partition(" ")[0]


@cache
def _function_words(language: str) -> frozenset[str]:
    return frozenset(OTHERS[language].split())


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    stem: Callable[[str], str] = Stemmer.Stemmer(language, 0).stemWord
    return stem
