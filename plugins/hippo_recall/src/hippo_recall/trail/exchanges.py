"""Cuts a session into exchanges: a request, the files changed for it, and the closing answer.

A long session passes through many subjects, so it is an exchange that bears on a later task.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable

from attrs import Factory, define

from hippo_core.storage import Index, Turn
from hippo_core.work import Edit
from hippo_recall.trail.names import subject_words
from hippo_recall.trail.wording import request, takes_back

# It answers the agent, and makes no sense without the request before it.
_REPLIES = (
    r"(?i)\W*(?:y(?:es|eah|ep)|sure|agreed|but|go ahead|(?:ok|okay)\W+(?:then|do|go)|1\.)(?!\w)"
)
_FEWEST_WORDS = 2


@define
class Exchange:
    first: Turn
    """The request, unless the session began without one."""
    is_asked: bool = True
    answer: Turn | None = None
    reply: Turn | None = None
    """What the person went on to say, if that is more than a yes."""
    files: set[str] = Factory(set)


def exchanges_of(index: Index, session: str, edits: Iterable[Edit]) -> list[Exchange]:
    """`edits` are the session's and its sub-agents'."""
    plans = {ordinal for ordinal, mention in index.mentions(session) if mention.action == "plan"}
    rounds = _rounds(index.turns(session), plans)
    ordinals, times = [r.first.ordinal for r in rounds], [r.first.ts for r in rounds]
    for edit in edits if rounds else ():
        is_own = edit.session == session
        after = bisect_right(ordinals, edit.turn) if is_own else bisect_right(times, edit.at)
        rounds[max(0, after - 1)].files.add(edit.path)
    exchanges = rounds[:1]
    for each in rounds[1:]:
        if each.first.ordinal in plans or not _goes_on_with(exchanges[-1], each):
            exchanges.append(each)
        else:
            _join(exchanges[-1], each)
    return exchanges


def _rounds(turns: Iterable[Turn], plans: set[int]) -> list[Exchange]:
    """One for each time that the agent stopped, with all that was said to it until then."""
    rounds: list[Exchange] = []
    for turn in (turn for turn in turns if turn.is_original):
        last = rounds[-1] if rounds else None
        if turn.ordinal in plans and last and not last.answer:
            last.first, last.is_asked = turn, True
        elif turn.origin == "human" or turn.ordinal in plans:
            rounds += [] if last and not last.answer else [Exchange(turn)]
        elif turn.role == "assistant" and turn.origin == "agent":
            rounds += [] if last else [Exchange(turn, is_asked=False)]
            rounds[-1].answer = _closing(rounds[-1].answer, turn)
        elif turn.role == "tool_use" and last:
            last.answer = None
    return rounds


def _goes_on_with(earlier: Exchange, later: Exchange) -> bool:
    said = request(later.first.text)
    if takes_back(said):
        return False
    is_bare = len(subject_words(said)) < _FEWEST_WORDS
    return is_bare or (bool(re.match(_REPLIES, said)) and not (earlier.files and later.files))


def _join(earlier: Exchange, later: Exchange) -> None:
    """What was proposed or found wrong gives way to what was then done about it."""
    if later.files and not earlier.files:
        earlier.answer = later.answer
        if len(subject_words(request(later.first.text))) >= _FEWEST_WORDS:
            earlier.reply = later.first
    elif later.answer:
        earlier.answer = _closing(earlier.answer, later.answer)
    earlier.files |= later.files


def _closing(earlier: Turn | None, later: Turn) -> Turn:
    """After the summary of the work come short words on committing it."""
    return earlier if earlier and len(earlier.text) > 2 * len(later.text) else later
