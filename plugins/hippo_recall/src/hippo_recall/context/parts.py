"""Fits the parts of a context into its budget."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.text import count, estimate_tokens
from hippo_recall.deliveries import record_delivery

if TYPE_CHECKING:
    from hippo_core.recallable import Asking, Item

READ_THESE = "Read these before you start:"
_MOST_MATCHES = {"note": 5, "turn": 3}
_ROOM_FOR_OMISSIONS = 20


class Part(NamedTuple):
    kind: str
    """`warning`, `entry`, `required`, `plugin`, `session`, or a match's kind, such as `note`."""
    ref: str
    """The path or id that it came from."""
    text: str
    heading: str = ""
    """Printed once, above the parts that share it."""
    item: Item | None = None
    strength: float = inf
    """Where not all parts fit, the stronger get the room. Only a match has a finite one."""


class Context(NamedTuple):
    parts: Sequence[Part]
    omitted: int = 0
    says_omitted: bool = True
    """False where the budget has no room even for that line."""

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
        if self.omitted and self.says_omitted:
            items = count(self.omitted, "item")
            blocks.append(f"(At least {items} omitted for space; try `hippo recall`.)")
        return "\n\n".join(blocks)

    @property
    def tokens(self) -> int:
        return estimate_tokens(self.text)

    def record(self, app: Hippo, session: str | None, by: str) -> None:
        """Keep references to the parts, for `hippo xray`."""
        if session and self.parts:
            parts = ((part.kind, part.ref, estimate_tokens(part.text)) for part in self.parts)
            record_delivery(app, session, by, parts)

    def delivered(self, app: Hippo, asking: Asking) -> None:
        """Tell plugins which of their items the session was given."""
        if items := [part.item for part in self.parts if part.item]:
            from hippo_recall.search.offered import offered_records

            for offered in offered_records(app, asking):
                offered.delivered(items)


def fit(required: Sequence[Part], optional: Sequence[Part], budget: int) -> Context:
    """All of `required`, then each optional part that fits whole."""
    if (needed := Context(required).tokens) > budget:
        raise HippoError(
            f"what every session is handed needs {needed} tokens and the budget is {budget}; "
            "shorten the entry note's opening, list fewer required_notes or raise context_tokens"
        )
    return _fill([*required, *optional], set(range(len(required))), budget)


def fit_most(parts: Sequence[Part], budget: int) -> Context:
    """As many parts as fit, for a hook, which must not fail. Warnings and the id always stay."""
    kept = {at for at, part in enumerate(parts) if part.kind in ("warning", "session")}
    context = _fill(parts, kept, budget)
    if any(part.kind == "entry" and part not in context.parts for part in parts):
        return _fill([_by_path(p) if p.kind == "entry" else p for p in parts], kept, budget)
    return context


def _by_path(part: Part) -> Part:
    return Part("required", part.ref, f"- {part.ref}", READ_THESE)


def _fill(parts: Sequence[Part], kept: set[int], budget: int) -> Context:
    def chosen(places: set[int]) -> list[Part]:
        return [parts[at] for at in sorted(places)]

    def within(places: set[int], room: int) -> bool:
        kinds = Counter(parts[at].kind for at in places)
        few = all(kinds[kind] <= most for kind, most in _MOST_MATCHES.items())
        return few and Context(chosen(places)).tokens <= room

    if within(set(range(len(parts))), budget):
        return Context(parts)
    for at in sorted(range(len(parts)), key=lambda at: -parts[at].strength):
        if within(kept | {at}, budget - _ROOM_FOR_OMISSIONS):
            kept.add(at)
    context = Context(chosen(kept), len(parts) - len(kept))
    return context._replace(says_omitted=context.tokens <= budget)
