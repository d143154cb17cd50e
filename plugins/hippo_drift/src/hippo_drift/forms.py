"""How the words of code show each kind of name."""

from collections.abc import Sequence
from typing import NamedTuple

from hippo_drift.code.words import spellings
from hippo_drift.markdown.mention import Kind, Mention

_RUNNABLE = ("command", "program", "script", "make", "just", "rake", "task")


class Forms(NamedTuple):
    had: Sequence[str]
    """Code that loses these loses the name."""
    has: Sequence[str] = ()
    """These keep it alive too."""
    moved: Sequence[str] = ()
    """So do these, if the commit that took the name away brought one of them."""


def forms_of(mention: Mention) -> Forms:
    word = mention.word
    match mention.kind:
        case Kind.FLAG:
            bare = word[2:].removeprefix("no-")
            has = [f"--{bare}", word.replace("_", "-")]
            if "-" not in bare:
                return Forms([word], has, [f'"{bare}', bare])
            # Such a string is too telling to be anything else, whichever function is given it.
            return Forms([word], [*has, f'"{bare}'], spellings(bare)[:3])
        case Kind.COMMAND | Kind.BRANCH:
            had = f"command {word}" if mention.kind is Kind.COMMAND else f"case {word}"
            return Forms([had], [f"command {spellings(word)[0]}"], [f'"{word}', *spellings(word)])
        case Kind.TARGET:
            return _of_target(mention.within, word)
        case Kind.WORD:
            kinds = [mention.within] if mention.within else _RUNNABLE
            return Forms([f"{kind} {word}" for kind in kinds], [word, f'"{word}', *spellings(word)])
        case Kind.NAME if "/" in word:
            return Forms([word], ["/".join(word.split("/")[-2:])])
        case Kind.NAME if "-" in word:
            has = [f"--{word}", word.title(), word.lower(), spellings(word)[1]]
            return Forms([word], has, spellings(word))
        case _:
            return Forms([word], (), spellings(word)[1:] if "_" in word else ())


def _of_target(runner: str, word: str) -> Forms:
    if runner == "script":  # Most package managers also run what is installed.
        return Forms([f"script {word}"], [f"package {word}", f"program {word}"])
    if runner == "make":
        patterns = [f"make {word[: at + 1]}" for at, letter in enumerate(word) if letter in "-_/"]
        return Forms([f"make {word}"], patterns)
    return Forms([f"{runner} {word.rpartition(':')[2] if runner == 'rake' else word}"])
