"""Fits the parts of a context into its budget."""

from collections.abc import Sequence
from typing import NamedTuple

from hippo_core.errors import HippoError
from hippo_core.text import count, estimate_tokens

_ROOM_FOR_OMISSIONS = 30


class Part(NamedTuple):
    kind: str
    """`warning`, `entry`, `required`, `session`, or the kind of a match: `note`, `turn`."""
    ref: str
    """The path or id that it came from."""
    text: str
    heading: str = ""
    """Printed once, above the parts that share it."""


class Context(NamedTuple):
    parts: Sequence[Part]
    omitted: int = 0

    @property
    def text(self) -> str:
        blocks: list[str] = []
        heading = None
        for part in self.parts:
            if part.heading and part.heading == heading:
                blocks[-1] += f"\n{part.text}"
            else:
                blocks.append(f"{part.heading}\n{part.text}".strip())
            heading = part.heading
        if self.omitted:
            blocks.append(f"({count(self.omitted, 'item')} omitted for space; try `hippo recall`.)")
        return "\n\n".join(blocks)

    @property
    def tokens(self) -> int:
        return estimate_tokens(self.text)


def fit(required: Sequence[Part], optional: Sequence[Part], budget: int) -> Context:
    """All of `required`, then each optional part that fits whole."""
    if (needed := Context(required).tokens) > budget:
        raise HippoError(
            f"the required parts need {needed} tokens and the budget is {budget}; shorten the "
            "entry note's opening, list fewer required_notes or raise context_tokens"
        )
    return _fill([*required, *optional], set(range(len(required))), budget)


def fit_most(parts: Sequence[Part], budget: int) -> Context:
    """As many parts as fit, for a hook, which must not fail. Warnings and the id always stay."""
    kept = {at for at, part in enumerate(parts) if part.kind in ("warning", "session")}
    return _fill(parts, kept, budget)


def _fill(parts: Sequence[Part], kept: set[int], budget: int) -> Context:
    if Context(parts).tokens <= budget:
        return Context(parts)

    def chosen(places: set[int]) -> list[Part]:
        return [parts[at] for at in sorted(places)]

    for at in range(len(parts)):
        if Context(chosen(kept | {at})).tokens <= budget - _ROOM_FOR_OMISSIONS:
            kept.add(at)
    return Context(chosen(kept), len(parts) - len(kept))
