"""Pairs a session's stored calls with their results, reading as few results as it can."""

import os
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from operator import itemgetter
from typing import NamedTuple

from hippo_core.storage import Index, Mention, Session, Turn
from hippo_core.work.edits import needs_result

_WORK = frozenset({"edit", "commit", "pull"})
_MAX_OPEN_CALLS = 200


class Call(NamedTuple):
    turn: Turn
    is_command: bool
    folder: str | None
    ended: datetime
    mentions: Sequence[Mention]
    """Those of the result."""
    output: str = ""
    failed: bool = False

    @property
    def text(self) -> str:
        return self.turn.text

    def targets(self, action: str) -> list[str]:
        return [mention.target for mention in self.mentions if mention.action == action]


def calls_in(
    index: Index,
    session: Session,
    mentions: Sequence[tuple[int, Mention]],
    is_command: Callable[[Turn], bool],
) -> Iterator[Call]:
    """Those whose result mentions work, and the commands of interest. `mentions` are in order."""
    mentioned: dict[int, list[Mention]] = defaultdict(list)
    for ordinal, mention in mentions:
        if mention.action in _WORK:
            mentioned[ordinal].append(mention)
    entered = [(-1, session.cwd), *((at, m.target) for at, m in mentions if m.action == "enter")]

    def folder_of(call: Turn) -> str | None:
        return entered[bisect_right(entered, call.ordinal, key=itemgetter(0)) - 1][1]

    calls, between = _readers(index, session.id)
    for batch, end in _batches(calls, session.turns):
        first, start = batch[0], batch[0].ordinal
        commands = {call.ordinal for call in batch if is_command(call)}
        if not commands and mentioned.keys().isdisjoint(range(start, end)):
            continue
        found = mentioned.get(start + 1, ())
        is_lone_edit = len(batch) == 1 and found and all(m.action == "edit" for m in found)
        if is_lone_edit and not (commands or needs_result(first.text)):
            yield Call(first, False, None, first.ts, found)
            continue
        for call, result in paired([first, *between(start + 1, end)], mentioned):
            found, is_wanted = mentioned.get(result.ordinal, ()), call.ordinal in commands
            if found or is_wanted:
                asked = (call, is_wanted, folder_of(call))
                yield Call(*asked, result.ts, found, result.text, result.failed)


def _readers(
    index: Index, session: str
) -> tuple[Iterable[Turn], Callable[[int, int], Iterable[Turn]]]:
    """The session's calls, and what gives the turns from one ordinal to another."""
    if calls := getattr(index, "calls", None):
        return calls(session), lambda start, stop: index.turns(session, start, stop)
    turns = {turn.ordinal: turn for turn in index.turns(session)}
    return (
        (turn for turn in turns.values() if turn.role == "tool_use"),
        lambda start, stop: (turns[at] for at in range(start, stop) if at in turns),
    )


def _batches(calls: Iterable[Turn], turns: int) -> Iterator[tuple[list[Turn], int]]:
    """Calls that may have run side by side, and the ordinal at which their results end."""
    batch: list[Turn] = []
    for call in calls:
        if batch and call.ordinal - batch[0].ordinal >= min(2 * len(batch), _MAX_OPEN_CALLS):
            yield batch, call.ordinal
            batch = []
        batch.append(call)
    if batch:
        yield batch, turns


def paired(
    turns: Iterable[Turn], mentioned: Mapping[int, Sequence[Mention]]
) -> Iterator[tuple[Turn, Turn]]:
    """Each call with its result. They come in order, unless what `mentioned` has says otherwise."""
    waiting: list[Turn] = []
    for turn in turns:
        if turn.role == "tool_use":
            waiting.append(turn)
        elif turn.role == "tool_result":
            fitting = [call for call in waiting if turn.tool_name in (None, call.tool_name)]
            for action, target in mentioned.get(turn.ordinal, ()) if fitting[1:] else ():
                sign = target.partition(" ")[2] if action == "commit" else os.path.basename(target)
                fitting = [call for call in fitting if sign in call.text] or fitting
            if fitting:
                waiting.remove(fitting[0])
                # A refusal names no tool.
                if turn.is_original and (turn.tool_name or turn.ordinal in mentioned):
                    yield fitting[0], turn
