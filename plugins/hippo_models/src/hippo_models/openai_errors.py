"""Turns the many ways in which servers refuse into typed errors that hold no key."""

import re
from collections.abc import Sequence
from typing import Any

from attrs import frozen

from hippo_agent_kit.json_values import as_object, text_at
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
_SPENT = re.compile(r"(?i)insufficient_quota|credit balance|key limit exceeded")
_MODERATED = re.compile(r"(?i)moderation|flagged|content.(filter|policy)|request blocked")
_OVER_A_MINUTES_LIMIT = re.compile(r"(?i)request too large")
_BAD_KEY = re.compile(r"(?i)api.key not valid|(invalid|incorrect|valid) api.key")
_SCHEMA = re.compile(r"(?i)response_format|schema|grammar|strict\b")


class RejectedError(ModelUnavailableError):
    """The server did not take the request as it was put. Another form may do."""


@frozen
class Failure:
    status: int | None
    """None where no response came, or where it broke off without a code."""
    message: str
    codes: str = ""

    @property
    def may_pass(self) -> bool:
        """Whether the same request is worth another try."""
        passing = self.status in (None, 408, 429, 500, 502, 503, 504, 529)
        return passing and not (self._says(_SPENT) or self._overflows or self._is_rejection)

    @property
    def _overflows(self) -> bool:
        if self.status == 429:
            # No wait helps a prompt that has more tokens than OpenAI allows in a minute.
            return self._says(_OVER_A_MINUTES_LIMIT)
        # llama.cpp reports some overflows with the status 500.
        return self.status == 413 or self._says(OVERFLOW)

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
        if self.status in (400, 403) and self._says(_MODERATED):
            return ModelUnavailableError(
                f"{server} refused this prompt for its content ({detail}); "
                "if that goes on, choose a model without moderation"
            )
        if self.status == 402 or self._says(_SPENT):
            advice = "add credit to the account, or raise the key's spending limit"
            return ModelQuotaError(f"{server} has no credit left for this key ({detail}); {advice}")
        if self.status in (401, 403) or (self.status == 400 and self._says(_BAD_KEY)):
            return ModelAuthError(
                f"{server} refused access ({detail}); "
                "check api_key_env in the model's settings, and the key in that variable"
            )
        if self.status == 429 and not self._overflows:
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
        return _failure_in_choice(as_object(body).get("choices"))
    # LM Studio's error is a string, and older vLLM has the fields at the top.
    return _failure(status, error or body, data)


def _failure_in_choice(choices: Any) -> Failure | None:
    """OpenRouter has sent its 200 by the time that a provider fails in mid-reply."""
    choice = as_object(choices[0] if isinstance(choices, list) and choices else None)
    error, ending = choice.get("error"), choice.get("finish_reason")
    if ending in ("error", "network_error") or (error and ending != "stop"):
        return _failure(None, error or "the reply broke off", b"")
    return None


def _failure(status: int | None, fields: Any, data: bytes) -> Failure:
    if not isinstance(fields, dict):
        return Failure(status, str(fields or data[:_MAX_READ].decode(errors="replace")))
    code = fields.get("code")
    if (status is None or status < 300) and isinstance(code, int) and code in range(400, 600):
        status = code
    message = fields.get("message") or fields.get("detail") or fields
    # OpenRouter says only that the provider failed, and keeps the provider's words apart.
    metadata = as_object(fields.get("metadata"))
    said = f"{message} {text_at(metadata, 'raw')}".strip()
    return Failure(status, said, " ".join([str(code), str(fields.get("type")), *metadata]))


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
