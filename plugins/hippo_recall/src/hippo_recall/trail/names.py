"""The files that a text names, and the words that tell its subject."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby

from hippo_core.letters import caseless
from hippo_core.terms import is_unspaced, terms
from hippo_recall.search.query import subject_terms

_ADDRESS = r"\b[a-z]+://\S+"
# Some routers have folders such as `(shop)`.
_WORD = r"(?:[\w.@$+~\[\]/\\-]|(?<=/)\([\w.-]+\)(?=/))+"
_QUOTED = r"`([^`\n]{1,200})`"
_FILE = r".*\w\.[A-Za-z]\w{0,9}|(?:.*/)?(?:\.[a-z][\w-]+|[A-Z][a-z]+file)"
_COMPOUND = r"[a-z\d][A-Z]|[^\W_][-_][^\W_]"

# Nearly every task has some of these, so sharing them shows nothing.
TASK_WORDS = frozenset(
    terms(
        """add change check code continue create file find fix get give go good hello help hi
        know let like look make need new now ok okay one please run see show start tell thanks
        thing think try up update use want way work write yes"""
    )
)
# These tell of the routine around any work. A note may be about one, but a session never is.
_ROUTINE_WORDS = TASK_WORDS | frozenset(
    terms(
        """actually address already apply anything back branch ci comment commit conflict context
        current currently done else error everything fail failing failure first following git good
        implement implementation instead issue last latest lint linting log main maybe merge more
        next only open other out pass plan pr pull push read really rebase remote remove repo
        repository request resolve review right same something src still sure take test two verify
        well yeah"""
    )
)


def without_addresses(text: str) -> str:
    return re.sub(_ADDRESS, " ", text)


def subject_words(text: str) -> list[str]:
    words = subject_terms(without_addresses(text))
    return [word for word in words if word not in _ROUTINE_WORDS and not word.isdigit()]


def named_files(text: str) -> list[str]:
    """As they are spelt: each is a whole path or the end of one."""
    quoted = (span for span in re.findall(_QUOTED, text) if re.fullmatch(r"[\w ./-]+\.\w+", span))
    found = (word for word in (*words_of(text), *quoted) if re.fullmatch(_FILE, word))
    return list(dict.fromkeys(word for word in found if len(word.partition(".")[0]) != 1))


def named_stems(text: str) -> list[str]:
    """Names such as `OrderList`, which may be a file's. A plain word is too likely to be prose."""
    words = (word for word in words_of(text) if "/" not in word and "." not in word)
    return list(dict.fromkeys(stem_of(word) for word in words if re.search(_COMPOUND, word)))


def words_of(text: str) -> Iterator[str]:
    for word in re.findall(_WORD, unicodedata.normalize("NFC", without_addresses(text))):
        for each in _readings(word) if len(word) < 400 else ():
            yield re.sub(r"^(?:[@\[-]|\.{1,2}/)+", "", each.replace("\\", "/").rstrip(".]/-"))


def _readings(word: str) -> list[str]:
    """In Chinese, Japanese and Korean no space sets a name off, and a name may be in them too."""
    if word.isascii():
        return [word]
    runs = [(is_script, "".join(run)) for is_script, run in groupby(word, is_unspaced)]
    latin = [run for is_script, run in runs if not is_script and run[0] not in "./"]
    whole = word.removesuffix(runs[-1][1]) if runs[-1][0] else word
    return list(dict.fromkeys(filter(None, [whole, *latin])))


def is_named(path: str, name: str) -> bool:
    """Whether `name`, which may be shortened or absolute, can stand for the path."""
    path, name = f"/{caseless(path)}", f"/{caseless(name)}"
    return path.endswith(name) or (name.startswith(("//", "/~")) and name.endswith(path))


def name_of(path: str) -> str:
    return caseless(path.rpartition("/")[2])


def stem_of(path: str) -> str:
    return re.sub("[-_]", "", name_of(path).partition(".")[0])


def file_term(path: str) -> str:
    """Stands among an item's terms for a file that it is about."""
    return f"/{name_of(path)}"
