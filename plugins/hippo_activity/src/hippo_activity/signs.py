"""Picks the cause of a failure that may be worth a report. A miss beats a false alarm."""

import re

from hippo_core.failures import Cause, causes_in
from hippo_core.storage import Turn

_OBSTACLE = re.compile(
    r"(?i)not found|no such|denied|refused|timed out|: (?:cannot|could not|unable to|failed to) "
)
# An agent's slips with its own tools, and what the harness says of a call.
_SLIP = re.compile(
    r"""has\ not\ been\ read | string\ to\ replace | file\ does\ not\ exist | apply_patch
    | (?:command|request)\ timed\ out | could\ not\ apply
    | \bhook\b.*\b(?:denied|blocked) | :\w+\ hook\ error""",
    re.VERBOSE | re.IGNORECASE,
)
_BLOCKED = re.compile(r"\bhook\b|\bblocked\b|\bwas denied\b|tool_use_error", re.IGNORECASE)
_FEWEST_WORDS = 3


def main_cause(output: str) -> Cause | None:
    """The first. A test that fails in the course of the work has none."""
    for cause in () if "<tool_use_error>" in output else causes_in(output):
        is_error = _OBSTACLE.search(cause.text) or cause.kind != "remark"
        is_telling = len(cause.text.split()) >= _FEWEST_WORDS and not _SLIP.search(cause.text)
        if is_error and is_telling and cause.kind != "assertion":
            return cause
    return None


def was_blocked(result: Turn) -> bool:
    """Whether the harness kept the call from running. One that ran has an exit code."""
    opening = result.text[:120].partition("\n")[0]
    return result.failed and bool(_BLOCKED.search(opening))
