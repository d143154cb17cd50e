"""Any server with OpenAI's chat completions API, as a model."""

import json
import re
from collections.abc import Mapping
from typing import Any, Literal

import anyio
from anyio.from_thread import start_blocking_portal
from attrs import evolve

from hippo_agent_kit.programs import DEFAULT_TIMEOUT
from hippo_core.models import ModelTimeoutError, Reply, Request
from hippo_core.providers import Settings
from hippo_core.redaction import redact
from hippo_models.openai_errors import RejectedError
from hippo_models.openai_reply import read_reply
from hippo_models.openai_server import Server
from hippo_models.openai_strict import WRAPPER, restored, strict, wrapped

_Form = Literal["strict", "schema", "wrapped", "prose"]


class OpenAIBackend:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._server = Server(settings)
        self._limit_field = "max_tokens"
        self._accepted: dict[str, _Form] = {}
        """The form in which the server took each schema, so that a run finds it out once."""

    def complete(self, request: Request) -> Reply:
        # httpx limits only each read, so a deadline needs a task that can be cancelled. Its loop
        # gets a thread of its own, since the caller may be running one already.
        with start_blocking_portal() as portal:
            return portal.call(self._complete_in_time, request)

    def describe(self) -> str:
        # llama.cpp and vLLM may name a model by its path.
        model = re.sub(r"^(?:[/~]|[A-Za-z]:\\).*[/\\](?=.)", "", self._settings["model"])
        return redact(f"openai {model} at {self._server.name}")

    def account(self) -> str:
        if self._server.key():
            return f"the key in {self._settings['api_key_env']}"
        return f"whoever runs {self._server.name} (no key is sent)"

    async def _complete_in_time(self, request: Request) -> Reply:
        timeout = self._settings.get("timeout", DEFAULT_TIMEOUT)
        with anyio.move_on_after(timeout):
            return await self._complete(request)
        raise ModelTimeoutError(
            f"{self._server.name} gave no reply within {timeout:g} seconds; "
            "raise timeout in the model's settings, or choose a faster model"
        )

    async def _complete(self, request: Request) -> Reply:
        schema = json.dumps(request.schema, default=dict)
        forms = [self._accepted[schema]] if schema in self._accepted else self._forms(request)
        while True:
            try:
                document = await self._server.post(self._body(request, forms[0]))
                break
            except RejectedError as error:
                # Servers word a refused schema in too many ways to tell it from other refusals.
                if self._limit_field == "max_tokens" and "max_completion_tokens" in str(error):
                    self._limit_field = "max_completion_tokens"
                elif not (forms := forms[1:]):
                    raise
        form = self._accepted[schema] = forms[0]
        sent = evolve(request, schema=None) if form == "prose" else request
        reply = read_reply(document, sent, self._server.name, self._server.key())
        if request.schema is None or form in ("schema", "prose"):
            return reply
        return evolve(reply, text=restored(reply.text, request.schema, is_strict=form == "strict"))

    def _forms(self, request: Request) -> list[_Form]:
        if request.schema is None or not self._settings.get("reply_schema", True):
            return ["prose"]
        best: list[_Form] = ["strict"] if strict(request.schema) else []
        if request.schema.get("type") == "object":
            return [*best, "schema", "prose"]
        # OpenAI takes only an object at a schema's root, even where it enforces nothing.
        return [*best, "schema", "wrapped", "prose"]

    def _body(self, request: Request, form: _Form) -> Mapping[str, Any]:
        prompt, schema = request.prompt, request.schema
        if schema is not None and form in ("strict", "wrapped"):
            if schema.get("type") != "object":
                prompt += (
                    f'\n\nPut that JSON into an object, as the value of its one key "{WRAPPER}".'
                )
            schema = strict(schema) if form == "strict" else wrapped(schema)
        system = [{"role": "system", "content": request.system}] if request.system else []
        body = {
            "model": self._settings["model"],
            "messages": [*system, {"role": "user", "content": prompt}],
            "stream": False,
        }
        if form != "prose":
            named: dict[str, Any] = {"name": "reply", "schema": schema}
            if form == "strict":
                named["strict"] = True
            body["response_format"] = {"type": "json_schema", "json_schema": named}
        if "max_output_tokens" in self._settings:
            body[self._limit_field] = self._settings["max_output_tokens"]
        return body
