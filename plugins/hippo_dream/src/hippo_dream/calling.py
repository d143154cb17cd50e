"""A dream's own calls to its models, and their rehearsal."""

from collections.abc import Mapping
from typing import Any

from hippo_core.app import Hippo
from hippo_core.models import Request
from hippo_core.prompting import UnreadableReplyError, read_json
from hippo_core.redaction import redact
from hippo_core.text import estimate_tokens, one_line

REVIEW_TOKENS = 4000
LEAST_ROOM = 2000
# Code and JSON take more tokens than prose does.
_BYTES_A_TOKEN = 3
_INSTRUCTION_TOKENS, _DATA_SHARE = 3000, 0.6


def room_in(app: Hippo) -> int:
    """The bytes of data that leave space for the instructions, the lists beside it and a reply."""
    # A call that outgrows a whole day's tokens would wait for ever.
    tokens = app.config.max_model_tokens - REVIEW_TOKENS - _INSTRUCTION_TOKENS
    if window := app.config.context_window:
        tokens = min(tokens, int((window - _INSTRUCTION_TOKENS) * _DATA_SHARE))
    return max(LEAST_ROOM, tokens * _BYTES_A_TOKEN)


class Caller:
    can_review = True

    def __init__(self, app: Hippo) -> None:
        self._app = app

    def ask(self, request: Request, outline: Mapping[str, Any], *, reading: bool) -> list[Any]:
        """Raises `ModelError`, `CapReachedError` or `UnreadableReplyError`."""
        app = self._app
        if not reading:
            # A proposal that cannot be reviewed is no progress, so its review is reserved too.
            calls = min(2, app.config.max_model_calls)
            tokens = estimate_tokens(request.prompt) + REVIEW_TOKENS
            app.meter.check_room(calls, min(tokens, app.config.max_model_tokens))
        text = app.model(reading=reading).complete(request).text
        try:
            return list(read_json(text, outline))
        except UnreadableReplyError as error:
            raise UnreadableReplyError(
                f"the model replied {one_line(redact(text), 80)!r}, which is no list of "
                f"{'digests' if reading else 'proposals'} ({error}); "
                "check the model with `hippo doctor --model`"
            ) from None


class Rehearsal(Caller):
    """Makes no call: keeps each request as it would be sent, and answers that there is nothing."""

    can_review = False

    def __init__(self, app: Hippo) -> None:
        super().__init__(app)
        self.readings: list[Request] = []
        self.passes: list[Request] = []
        self.reviews = 0
        """The proposals that an earlier run left."""

    def ask(self, request: Request, outline: Mapping[str, Any], *, reading: bool) -> list[Any]:
        sent = self._app.meter.as_sent(request)
        (self.readings if reading else self.passes).append(sent)
        if self._app.meter.on_send:
            self._app.meter.on_send(sent)
        return []
