"""Pairs a session's stored calls with their results, which an index keeps apart."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from hippo_core.storage import Mention, Turn

_MAX_OPEN_CALLS = 200


class Call(NamedTuple):
    turn: Turn
    folder: str | None
    result: Turn
    mentions: Sequence[Mention]
    """Those of the result."""

    def targets(self, action: str) -> list[str]:
        return [mention.target for mention in self.mentions if mention.action == action]


def calls_in(
    turns: Iterable[Turn], mentions: Iterable[tuple[int, Mention]], folder: str | None
) -> Iterator[Call]:
    """Results come in the order of their calls. A result whose call is lost stands in for it."""
    mentioned: dict[int, list[Mention]] = defaultdict(list)
    for ordinal, mention in mentions:
        mentioned[ordinal].append(mention)
    waiting: list[tuple[Turn, str | None]] = []
    interrupted = False
    for turn in turns:
        here = mentioned.get(turn.ordinal, ())
        for action, target in here:
            folder = target if action == "enter" else folder
        if turn.role == "user":
            interrupted = True
        elif turn.role == "tool_use":
            waiting = [] if interrupted else waiting[-_MAX_OPEN_CALLS:]
            waiting.append((turn, folder))
            interrupted = False
        elif turn.role == "tool_result":
            at = _answered(waiting, turn, here)
            asked = (turn, folder) if at is None else waiting.pop(at)
            # A refusal names no tool.
            if turn.is_original and (here or turn.tool_name):
                yield Call(*asked, turn, here)


def _answered(
    waiting: Sequence[tuple[Turn, str | None]], result: Turn, mentions: Sequence[Mention]
) -> int | None:
    tool = result.tool_name
    fitting = [at for at, (call, _) in enumerate(waiting) if tool in (None, call.tool_name)]
    if len(fitting) > 1:
        for action, target in mentions:
            sign = target.partition(" ")[2] if action == "commit" else os.path.basename(target)
            if action in ("commit", "edit", "read"):
                fitting = [at for at in fitting if sign in waiting[at][0].text] or fitting
    return fitting[0] if fitting else None
