"""What hippo relies on in each kind of provider, as pytest classes. Needs pytest.

Subclass one under a name that starts with `Test`, and add the fixtures that its docstring lists.
"""

# ruff: noqa: E402
import pytest

# Before the imports, so that a failed assertion shows its values.
pytest.register_assert_rewrite(
    *(
        f"{__name__}.{suite}"
        for suite in ("agent_hooks", "index", "model", "reviewer", "source", "store")
    )
)

from hippo_core.testing.contracts.agent_hooks import AgentHooksContract
from hippo_core.testing.contracts.base import provided
from hippo_core.testing.contracts.index import IndexContract
from hippo_core.testing.contracts.model import ModelContract, Service
from hippo_core.testing.contracts.reviewer import ReviewerContract
from hippo_core.testing.contracts.source import SourceContract
from hippo_core.testing.contracts.store import ReadOnlyStoreContract, StoreContract

__all__ = [
    "AgentHooksContract",
    "IndexContract",
    "ModelContract",
    "ReadOnlyStoreContract",
    "ReviewerContract",
    "Service",
    "SourceContract",
    "StoreContract",
    "provided",
]
