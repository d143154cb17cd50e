"""Prompts that plainly ask nothing new. Every prompt's hook imports this: keep it light."""

import re

_MOST_WORDS = 16
# One word that is not here sends the prompt to the plugins, so none may name a subject.
_WORDS = frozenset(
    """
    hi hello hey yo there good morning afternoon evening night bye goodbye
    thanks thank thx ty cheers you much very so lot many please pls plz sorry
    yes yeah yep yup y ok okay k kk sure right correct exactly agreed agree approved approve
    confirmed confirm alright fine great nice cool perfect awesome excellent amazing lgtm wow
    no nope nah n not don't dont never mind nevermind stop wait hmm hm oh ah well
    go on ahead continue proceed carry keep going next retry implement apply
    again try do done did finish sounds looks seems works worked makes make sense got work
    commit committed push pushed ship merge merged open create up change changes everything
    it it's its that that's thats this these those them both all one first second third last option
    let's lets let i i'm we me us can could would will is are was be
    a an the and or then now just also too for to with as of b c d
    danke ja nein bitte weiter hallo merci oui non bonjour gracias sí si hola vale sigue grazie
    obrigado obrigada sim não tack tak bedankt спасибо да нет привет продолжай
    好 好的 是 是的 对 继续 谢谢 你好 はい いいえ ありがとう 続けて こんにちは 네 계속 감사합니다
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
