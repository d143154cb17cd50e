"""Joins the plugins' texts into one that an agent shows its model whole."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from hippo_core.app import Hippo
from hippo_core.redaction import redact
from hippo_core.sources import HookCall, HookEvent
from hippo_core.text import beginning
from hippo_core.workspace import Workspace

# Agents show their model only a preview of output over 10,000 characters.
MAX_OUTPUT_CHARACTERS = 8900


class Moment(NamedTuple):
    hook: Callable[..., Iterable[str]]
    event: HookEvent
    call: HookCall


def gathered(
    app: Hippo,
    workspace: Workspace,
    due: Sequence[Moment],
    render: Callable[[str], str],
    whole: str = "",
) -> str:
    """`whole`, and after it as much from the plugins as can be printed."""
    room = MAX_OUTPUT_CHARACTERS

    def joined(text: str) -> str:
        return f"{whole}\n\n{text}".strip()

    def fits(text: str) -> bool:
        return len(render(joined(text))) <= room

    for moment in due:
        # A late start block leaves room for the prompt's matches.
        room = MAX_OUTPUT_CHARACTERS if moment is due[-1] else MAX_OUTPUT_CHARACTERS * 2 // 3
        texts = app.plugins.call(moment.hook, app, workspace, moment.event, moment.call, fits)
        for text in filter(None, texts):
            whole = joined(_fitting(redact(text), fits))
    return whole


def _fitting(text: str, fits: Callable[[str], bool]) -> str:
    if fits(text):
        return text
    sizes = range(MAX_OUTPUT_CHARACTERS, 0, -200)
    starts = (beginning(text, size, "a hook can print no more") for size in sizes)
    return next(filter(fits, starts), "")
