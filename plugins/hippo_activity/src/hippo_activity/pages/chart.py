"""The bars and the scale of a chart of days."""

from collections.abc import Sequence
from math import ceil, floor, log10
from typing import NamedTuple

from hippo_activity.days import Day, duration


class Bar(NamedTuple):
    day: Day
    share: float
    """Of the chart's height."""
    amount: str


class Chart(NamedTuple):
    bars: list[Bar]
    ticks: list[tuple[str, float]]
    """Each label, with its share of the height."""


def chart_of(days: Sequence[Day], measure: str) -> Chart:
    amounts: list[int] = [getattr(day.total, measure) for day in days]
    top = _top(amounts, measure)
    bars = [Bar(d, n / top, written(n, measure)) for d, n in zip(days, amounts, strict=True)]
    return Chart(bars, [(written(top, measure), 1), (written(top // 2, measure), 0.5)])


def written(amount: int, measure: str) -> str:
    return duration(amount).removesuffix(" 0 min") if measure == "work_seconds" else f"{amount:,}"


def _top(amounts: Sequence[int], measure: str) -> int:
    """The top of the scale: twice a round number."""
    half = max(max(amounts) / 2, 1)
    unit = 1 if measure != "work_seconds" else 3600 if half > 1800 else 60
    step: int = unit * 10 ** max(0, floor(log10(half / unit)))
    return 2 * step * ceil(half / step)
