"""Posts a request to a chat completions server, and tries again where that can help."""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC
from email.utils import parsedate_to_datetime
from typing import Any

import anyio
import httpx

from hippo_agent_kit.json_values import parse_json
from hippo_core import clock
from hippo_core.models import ModelAuthError, ModelQuotaError, ModelUnavailableError
from hippo_core.providers import Settings
from hippo_models.openai_errors import Failure, failure_in, without_secrets
from hippo_models.settings import DEFAULT_RETRIES

_MAX_RESPONSE_MB = 16
_LONGEST_WAIT = 60
_FIRST_WAIT = 0.5
_FIRST_WAIT_AT_A_LIMIT = 20
"""Limits count by the minute, which the two retries of the default then outlast."""
_CONNECT_TIMEOUT = 15
_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|::1|0\.0\.0\.0")


class Server:
    def __init__(self, settings: Settings) -> None:
        base = settings["base_url"].strip().rstrip("/").removesuffix("/chat/completions")
        try:
            self._url = httpx.URL(f"{base}/chat/completions")
            usable = self._url.host and (self._url.port or 0) in range(65536)
        except (httpx.InvalidURL, ValueError):
            usable = False
        if not usable:
            raise ModelUnavailableError(
                "the model's base_url has no valid host and port; "
                "write it like http://localhost:11434/v1"
            )
        self.name = self._url.netloc.decode()
        """The host and port alone, since a gateway's path may hold a key."""
        self._variable = settings.get("api_key_env")
        self._retries = settings.get("retries", DEFAULT_RETRIES)

    def key(self) -> str:
        if not self._variable:
            return ""
        key = os.environ.get(self._variable, "").strip()
        if not re.fullmatch("[!-~]+", key):
            fault = "holds characters that no key has" if key else "is empty or not set"
            raise ModelAuthError(
                f"the variable {self._variable}, which api_key_env names, {fault}; "
                f"put the key for {self.name} into it wherever hippo runs"
            )
        return key

    async def post(self, body: Mapping[str, Any]) -> Any:
        """The JSON of a successful response, or None if it is no JSON."""
        key, tries = self.key(), 0
        secrets = [key, *(part for part in self._url.path.split("/") if len(part) >= 16)]
        while True:
            wait = None
            try:
                response, data = await self._exchange(json.dumps(body, default=dict), key)
            except (httpx.NetworkError, httpx.RemoteProtocolError) as error:
                if isinstance(error, httpx.ConnectError):
                    raise self._unreachable(error, secrets) from None
                failure = Failure(None, "the connection was lost")
            except (httpx.HTTPError, OSError, ImportError, ValueError) as error:
                # The last three come from a certificate file or a proxy in the environment.
                raise self._unreachable(error, secrets) from None
            else:
                document = parse_json(data.decode("utf-8-sig", "replace"))
                if not (found := failure_in(response.status_code, document, data)):
                    return document
                failure, wait = found, _retry_after(response.headers.get("retry-after", ""))
            left = anyio.current_effective_deadline() - anyio.current_time()
            if failure.may_pass and wait and wait > min(_LONGEST_WAIT, left):
                raise ModelQuotaError(
                    f"{self.name} asks for a pause of {wait:,.0f} seconds "
                    f"({failure.detail(secrets)}); try again after it"
                )
            if wait is None:
                first = _FIRST_WAIT_AT_A_LIMIT if failure.status == 429 else _FIRST_WAIT
                wait = min(first * 2**tries, _LONGEST_WAIT)
            if not failure.may_pass or tries >= self._retries or wait > left:
                raise failure.error(self.name, secrets)
            await anyio.sleep(wait)
            tries += 1

    async def _exchange(self, body: str, key: str) -> tuple[httpx.Response, bytes]:
        # Without compression, the bytes that arrive are the bytes that need room.
        headers = {"Content-Type": "application/json", "Accept-Encoding": "identity"}
        if key:
            headers["Authorization"] = f"Bearer {key}"
        async with (
            httpx.AsyncClient(
                timeout=httpx.Timeout(None, connect=_CONNECT_TIMEOUT),
                follow_redirects=False,
                verify=httpx.create_ssl_context() if self._url.scheme == "https" else True,
                # What is meant for this machine must not go to a proxy.
                trust_env=not _LOOPBACK.fullmatch(self._url.host),
            ) as client,
            client.stream("POST", self._url, content=body, headers=headers) as response,
        ):
            data = bytearray()
            async for chunk in response.aiter_raw():
                data += chunk
                if len(data) > _MAX_RESPONSE_MB << 20:
                    raise ModelUnavailableError(
                        f"{self.name} sent over {_MAX_RESPONSE_MB} MB; "
                        "check base_url, or set max_output_tokens in the model's settings"
                    )
            return response, bytes(data)

    def _unreachable(self, error: Exception, secrets: list[str]) -> ModelUnavailableError:
        cause = without_secrets(str(error) or type(error).__name__, secrets)
        return ModelUnavailableError(
            f"{self.name} cannot be reached ({cause}); "
            "start the server, or correct base_url in the model's settings"
        )


def _retry_after(header: str) -> float | None:
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", header):
        return float(header)
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(header)
        return max(0, (moment.replace(tzinfo=moment.tzinfo or UTC) - clock.now()).total_seconds())
    return None
