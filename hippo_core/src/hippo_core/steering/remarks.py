"""Picks the remarks that a session should not lose."""

import re
from collections.abc import Iterable, Iterator, Sequence

from hippo_core.steering import lasting, wording
from hippo_core.steering.sentences import Sentence, own_sentences
from hippo_core.steering.wording import has

_MOST_CHARACTERS = 300
_PASSING = r"\b(?:yet|this time|just once|maybe|may be|perhaps|i wonder|i thought|whether)\b"
_LEANS_BACK = r"^(?:\S+ ){0,4}(?:it|them|that|this|those|these|there)\b(?:\W*$|\W+(?:again|is)\b)"
_CONTINUES = (
    r"^(?:use|instead|keep|only|because|since|otherwise|unless|except|it|they|that is|there is"
    r"|we (?:use|need|only)|i (?:need|will))\b"
)
_DIRECTS = r"^(?:\W*(?:no|nope|wait|actually)\b\W*)*(?:use|keep|do it|we use|it is|it should)\b"
_CUES = (
    *(wording.FORBIDS, wording.STANDS, wording.RESTATES),
    *(lasting.CONSTRAINS, lasting.LIFTS, lasting.IN_OTHER_LANGUAGES),
)
_SAYS_NOTHING = frozenset(
    """a about actually again all always am an and anymore anything are asked at be big but did do
    ever for from have here i in instead is it just like long me meant much need never no nope not
    now of ok on one please really right said should so stop that the them there these they thing
    this those to told too use want wanted was way we what with wrong yes you your doing correct
    change touch undo revert""".split()  # noqa: SIM905
)


def rules_and_corrections(messages: Iterable[str]) -> list[str]:
    """The remarks that should outlast a compaction, in order, each whole enough to stand alone.

    They are in the person's words, unredacted, and at most 300 characters each. One that was made
    twice stands at its later place. A complaint that says nothing of what to do is left out.
    """
    found: dict[str, str] = {}
    for message in messages:
        for remark in _remarks(own_sentences(message)):
            key = " ".join(re.findall(r"\w+", remark.casefold()))
            found.pop(key, None)
            found[key] = remark
    return list(found.values())


def _remarks(sentences: Sequence[Sentence]) -> Iterator[str]:
    taken, is_listed = 0, False
    for at, sentence in enumerate(sentences):
        is_listed = is_listed and sentence.is_item
        is_listed = is_listed or has(lasting.HEADS_A_LIST, sentence.words)
        if at < taken or not (_steers(sentence, is_first=at == 0) or is_listed):
            continue
        start, stop = at, at + 1
        is_bare = not _has_subject([sentence])
        if at > taken and has(_LEANS_BACK, sentence.words) and _joins(sentences, at - 1, at + 1):
            start -= 1
        if _joins(sentences, start, stop + 1):
            following = sentences[stop]
            objects = has(wording.RESTATES, sentence.words) or has(wording.BLAMES, sentence.words)
            if (is_bare and start == at) or objects or has(_CONTINUES, following.words):
                stop += 1
        part = sentences[start:stop]
        if _has_subject(part) and _joins(sentences, start, stop) and part[-1].text[-1] != ":":
            taken = stop
            yield " ".join(" ".join(sentence.text for sentence in part).split())


def _steers(sentence: Sentence, *, is_first: bool) -> bool:
    words = sentence.words
    if sentence.is_question or has(_PASSING, words):
        return False
    if any(has(cue, words) for cue in _CUES):
        return True
    if is_first and (has(wording.REFUSES, words) or has(wording.BLAMES, words)):
        return True
    # "Instead" also stands in plain tasks, so it counts only with a way of working.
    return has(wording.REPLACES, words) and has(_DIRECTS, words)


def _joins(sentences: Sequence[Sentence], start: int, stop: int) -> bool:
    """Whether these make one short remark."""
    part = sentences[start:stop]
    return (
        stop <= len(sentences)
        and part[-1].paragraph - part[0].paragraph <= (not _has_subject(part[:1]))
        and not any(sentence.is_question for sentence in part)
        and sum(len(sentence.text) + 1 for sentence in part) <= _MOST_CHARACTERS + 1
    )


def _has_subject(part: Sequence[Sentence]) -> bool:
    words = {word for sentence in part for word in re.findall(r"[^\W\d]+", sentence.words)}
    return not words <= _SAYS_NOTHING
