"""What a model is shown of a session: all that was said, and a short line for what was done."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from hippo_core.storage import Mention, Turn
from hippo_core.text import one_line
from hippo_core.work import paired
from hippo_dream.window import SessionSoFar, Window

_SHORT = 120
_CAUSE = re.compile(r"\bFAIL|\bERROR|(?i:(?:error|fatal|panic|exception):|failed|denied|not found)")


class Line(NamedTuple):
    turn: Turn
    kind: str
    """`human`, `agent`, `plan`, `briefing`, `edit`, `commit`, `failed` or `moved`."""
    text: str

    @property
    def row_text(self) -> str:
        """As a pass is shown it, whose rows name no kind."""
        return self.text if self.turn.is_prose else f"{self.kind}: {self.text}"


def lines_of(window: Window, session: SessionSoFar, start: int) -> list[Line]:
    """From that ordinal on, and in the order of their ordinals."""
    turns = window.turns(session, start)
    mentioned: dict[int, list[Mention]] = defaultdict(list)
    for ordinal, mention in window.app.index.mentions(session.id) if turns else ():
        mentioned[ordinal].append(mention)
    calls = {result.ordinal: call for call, result in paired(turns, mentioned)}
    lines: list[Line] = []
    for turn in turns:
        for kind, text in _about(session, turn, mentioned[turn.ordinal], calls):
            # An agent changes one file in many small steps.
            if turn.is_prose or not lines or (kind, text) != lines[-1][1:]:
                lines.append(Line(turn, kind, text))
        if repository := _other_repository(window, session, mentioned[turn.ordinal]):
            lines.append(Line(turn, "moved", f"into another repository, {repository}"))
    return lines


def _about(
    session: SessionSoFar, turn: Turn, mentions: Sequence[Mention], calls: Mapping[int, Turn]
) -> Iterator[tuple[str, str]]:
    if turn.is_prose:
        yield _speaker(turn, mentions), turn.text
        return
    if files := [_shortened(session, m.target) for m in mentions if m.action == "edit"]:
        yield "edit", one_line(", ".join(files), 2 * _SHORT)
    for mention in mentions:
        if mention.action == "commit":
            yield "commit", one_line(mention.target, _SHORT)
    if turn.failed:
        call = calls.get(turn.ordinal)
        asked = _shortened(session, call.text.partition("\n")[0]) if call else turn.tool_name
        yield "failed", f"{one_line(asked or '', _SHORT)} => {_cause(turn.text)}"


def _speaker(turn: Turn, mentions: Sequence[Mention]) -> str:
    if turn.origin == "human":
        return "human"
    if turn.role == "assistant":
        return "agent"
    return "plan" if any(mention.action == "plan" for mention in mentions) else "briefing"


def _shortened(session: SessionSoFar, text: str) -> str:
    folder = session.indexed and session.indexed.cwd
    return text.replace(f"{folder}/", "") if folder else text


def _cause(output: str) -> str:
    """From the first line that names a fault, or else the end."""
    found = _CAUSE.search(output)
    start = output.rfind("\n", 0, found.start()) + 1 if found else max(0, len(output) - _SHORT)
    return one_line(output[start:], _SHORT + 40)


def _other_repository(
    window: Window, session: SessionSoFar, mentions: Sequence[Mention]
) -> str | None:
    for mention in mentions:
        if mention.action == "enter" and session.indexed and not session.indexed.elsewhere:
            checkout = window.app.checkout(Path(mention.target))
            if checkout and window.app.project(checkout.root) != window.project:
                return checkout.project.name
    return None
