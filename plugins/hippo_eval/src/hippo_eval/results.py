"""What a measurement reports."""

from collections.abc import Mapping, Sequence

from attrs import frozen


@frozen
class Result:
    measure: str
    cases: int
    figures: Mapping[str, float | None]
    """Shares are floats and counts are ints. None where there was nothing to divide by."""
    misses: Sequence[str] = ()


def share(part: float, whole: int) -> float | None:
    return round(part / whole, 3) if whole else None
