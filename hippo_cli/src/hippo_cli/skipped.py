"""Which of the records that ingest passed over a person should hear of.

Agents gain new kinds of bookkeeping all the time, and that is no fault.
"""

from collections import Counter
from collections.abc import Mapping

from hippo_core.sources import UNKNOWN_BOOKKEEPING, UNKNOWN_RECORD


def is_unknown(cause: str) -> bool:
    """Every other cause is damage."""
    return cause.startswith((UNKNOWN_RECORD, UNKNOWN_BOOKKEEPING))


def is_unread_format(skipped: Mapping[str, int], *, has_turns: bool) -> bool:
    """Whether a transcript seems to hold a conversation of which nothing was understood."""
    return not has_turns and any(cause.startswith(UNKNOWN_RECORD) for cause in skipped)


def by_cause(skipped: Mapping[str, int]) -> str:
    return ", ".join(f"{cause}: {times:,}" for cause, times in Counter(skipped).most_common())
