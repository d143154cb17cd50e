"""What a model backend implements: one stateless request, one reply."""

from collections.abc import Mapping
from typing import Any, Protocol

from attrs import frozen

from hippo_core.errors import HippoError


@frozen
class Request:
    system: str
    prompt: str
    schema: Mapping[str, Any] | None = None
    """JSON Schema of the reply. A backend may enforce it; hippo checks the reply either way."""


@frozen
class Reply:
    text: str
    input_tokens: int = 0
    """Zero where the backend cannot tell; hippo then estimates."""
    output_tokens: int = 0


class ModelBackend(Protocol):
    """A model with no tools, no files and no memory of earlier requests."""

    def complete(self, request: Request) -> Reply:
        """Answer, or raise a `ModelError` whose message holds no key."""

    def describe(self) -> str:
        """How the model is called, for receipts that a team shares: no key and no home path."""

    def account(self) -> str:
        """Who pays for a call, in a few words. Makes no call.

        Raises a `ModelError` if a call could not work, such as when the program is missing.
        """


class ModelError(HippoError):
    """The model gave no reply."""


class ModelAuthError(ModelError):
    """The login or key was refused. A dream stops at the first one."""


class ModelQuotaError(ModelError):
    """A rate or spending limit was reached. A dream stops at the first one."""


class ModelTimeoutError(ModelError):
    """No reply came in time."""


class ModelContextError(ModelError):
    """The prompt does not fit the model's context window."""


class ModelTruncatedError(ModelError):
    """The reply was cut off before its end."""


class ModelUnavailableError(ModelError):
    """The program or server is missing, down or broken."""
