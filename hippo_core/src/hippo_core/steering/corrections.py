"""Weighs a message's wording with what happened around it."""

import re
from typing import NamedTuple

from hippo_core.steering import wording
from hippo_core.steering.sentences import Sentence, own_sentences, plain
from hippo_core.steering.wording import has

_ENOUGH = 3
# An objection comes first. What stands further down is mostly the detail of a new request.
_OPENING_CHARACTERS, _REPLY_CHARACTERS = 350, 160
_WEIGHTS = {
    wording.RESTATES: 4,
    wording.BLAMES: 4,
    wording.STILL_BROKEN: 3,
    wording.FORBIDS: 2,
    wording.REPLACES: 2,
    wording.DISLIKES: 2,
    wording.FAULTS: 2,
    wording.STANDS: 1,
    wording.DOUBTS: 1,
}
_ALSO_IN_QUESTIONS = (wording.RESTATES, wording.BLAMES, wording.DISLIKES)
_TERSE_CHARACTERS = 100


class Circumstances(NamedTuple):
    """What surrounds a message, as far as it is known."""

    answer: str = ""
    """What the agent had just said."""
    stopped: bool = False
    """The person interrupted the agent, or declined its call or its plan."""
    is_reason: bool = False
    """The message is the reason that they gave for declining."""
    midway: bool = False
    """The agent was still at work."""
    reply: str = ""
    """What the agent said next."""
    undone: bool = False
    """The agent went on to take changes back."""


class Correction(NamedTuple):
    text: str
    """The person's own words, from the objection on."""
    weight: int
    """Grows with the signs that agree."""
    is_rule: bool
    """It also says how to work from now on."""


def correction_in(message: str, around: Circumstances) -> Correction | None:
    """The objection, if the message makes one to what an agent did, said or proposed."""
    sentences = own_sentences(message)
    if not (opening := _opening(sentences)):
        return None
    found = [_cues(sentence) for sentence in opening]
    cues = set().union(*found)
    weight = sum(_WEIGHTS[cue] for cue in cues)
    was_asked = "?" in around.answer.rstrip().rpartition("\n")[2]
    if has(wording.REFUSES, opening[0].words):
        weight += 1 if was_asked else 3  # After a question, "no" may be only its answer.
    elif has(wording.AGREES, opening[0].words):
        weight -= 1
    elif weight and len(message) <= _TERSE_CHARACTERS and not opening[0].is_question:
        weight += 1  # It holds nothing but the objection.
    weight += _weight_of(around, only_asks=any(s.is_question for s in opening) and not cues)
    if weight < _ENOUGH:
        return None
    first = next((number for number, its in enumerate(found) if its), 0)
    text = " ".join(sentence.text for sentence in sentences[max(0, first - 1) :])
    return Correction(text, weight, not cues.isdisjoint((wording.STANDS, wording.FORBIDS)))


def _opening(sentences: list[Sentence]) -> list[Sentence]:
    room = _OPENING_CHARACTERS
    for number, sentence in enumerate(sentences):
        if room <= 0:
            return sentences[:number]
        room -= len(sentence.text)
    return sentences


def _cues(sentence: Sentence) -> set[str]:
    possible = _ALSO_IN_QUESTIONS if sentence.is_question else _WEIGHTS
    stated = re.sub(wording.SUPPOSED, "", sentence.words)
    return {cue for cue in possible if has(cue, stated)}


def _weight_of(around: Circumstances, *, only_asks: bool) -> int:
    reply = plain(around.reply.strip()[:_REPLY_CHARACTERS])
    if has(wording.APOLOGISES, reply):
        conceded = 3
    elif has(wording.CONCEDES, reply):
        conceded = 1 if only_asks else 3  # Agents say so to any good suggestion, too.
    else:
        conceded = int(has(wording.ACKNOWLEDGES, reply))
    return conceded + (around.stopped or around.midway) + 2 * (around.undone + around.is_reason)
