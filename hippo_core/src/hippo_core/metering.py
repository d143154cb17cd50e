"""Every model call goes through here: redacted, marked as hippo's own, counted and capped."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError, describe
from hippo_core.files import write_atomic
from hippo_core.home import REQUEST_MARK
from hippo_core.models import (
    ModelBackend,
    ModelError,
    ModelTruncatedError,
    ModelUnavailableError,
    Reply,
    Request,
)
from hippo_core.records import PROTOCOL
from hippo_core.redaction import redact
from hippo_core.settings import read_toml
from hippo_core.text import estimate_tokens, one_line


class CapReachedError(HippoError):
    """The call would pass `max_model_calls` or `max_model_tokens`."""


class Meter:
    """One run's spending, as `app.meter`."""

    def __init__(self, app: Hippo) -> None:
        self._app = app
        self._file = app.home / "usage.toml"
        self.calls = self.tokens = 0
        self.on_send: Callable[[Request], object] | None = None
        """Is given each request just before a backend is, unless it holds a secret to be sealed."""

    def around(self, create: Callable[[], ModelBackend], *, redacting: bool = True) -> ModelBackend:
        """The backend behind this meter. It is created when it is first used."""
        return _Metered(create, self, redacting)

    def as_sent(self, request: Request) -> Request:
        """The request exactly as a backend would get it. Makes no call."""
        return _marked(request, redact)

    def check_room(self, calls: int, tokens: int) -> None:
        config = self._app.config
        if self.calls + calls > config.max_model_calls:
            raise CapReachedError(f"max_model_calls allows {config.max_model_calls:,} calls a run")
        if self.tokens_today() + tokens > config.max_model_tokens:
            raise CapReachedError(
                f"max_model_tokens allows {config.max_model_tokens:,} tokens a day"
            )

    def tokens_today(self) -> int:
        usage = read_toml(self._file)
        tokens = usage.get("tokens")
        return tokens if usage.get("day") == _today() and isinstance(tokens, int) else 0

    def spend(self, tokens: int) -> None:
        self.tokens += tokens
        with self._app.lock("usage"):
            total = self.tokens_today() + tokens
            text = f'protocol = "{PROTOCOL}"\nday = "{_today()}"\ntokens = {total}\n'
            write_atomic(self._file, text.encode())


def _today() -> str:
    return f"{clock.now().astimezone():%Y-%m-%d}"


def _marked(request: Request, prepare: Callable[[str], str]) -> Request:
    system, prompt = (f"{REQUEST_MARK}\n\n{prepare(t)}" for t in (request.system, request.prompt))
    return Request(system, prompt, _prepared(request.schema, prepare))


def _prepared(schema: Any, prepare: Callable[[str], str]) -> Any:
    """A schema's descriptions and choices are text that the model reads too."""
    if isinstance(schema, Mapping):
        return {prepare(key): _prepared(value, prepare) for key, value in schema.items()}
    if isinstance(schema, list | tuple):
        return [_prepared(item, prepare) for item in schema]
    return prepare(schema) if isinstance(schema, str) else schema


class _Metered:
    def __init__(self, create: Callable[[], ModelBackend], meter: Meter, redacting: bool) -> None:
        self._create, self._meter, self._redacting = create, meter, redacting

    @cached_property
    def _backend(self) -> ModelBackend:
        return self._create()

    def describe(self) -> str:
        return self._backend.describe()

    def account(self) -> str:
        return self._backend.account()

    def complete(self, request: Request) -> Reply:
        backend = self._backend
        request = self._meter.as_sent(request) if self._redacting else _marked(request, str)
        sent = estimate_tokens(request.system + request.prompt)
        self._meter.check_room(1, sent)
        if self._redacting and self._meter.on_send:
            self._meter.on_send(request)
        self._meter.calls += 1
        try:
            reply = backend.complete(request)
            spent = (reply.input_tokens or sent) + (
                reply.output_tokens or estimate_tokens(reply.text)
            )
        except ModelError as error:
            if isinstance(error, ModelTruncatedError):
                self._meter.spend(sent)  # The call was paid for all the same.
            raise type(error)(one_line(redact(str(error)), 500)) from None
        except Exception as error:
            cause = one_line(redact(describe(error)), 500)
            raise ModelUnavailableError(f"the model backend failed: {cause}") from error
        self._meter.spend(spent)
        return reply
