"""What a plugin implements so that recall also finds texts by what they mean."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol

from hippo_core.storage import Redacted, Scope, Turn

_ASIDE_CHARACTERS = 160


def is_brief(turn: Turn) -> bool:
    """Before a tool call, such a turn only says what the agent is about to do."""
    return turn.role == "assistant" and len(turn.text) <= _ASIDE_CHARACTERS


class Likeness(NamedTuple):
    """How like a query each text is: about 0 if unrelated, and 1 if the same."""

    turns: Mapping[tuple[str, int], float]
    """By session and ordinal."""
    texts: Mapping[Redacted, float]
    """It lacks those that are not embedded yet."""
    enough: float
    """From here on, a text is a hit even if it shares no word with the query."""


class Meaning(Protocol):
    """Measures likeness with a model; hippo does the ranking."""

    @property
    def name(self) -> str:
        """The model's."""

    def update(self, texts: Sequence[Redacted], progress: Callable[[str, int, int], None]) -> None:
        """Catch up with the index, and with `texts`: all notes and items. Only this downloads."""

    def compare(self, query: Redacted, texts: Sequence[Redacted], scope: Scope | None) -> Likeness:
        """With `texts` and, given a scope, its original prose turns. Never wait for a writer."""

    def scratch_settings(self) -> Mapping[str, object]:
        """What gives a scratch machine the same search, with no download."""
