"""A row of the benchmark's table."""

from typing import NamedTuple

from harness import Timing

BARE = "`python -c pass`"


class Row(NamedTuple):
    name: str
    measured: str
    against: str
    figure: float
    target: float
    unit: str = "x"


def timed(name: str, timing: Timing, target: float, against: str = BARE) -> Row:
    baseline = f"{against}, {duration(timing.baseline)}"
    return Row(name, duration(timing.seconds), baseline, timing.ratio, target)


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.0f} ms"
