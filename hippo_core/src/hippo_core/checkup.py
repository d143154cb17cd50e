"""The rows of `hippo doctor`, for plugins."""

from hippo_core.app import Hippo
from hippo_core.doctor import examine
from hippo_core.providers import Check

__all__ = ["checks"]


def checks(app: Hippo) -> list[Check]:
    """Calls no model. It reads every note and runs the installed hooks, so it can take seconds."""
    return list(examine(app))
