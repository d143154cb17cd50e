"""Puts turns in the order in which they happened, which their ordinals need not have."""

from collections.abc import Iterable

from hippo_core.storage import Index, Turn


def in_reading_order(turns: Iterable[Turn]) -> list[Turn]:
    """A message that was typed mid-turn, or that only a later reading found, goes to its time."""
    ordered: list[Turn] = []
    for turn in turns:
        place, is_said = len(ordered), turn.role == "user" and turn.is_original
        while is_said and place and ordered[place - 1].ts > turn.ts:
            place -= 1
        ordered.insert(place, turn)
    return ordered


def turns_near(index: Index, session: str, ordinal: int, reach: int) -> list[Turn]:
    """The turn and up to `reach` on either side of it, in reading order."""
    turns = in_reading_order(index.turns(session))
    place = next((n for n, turn in enumerate(turns) if turn.ordinal == ordinal), ordinal)
    return turns[max(0, place - reach) : place + reach + 1]
