"""Prompts that plainly ask nothing new. Every prompt's hook imports this: keep it light."""

import re

from hippo_core.assent import ASSENT

_MOST_WORDS = 16
# One word that is not here sends the prompt to the plugins, so none may name a subject.
_WORDS = ASSENT | frozenset(
    """
    hi hello hey yo there morning afternoon evening night bye goodbye ty cheers much
    very lot many plz sorry kk excellent amazing wow no nope nah n not don't dont
    never mind nevermind stop wait hmm hm oh ah well did finish seems worked make
    got work commit committed push pushed merge merged open create up change it's
    its that's thats third last let's i'm us would will is are was be an or also too
    of danke nein hallo merci non bonjour gracias hola grazie obrigado obrigada não
    tack tak bedankt спасибо нет привет 是 对 谢谢 你好 いいえ ありがとう こんにちは 감사합니다
    """.split()  # noqa: SIM905
)
_PUNCTUATION = ".,;:!?…()\"'*+&-。！？，、¡¿"  # noqa: RUF001
_NOTICES = (
    *("<task-notification", "<teammate-message", "<subagent_notification"),
    *("<local-command-", "<bash-", "<turn_aborted"),
)
_POINTER = r"[\w ]+: (?:(?:/|[A-Z]:\\).+|\S+\.\w+)"


def asks_nothing_new(prompt: str) -> bool:
    """A greeting, thanks, consent, a choice by its digit, or a command without arguments."""
    words = prompt.casefold().replace("\u2019", "'").replace(",", " ").split(None, _MOST_WORDS)
    if len(words) == 1 and re.fullmatch(r"/[\w:-]+", words[0]):
        return True
    return len(words) <= _MOST_WORDS and all(_is_empty(w.strip(_PUNCTUATION)) for w in words)


def _is_empty(word: str) -> bool:
    return word in _WORDS or (len(word) == 1 and word.isdigit()) or not any(map(str.isalnum, word))


def is_notice(prompt: str) -> bool:
    """Whether an agent wrote all of it. Words after the last tag may be a person's question."""
    if not prompt.lstrip().startswith(_NOTICES):
        return False
    _, closed, rest = prompt.rpartition("</")
    after = rest.partition(">")[2].strip()
    # A task's notice ends in a line that says where its output is.
    return bool(closed) and (not after or bool(re.fullmatch(_POINTER, after)))
