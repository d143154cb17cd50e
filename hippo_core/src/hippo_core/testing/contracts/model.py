"""The contract of `hippo_core.models.ModelBackend`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import pytest

from hippo_core.models import (
    ModelAuthError,
    ModelBackend,
    ModelError,
    ModelQuotaError,
    ModelTimeoutError,
    ModelUnavailableError,
    Request,
)
from hippo_core.testing.contracts.base import AWKWARD_TEXT, Contract, raising

_REQUEST = Request("Answer briefly.", "How many retries?")


class Service(Protocol):
    """Your stand-in for the server or program that the backend calls."""

    @property
    def received(self) -> Sequence[str]:
        """For each call so far, all the text that would reach the model, decoded."""

    def answer(self, text: str) -> None:
        """From now on, reply with `text`."""

    def fail(self, error: type[ModelError], message: str) -> None:
        """From now on, fail as the real one does where `error` is due, and say `message`.

        For `ModelTimeoutError`, stay silent for a few seconds.
        """

    def stop(self) -> None:
        """Go away: close the port, or remove the program."""


class ModelContract(Contract):
    """Add two fixtures.

    `service`: a `Service`.
    `backend`: the object under test, set up to call it with the fixtures `key` and `timeout`.
    """

    @pytest.fixture
    def key(self) -> str:
        # Of no known shape, so that the redactor alone does not hide it.
        return "plumtreeharbourlantern"

    @pytest.fixture
    def timeout(self) -> float:
        return 30

    def test_text_passes_whole_in_both_directions(
        self, backend: ModelBackend, service: Service
    ) -> None:
        service.answer(f"Reply: {AWKWARD_TEXT}")
        request = Request(f"System: {AWKWARD_TEXT}", f"Prompt: {AWKWARD_TEXT}")
        reply = backend.complete(request)
        assert len(service.received) == 1, "hippo's caps count one call for each request"
        assert request.system in service.received[0], "the system text must arrive unchanged"
        assert request.prompt in service.received[0], "the prompt must arrive unchanged"
        assert reply.text == f"Reply: {AWKWARD_TEXT}", "hippo checks quotes letter by letter"
        counts = (reply.input_tokens, reply.output_tokens)
        assert all(isinstance(count, int) and count >= 0 for count in counts), (
            "tokens count towards the daily cap: give whole numbers, or 0 if unknown"
        )

    def test_a_large_prompt_is_not_cut(self, backend: ModelBackend, service: Service) -> None:
        service.answer("[]")
        prompt = "\n".join(f"Line {number} of the évidence." for number in range(20_000))
        backend.complete(Request("", prompt))
        whole = prompt in service.received[-1]
        assert whole, "a cut prompt loses evidence unseen: send it all, or raise a ModelError"

    def test_a_reply_to_a_schema_comes_back_as_text(
        self, backend: ModelBackend, service: Service
    ) -> None:
        service.answer('{"verdict": "reject"}')
        schema = {"type": "object", "properties": {"verdict": {"type": "string"}}}
        text = backend.complete(Request("Judge.", "A change.", schema)).text
        assert isinstance(text, str), "hippo parses and checks the reply itself"
        assert json.loads(text) == {"verdict": "reject"}

    def test_it_is_stateless(self, backend: ModelBackend, service: Service) -> None:
        service.answer("An earlier reply.")
        backend.complete(Request("An earlier system text.", "An earlier prompt."))
        service.answer("Five.")
        backend.complete(_REQUEST)
        assert "An earlier" not in service.received[-1], (
            "a review is independent only if the reviewer sees nothing of the proposer's call"
        )
        service.answer("Six.")
        assert backend.complete(_REQUEST).text == "Six.", "do not cache replies"

    @pytest.mark.parametrize("error", [ModelAuthError, ModelQuotaError, ModelUnavailableError])
    def test_failures_are_typed_and_hold_no_key(
        self, backend: ModelBackend, service: Service, key: str, error: type[ModelError]
    ) -> None:
        service.fail(error, f"cannot serve {key}\ntoday")
        with raising(error, "the type decides whether a dream stops or goes on") as caught:
            backend.complete(_REQUEST)
        message = str(caught[0])
        assert key not in message, "services echo keys, and errors go into reports"
        assert len(message.splitlines()) == 1, "name the cause and the next step in one line"
        service.answer("Five.")
        assert backend.complete(_REQUEST).text == "Five.", "a failure must leave no state behind"

    @pytest.mark.parametrize("timeout", [0.3])
    def test_silence_is_a_timeout(self, backend: ModelBackend, service: Service) -> None:
        service.fail(ModelTimeoutError, "")
        with raising(ModelTimeoutError, "dreams run unattended, so every call needs a limit"):
            backend.complete(_REQUEST)

    def test_a_missing_service_is_unavailable(
        self, backend: ModelBackend, service: Service
    ) -> None:
        service.stop()
        with raising(ModelUnavailableError, "turn the library's error into one with a next step"):
            backend.complete(_REQUEST)

    def test_describing_makes_no_call_and_gives_nothing_away(
        self, backend: ModelBackend, service: Service, key: str, scratch_home: Path
    ) -> None:
        description, account = backend.describe(), backend.account()
        assert description and account, "receipts and doctor show these"
        assert not service.received, "doctor asks for `account`, and must cost nothing"
        assert key not in description + account, "receipts are committed to the team's repository"
        assert str(scratch_home) not in description, "a home path names a person: leave it out"
