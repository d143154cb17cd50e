"""Turns what a model program printed into a reply, or into an error that holds no secret."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from attrs import frozen

from hippo_agent_kit.json_values import as_object, count_at, parse_json
from hippo_agent_kit.overflow import CONTEXT_ADVICE, OVERFLOW
from hippo_core.models import (
    ModelAuthError,
    ModelContextError,
    ModelError,
    ModelQuotaError,
    ModelUnavailableError,
    Reply,
)
from hippo_core.redaction import redact

_MAX_DETAIL = 300
_SECRET_VARIABLE = re.compile("KEY|TOKEN|SECRET|PASSWORD")
_AUTH = re.compile(
    r"(?i)not logged in|/login|authenticat|unauthorized|invalid (x-)?api.key"
    r"|sign in again|authorization is required"
)
_QUOTA = re.compile(
    r"(?i)(rate|usage).limit|hit your .*limit|quota|credit balance|too many req"
    r"|resource.(has been )?exhausted|exhausted your capacity"
)

_COMPLAINT = re.compile(r"(?i)error|fail|exceed|too (long|large)|ran out")
_LAST_LINES = 3


@frozen
class Output:
    """What a program left when it ended."""

    program: str
    code: int
    stdout: str
    stderr: str

    @cached_property
    def result(self) -> Mapping[str, Any] | None:
        """Stdout, if it is a JSON object that wraps a reply or reports an error."""
        match parse_json(self.stdout):
            # A program that is set to be verbose lists its events, with the result last.
            case [*_, {"type": "result"} as last]:
                return dict(last)
            case {"result": _} | {"is_error": True} as whole:
                return dict(whole)
        return None

    @cached_property
    def events(self) -> list[dict[str, Any]]:
        """The lines of stdout that are JSON objects."""
        return list(filter(None, (as_object(parse_json(line)) for line in self.stdout.split("\n"))))

    def saying(self, cause: str) -> "Output":
        """For the `error` of a program that prints events: their `cause`, or else stderr.

        The events themselves may echo the prompt, whose words must not decide the kind of error.
        """
        return Output(self.program, self.code, "", f"Error: {cause}" if cause else self.stderr)

    @property
    def failed(self) -> bool:
        return self.code != 0 or bool(self.result and self.result.get("is_error"))

    def reply(self) -> Reply:
        """The wrapped reply with its token counts, or else all of stdout."""
        if self.result is None:
            return Reply(self.stdout)
        text, usage = self.result.get("result"), self.result.get("usage")
        read = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
        return Reply(
            text if isinstance(text, str) else json.dumps(text, ensure_ascii=False),
            input_tokens=sum(count_at(usage, key) for key in read),
            output_tokens=count_at(usage, "output_tokens"),
        )

    def error(self, *, login: str, otherwise: str, secrets: Iterable[str] = ()) -> ModelError:
        """The failure as a typed error, with the next step for a refused login or for the rest.

        Should the program have printed one of `secrets`, the message leaves it out.
        """
        result = self.result or {}
        said = result.get("result") or result.get("errors") or self.stderr.strip() or self.stdout
        detail = _one_safe_line(str(said), secrets) or f"exit code {self.code} and no message"
        status = result.get("api_error_status")
        if status == 413 or (status not in (401, 402, 403, 429) and self._overflows):
            return ModelContextError(
                f"the prompt is too long for {self.program} ({detail}); {CONTEXT_ADVICE}"
            )
        if status in (401, 403) or (status != 429 and _AUTH.search(detail)):
            return ModelAuthError(f"{self.program} has no valid login ({detail}); {login}")
        if status in (402, 429) or _QUOTA.search(detail):
            advice = "try again when it resets, or raise it"
            return ModelQuotaError(f"{self.program} reached a limit ({detail}); {advice}")
        return ModelUnavailableError(f"{self.program} gave no reply ({detail}); {otherwise}")

    @property
    def _overflows(self) -> bool:
        """By its last complaint. Before that, programs echo the prompt and log their window."""
        result = self.result or {}
        for text in (result.get("result") or result.get("errors"), self.stderr, self.stdout):
            lines = str(text or "").strip().splitlines()[-_LAST_LINES:]
            for line in list(filter(_COMPLAINT.search, lines))[-1:]:
                if OVERFLOW.search(line) and not _QUOTA.search(line):
                    return True
        return False


def _one_safe_line(text: str, secrets: Iterable[str]) -> str:
    inherited = [value for name, value in os.environ.items() if _SECRET_VARIABLE.search(name)]
    for secret in (*secrets, *inherited):
        if len(secret) >= 8:  # shorter values are switches and counts
            text = text.replace(secret, "[redacted:secret]")
    line = " ".join("".join(c if c.isprintable() else " " for c in redact(text)).split())
    half = _MAX_DETAIL // 2
    return line if len(line) <= _MAX_DETAIL else f"{line[:half]} … {line[-half:]}"
