"""What a check found, and how several findings become one row."""

from collections.abc import Sequence
from typing import Literal

from hippo_core.providers import Check

Finding = tuple[Literal["ok", "warn", "problem"], str]

_SHOWN = 5


def summary(problems: Sequence[str], warnings: Sequence[str], fine: str) -> list[Finding]:
    found: list[Finding] = [("problem", problem) for problem in problems]
    found += (("warn", warning) for warning in warnings)
    return found or [("ok", fine)]


def as_row(name: str, findings: Sequence[Finding]) -> Check:
    """The worst come first, and what is fine shows only if nothing else does."""
    problems = [detail for status, detail in findings if status not in ("ok", "warn")]
    details = problems + [detail for status, detail in findings if status == "warn"]
    if not details:
        return Check(name, "ok", "; ".join(detail for _, detail in findings))
    if len(details) > _SHOWN + 1:
        details = [*details[:_SHOWN], f"and {len(details) - _SHOWN:,} more"]
    return Check(name, "problem" if problems else "warn", "; ".join(details))
