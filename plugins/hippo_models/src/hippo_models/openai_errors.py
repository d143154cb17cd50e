"""Turns the many ways in which servers refuse into typed errors that hold no key."""

import re
from collections.abc import Sequence
from typing import Any

from attrs import frozen

from hippo_agent_kit.json_values import as_object
from hippo_agent_kit.overflow import CONTEXT_ADVICE, OVERFLOW
from hippo_core.models import (
    ModelAuthError,
    ModelContextError,
    ModelError,
    ModelQuotaError,
    ModelUnavailableError,
)
from hippo_core.redaction import redact
from hippo_core.text import one_line

_MAX_READ = 4000
_MAX_DETAIL = 200
_KEY_FRAGMENT = 8
_SPENT = re.compile(r"(?i)insufficient_quota|credit balance")
_BAD_KEY = re.compile(r"(?i)api.key not valid|(invalid|incorrect|valid) api.key")
_SCHEMA = re.compile(r"(?i)response_format|schema|grammar")


class RejectedError(ModelUnavailableError):
    """The server did not take the request as it was put. Another form may do."""


@frozen
class Failure:
    status: int | None
    """None where no response came."""
    message: str
    codes: str = ""

    @property
    def may_pass(self) -> bool:
        """Whether the same request is worth another try."""
        passing = self.status in (None, 408, 429, 500, 502, 503, 504, 529)
        return passing and not (self._says(_SPENT) or self._overflows or self._is_rejection)

    @property
    def _overflows(self) -> bool:
        # llama.cpp reports some overflows with the status 500.
        return self.status == 413 or (self.status != 429 and self._says(OVERFLOW))

    @property
    def _is_rejection(self) -> bool:
        return self.status in (400, 422) or (self.status in (404, 500, 501) and self._says(_SCHEMA))

    def _says(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(f"{self.codes} {self.message}"[:_MAX_READ]))

    def detail(self, secrets: Sequence[str]) -> str:
        said = without_secrets(self.message, secrets) or "no message"
        return f"HTTP {self.status}: {said}" if self.status else said

    def error(self, server: str, secrets: Sequence[str]) -> ModelError:
        detail = self.detail(secrets)
        if self.status in range(300, 400):
            return ModelUnavailableError(
                f"{server} answered with a redirect, which hippo never follows; "
                "put the final address into base_url in the model's settings"
            )
        if self.status in (401, 403) or (self.status == 400 and self._says(_BAD_KEY)):
            return ModelAuthError(
                f"{server} refused access ({detail}); "
                "check api_key_env in the model's settings, and the key in that variable"
            )
        if self.status in (402, 429) or self._says(_SPENT):
            advice = "try again when it resets, or raise it"
            return ModelQuotaError(f"{server} reached a limit ({detail}); {advice}")
        if self._overflows:
            return ModelContextError(
                f"the prompt is too long for the model at {server} ({detail}); {CONTEXT_ADVICE}"
            )
        if self._is_rejection:
            return RejectedError(
                f"{server} rejected the request ({detail}); check the model's settings"
            )
        if self.status in (404, 405):
            return ModelUnavailableError(
                f"{server} has no such model or path ({detail}); "
                "check model and base_url, which usually ends in /v1"
            )
        return ModelUnavailableError(
            f"{server} gave no reply ({detail}); look at the server's log, or try again later"
        )


def failure_in(status: int, document: Any, data: bytes) -> Failure | None:
    """What went wrong, if anything. A gateway may report it under the status 200."""
    # Gemini puts its error into a list.
    body = document[0] if isinstance(document, list) and document else document
    error = as_object(body).get("error")
    if status in range(200, 300) and not error:
        return None
    # LM Studio's error is a string, and older vLLM has the fields at the top.
    fields = error or body
    if not isinstance(fields, dict):
        return Failure(status, str(fields or data[:_MAX_READ].decode(errors="replace")))
    code = fields.get("code")
    if status < 300 and isinstance(code, int) and code in range(400, 600):
        status = code
    message = fields.get("message") or fields.get("detail") or fields
    return Failure(status, str(message), f"{code} {fields.get('type')}")


def without_secrets(text: str, secrets: Sequence[str]) -> str:
    """One short line. A server may echo a key whole, cut, escaped or with its middle starred."""
    fragments = {"***"} | {
        secret[start : start + _KEY_FRAGMENT]
        for secret in filter(None, secrets)
        for start in range(max(1, len(secret) - _KEY_FRAGMENT + 1))
    }
    words = (
        "[redacted:key]" if any(fragment in word for fragment in fragments) else word
        for word in text[:_MAX_READ].split()
    )
    printable = "".join(filter(str.isprintable, " ".join(words)))
    return one_line(redact(printable), _MAX_DETAIL)
