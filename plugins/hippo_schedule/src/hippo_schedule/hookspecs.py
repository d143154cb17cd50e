"""The hooks that other plugins implement to join the schedule."""

# mypy: disable-error-code="empty-body"
from collections.abc import Iterable

from hippo_core.app import Hippo
from hippo_core.providers import OnFailure, hookspec


@hookspec(str, OnFailure.WARN)
def hippo_nightly_model_users(app: Hippo) -> Iterable[str]:
    """Name what of yours will call a model in the nightly run, for the notice about costs."""
