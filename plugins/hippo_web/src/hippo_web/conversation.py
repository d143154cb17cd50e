"""A session's turns as a conversation: messages, with the work between them folded."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from hippo_core.app import Hippo
from hippo_core.history import in_reading_order
from hippo_core.storage import Session, Turn
from hippo_core.text import one_line
from hippo_core.work import paired
from hippo_web.highlighting import Finder, marked
from hippo_web.rendering import render_message
from hippo_web.session_titles import speaker

_MESSAGES_A_PAGE, _MOST_TURNS_A_PAGE = 100, 600
_MESSAGE_CHARACTERS, _TOOL_CHARACTERS = 12_000, 3000


class Shown(NamedTuple):
    turn: Turn
    speaker: str
    body: Markup
    cut: int
    """How many characters were left off."""


class Step(NamedTuple):
    """A call with its result, or a turn alone that nobody said."""

    name: str
    summary: str
    turns: Sequence[Shown]

    @property
    def failed(self) -> bool:
        return any(shown.turn.failed for shown in self.turns)

    def holds(self, ordinal: int | None) -> bool:
        return any(shown.turn.ordinal == ordinal for shown in self.turns)


class Block(NamedTuple):
    """A message, or the steps between two messages."""

    message: Shown | None = None
    steps: Sequence[Step] = ()

    @property
    def tally(self) -> str:
        names = Counter(step.name for step in self.steps).most_common()
        return ", ".join(name if count == 1 else f"{name} ({count})" for name, count in names)

    def holds(self, ordinal: int | None) -> bool:
        return any(step.holds(ordinal) for step in self.steps)


def turns_a_page(app: Hippo, session: Session) -> int:
    """Folded turns take little room, so a session of mostly those gets more to a page."""
    said = app.index.around(session.id, 0, _MESSAGES_A_PAGE)
    reach = said[-1].ordinal if len(said) >= _MESSAGES_A_PAGE else _MOST_TURNS_A_PAGE
    return min(max(reach // _MESSAGES_A_PAGE, 1) * _MESSAGES_A_PAGE, _MOST_TURNS_A_PAGE)


class Reading(NamedTuple):
    app: Hippo
    session: Session
    wanted: int | None
    """The turn that was asked for, which is shown whole and with what `find` matches marked."""
    find: Finder | None

    def blocks(self, start: int, stop: int) -> Iterator[Block]:
        turns = in_reading_order(self.app.index.turns(self.session.id, start, stop))
        for is_message, run in groupby(turns, _is_message):
            if is_message:
                yield from (Block(self._shown(turn)) for turn in run)
            else:
                yield Block(steps=list(self._steps(list(run))))

    def _steps(self, turns: Sequence[Turn]) -> Iterable[Step]:
        results = {call.ordinal: result for call, result in paired(turns, {})}
        answers = {result.ordinal for result in results.values()}
        for turn in turns:
            if turn.ordinal not in answers:
                both = filter(None, (turn, results.get(turn.ordinal)))
                name = turn.tool_name if turn.role == "tool_use" else None
                yield Step(name or speaker(turn), self._summary(turn), [*map(self._shown, both)])

    def _summary(self, turn: Turn) -> str:
        text = turn.text[:1000]
        # Every path would begin alike, and fill the line before its file is named.
        if folder := re.escape(self.session.cwd or ""):
            text = re.sub(rf"^cd {folder}(?:\n| && |; )|{folder}/", "", text)
        return one_line(self.app.hide_folders(text), 140)

    def _shown(self, turn: Turn) -> Shown:
        # Before it is cut, parsed or marked, any of which can split a path.
        text = whole = self.app.hide_folders(turn.text)
        find = self.find if turn.ordinal == self.wanted else None
        if turn.ordinal != self.wanted:
            text = whole[: _MESSAGE_CHARACTERS if _is_message(turn) else _TOOL_CHARACTERS]
        if _is_message(turn):
            body = render_message(text, find)
        else:
            body = marked(text, find(text) if find else ())
        return Shown(turn, speaker(turn), body, len(whole) - len(text))


def _is_message(turn: Turn) -> bool:
    return turn.is_prose and turn.origin != "system"
