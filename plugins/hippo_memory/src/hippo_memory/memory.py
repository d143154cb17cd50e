"""A memory, and how strong it is at a given time."""

import math
from datetime import datetime, timedelta
from fnmatch import fnmatchcase
from typing import Literal, NamedTuple

from hippo_core.storage import Redacted

Confidence = Literal["verified", "observed", "inferred"]
Status = Literal["active", "archived", "merged"]

HALF_LIFE_DAYS, ERROR_HALF_LIFE_DAYS, DAYS_PER_RECALL = 7.0, 14.0, 2.0
AT_RISK, FADED = 0.2, 0.05
STALE_DAYS = 30
SUPERSEDED = "superseded"

# A shared copy records only its project, so one of a captured error is known by hippo's wording.
IS_TOOL_OUTPUT = (
    "(source = 'capture' OR source GLOB 'shared:*' AND text GLOB 'Tool ''*'' failed: *')"
)
"""`Memory.is_tool_output`, as a condition in SQL."""


class Memory(NamedTuple):
    id: str
    text: Redacted
    created: datetime
    last_used: datetime
    half_life_days: float = HALF_LIFE_DAYS
    tags: tuple[str, ...] = ()
    pinned: bool = False
    confidence: Confidence = "verified"
    reporter: str = "cli"
    """`human`, `cli` or an agent's name."""
    source: str = "remember"
    """How it arrived, such as `remember`, `capture`, `git:<commit>` or `shared:<project>`."""
    session: str | None = None
    retrievals: int = 0
    good: int = 0
    bad: int = 0
    status: Status = "active"
    merged_into: str | None = None

    @property
    def is_error(self) -> bool:
        return "error" in self.tags

    @property
    def is_superseded(self) -> bool:
        return self.status == "archived" and SUPERSEDED in self.tags

    @property
    def is_tool_output(self) -> bool:
        """Nobody vouched for such a text, so it goes only to those who search for it."""
        is_copy = self.source.startswith("shared:") and fnmatchcase(self.text, "Tool '*' failed: *")
        return self.source == "capture" or is_copy

    @property
    def part_tag(self) -> str:
        """Marks what was split off from this memory, which is forgotten with it."""
        return f"part-of-{self.id}"

    @property
    def held_a_secret(self) -> bool:
        return any("[redacted:" in text for text in (self.text, *self.tags))

    @property
    def reward(self) -> float:
        """What outcomes multiply the half-life by: between a half and one and a half."""
        return 1 + 0.5 * (self.good - self.bad) / (self.good + self.bad + 1)

    @property
    def practice(self) -> float:
        """What recalls multiply the strength by."""
        return 1 + 0.1 * math.log2(self.retrievals + 1)

    @property
    def days_to_fade(self) -> float:
        """From its last use until it falls below `FADED`, were it not pinned."""
        return self.half_life_days * self.reward * math.log2(self.practice / FADED)

    def idle_days(self, now: datetime) -> float:
        """Never negative, whatever the clock did."""
        return max(0.0, (now - self.last_used) / timedelta(days=1))

    def decay(self, now: datetime) -> float:
        return math.pow(0.5, self.idle_days(now) / (self.half_life_days * self.reward))

    def strength(self, now: datetime) -> float:
        return 1.0 if self.pinned else min(1.0, self.decay(now) * self.practice)

    def standing(self, now: datetime) -> str:
        """Its confidence, or `stale` for an unverified one that has long gone unused."""
        doubtful = self.confidence != "verified" and not self.pinned
        return "stale" if doubtful and self.idle_days(now) > STALE_DAYS else self.confidence

    def used(self, now: datetime) -> "Memory":
        """With its decay started afresh, and out of the archive unless it is superseded."""
        if self.is_superseded:
            return self
        status = "active" if self.status == "archived" else self.status
        return self._replace(last_used=max(self.last_used, now), status=status)

    def recalled(self, now: datetime) -> "Memory":
        return self.used(now)._replace(
            retrievals=self.retrievals + 1, half_life_days=self.half_life_days + DAYS_PER_RECALL
        )
