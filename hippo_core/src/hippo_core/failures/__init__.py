"""Reads from a failed call's output why it failed."""

from hippo_core.failures.causes import Cause, causes_in
from hippo_core.failures.output import is_verdict, lines_of

__all__ = ["Cause", "causes_in", "is_verdict", "lines_of"]
