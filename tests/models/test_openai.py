import asyncio
import json

import pytest

from hippo_core.models import (
    ModelAuthError,
    ModelContextError,
    ModelError,
    ModelQuotaError,
    ModelTimeoutError,
    ModelTruncatedError,
    ModelUnavailableError,
    Reply,
    Request,
)
from hippo_dream.reply import REPLY_SCHEMA
from hippo_models.openai import OpenAIBackend
from support.openai_server import DROP, HANG, Answer, OpenAIServer, completion, refusal

REQUEST = Request("Be brief.", "Say café.")
PROPOSE = Request("Be brief.", "Propose.", REPLY_SCHEMA)
KEY = "Zq7wXk29fLm4/Rt8vBn3cHs6"
AT_ONCE = {"Retry-After": "0"}


def ask(server, request=REQUEST, **settings):
    return OpenAIBackend(server.settings(**settings)).complete(request)


def test_a_request_and_its_reply(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with OpenAIServer(completion("Café.", prompt_tokens=9, completion_tokens=2)) as server:
        assert ask(server) == Reply("Café.", 9, 2)
        ask(server, base_url=f"{server.url}/chat/completions/", api_key_env="OPENAI_API_KEY")
    plain, keyed = server.calls
    assert plain["path"] == keyed["path"] == "/v1/chat/completions"
    assert [m["content"] for m in plain["body"]["messages"]] == [REQUEST.system, REQUEST.prompt]
    assert "Authorization" not in plain["headers"]
    assert keyed["headers"]["Authorization"] == f"Bearer {KEY}"


def test_it_works_inside_an_event_loop_and_passes_by_a_proxy(monkeypatch):
    async def call():
        return ask(server).text

    with OpenAIServer("Direct.") as server, OpenAIServer("Proxied.") as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        assert asyncio.run(call()) == "Direct."


def form_of(body):
    named = body.get("response_format", {}).get("json_schema", {})
    return "strict" if named.get("strict") else named.get("schema", {}).get("type")


@pytest.mark.parametrize(
    ("takes", "reply", "sent"),
    [
        ("strict", '{"reply": []}', ["strict", "strict"]),
        ("array", "[]", ["strict", "array", "array"]),
        ("object", '{"reply": []}', ["strict", "array", "object", "object"]),
        ("object", "[]", ["strict", "array", "object", "object"]),
        (None, "[]", ["strict", "array", "object", None, None]),
    ],
)
def test_the_schema_is_sent_in_the_form_that_the_server_takes(takes, reply, sent):
    with OpenAIServer(lambda b: reply if form_of(b) == takes else refusal(400, "No.")) as server:
        backend = OpenAIBackend(server.settings())
        assert [backend.complete(PROPOSE).text for _ in range(2)] == ["[]", "[]"]
    assert [form_of(call["body"]) for call in server.calls] == sent


def test_the_schema_can_be_off_and_the_output_limit_finds_its_field():
    said = "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
    with OpenAIServer(refusal(400, said), "[]") as server:
        ask(server, PROPOSE, reply_schema=False, max_output_tokens=50)
    first, second = (call["body"] for call in server.calls)
    assert first["max_tokens"] == second["max_completion_tokens"] == 50
    assert "max_tokens" not in second
    assert "response_format" not in first


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ('<think>Perhaps [{"note": "a"}].</think>\n\n[]', "[]"),
        ("The template opened this.\n</think>\n\n[]", "[]"),
        ('["<think>a\n</think>\nb"]', '["<think>a\n</think>\nb"]'),
        ([{"type": "thinking", "thinking": []}, {"type": "text", "text": "[]"}], "[]"),
    ],
)
def test_thinking_is_no_part_of_the_reply(content, text):
    with OpenAIServer(completion(content)) as server:
        assert ask(server).text == text


def choice(**fields):
    return Answer(200, {"choices": [{"message": {"content": "[{"}, **fields}]})


@pytest.mark.parametrize("field", ["reasoning_content", "reasoning"])
def test_json_that_a_schema_forced_into_the_thinking_is_the_reply(field):
    def thought(text, content="", ending="stop"):
        return choice(message={"content": content, field: text}, finish_reason=ending)

    with OpenAIServer(thought('{"reply": []}\n'), thought('{"reply": [1]}', "[]")) as server:
        assert ask(server, PROPOSE).text == ask(server, PROPOSE).text == "[]"
    for answer, settings, says in [
        (thought('Perhaps {"reply": []}.'), {}, "no answer.*reply_schema"),
        (thought("[]"), {"reply_schema": False}, r"no answer.*\); choose another"),
        (thought("[]", ending="length"), {}, "cut off"),
    ]:
        with OpenAIServer(answer) as server, pytest.raises(ModelError, match=says):
            ask(server, PROPOSE, **settings)


FLAGGED = {"reasons": ["violence"], "flagged_input": "Kill the worker"}
REFUSED_PROMPTS = [
    refusal(403, "Not for this model.", code=403, metadata=FLAGGED),
    refusal(403, "Request blocked: a pattern matched", code=403),
    refusal(400, "The prompt was filtered.", code="content_filter"),
    choice(finish_reason="error", error={"code": 403, "message": "No.", "metadata": FLAGGED}),
]
OVERFLOWS = {
    "a-minutes-limit": refusal(429, "Request too large for tiny on tokens per min (TPM)"),
    "provider": refusal(400, "Provider returned error", metadata={"raw": "prompt is too long"}),
    "choice": choice(error={"code": 400, "message": "prompt is too long"}),
    "openai": refusal(400, "Too much.", code="context_length_exceeded"),
    "llama.cpp": refusal(500, "Context size has been exceeded.", type="server_error"),
    "lm-studio": Answer(400, {"error": "the model is loaded with context length of only 4096"}),
    "vllm": Answer(400, {"object": "error", "message": "This model's maximum context length is 9"}),
    "gateway": Answer(200, {"error": {"code": 400, "message": "prompt is too long"}}),
}


@pytest.mark.parametrize(
    ("answer", "kind", "says", "calls"),
    [
        *((answer, ModelContextError, "context_window", 1) for answer in OVERFLOWS.values()),
        (completion("[]", "length"), ModelTruncatedError, "max_output_tokens", 1),
        (completion("<think>Hm"), ModelTruncatedError, "cut off", 1),
        (completion(None), ModelUnavailableError, "no answer", 1),
        (completion("[]", "content_filter"), ModelUnavailableError, "content_filter", 1),
        (Answer(200, b"<html>"), ModelUnavailableError, "base_url", 1),
        (Answer(200, {"choices": [None]}), ModelUnavailableError, "base_url", 1),
        (Answer(404, b"404 page not found"), ModelUnavailableError, "/v1", 1),
        (refusal(400, "Odd."), ModelUnavailableError, "rejected the request.*Odd", 4),
        (refusal(401, "No."), ModelAuthError, "api_key_env", 1),
        (refusal(403, "Not in your region."), ModelAuthError, "api_key_env", 1),
        *((answer, ModelUnavailableError, "for its content", 1) for answer in REFUSED_PROMPTS),
        (refusal(429, "Pay.", code="insufficient_quota"), ModelQuotaError, "Pay.*add credit", 1),
        (refusal(402, "Pay.", code=402), ModelQuotaError, "add credit", 1),
        (refusal(403, "Key limit exceeded"), ModelQuotaError, "spending limit", 1),
        (refusal(429, "Slow.", AT_ONCE), ModelQuotaError, "Slow", 3),
        (refusal(503, "Loading.", AT_ONCE), ModelUnavailableError, "Loading", 3),
        (refusal(429, "", {"Retry-After": "3600"}), ModelQuotaError, "3,600 seconds", 1),
        (
            refusal(503, "", {"Retry-After": "Sat, 14 Mar 2026 12:05:00 GMT"}),
            ModelQuotaError,
            "300 seconds",
            1,
        ),
    ],
)
def test_failures_are_typed_and_tries_are_bounded(answer, kind, says, calls):
    with OpenAIServer(answer) as server, pytest.raises(kind, match=says):
        ask(server, PROPOSE)
    assert len(server.calls) == calls


@pytest.fixture
def waits(monkeypatch):
    asked = []

    async def sleep(seconds):
        asked.append(seconds)

    monkeypatch.setattr("anyio.sleep", sleep)
    return asked


def test_retries_wait_as_long_as_the_server_asks(waits):
    headers = ("7", "Sat, 14 Mar 2026 12:00:20 GMT", "soon")
    limits = [refusal(429, "Slow.", {"Retry-After": header}) for header in headers]
    with OpenAIServer(DROP, *limits, "Done.") as server:
        assert ask(server, retries=4).text == "Done."
    assert waits == [0.5, 7, 20, 60]


@pytest.mark.parametrize(("timeout", "waited"), [(600, [20, 40]), (30, [20]), (15, [])])
def test_a_rate_limit_is_given_a_minute_if_the_timeout_allows(waits, timeout, waited):
    with OpenAIServer(refusal(429, "Slow.")) as server, pytest.raises(ModelQuotaError):
        ask(server, timeout=timeout)
    assert waits == waited


@pytest.mark.parametrize(
    ("error", "kind", "says", "waited"),
    [
        ({"code": 502, "message": "Gone."}, ModelUnavailableError, "502: Gone", [0.5, 1]),
        ({"code": "server_error", "message": "Gone."}, ModelUnavailableError, "Gone", [0.5, 1]),
        (None, ModelUnavailableError, "broke off", [0.5, 1]),
        ({"code": 429, "message": "Slow."}, ModelQuotaError, "Slow", [20, 40]),
    ],
)
def test_a_failure_in_mid_reply_counts_like_any_other(waits, error, kind, says, waited):
    broken = choice(finish_reason="error", error=error)
    with OpenAIServer(broken) as server, pytest.raises(kind, match=says):
        ask(server, PROPOSE)
    assert waits == waited
    with OpenAIServer(broken, choice(finish_reason="stop", error=error)) as server:
        assert ask(server).text == "[{"


def test_a_prompt_that_the_server_cut_in_silence_is_an_overflow():
    long = Request("", "word " * 5000)
    counts = [completion("[]", prompt_tokens=count) for count in (5001, 0, 2050)]
    with OpenAIServer(*counts) as server:
        assert ask(server, long).text == ask(server, long).text == "[]"
        with pytest.raises(ModelContextError, match=r"2,050 tokens.*OLLAMA_CONTEXT_LENGTH"):
            ask(server, long)


def test_time_and_size_are_bounded():
    with OpenAIServer(HANG) as server, pytest.raises(ModelTimeoutError, match="raise timeout"):
        ask(server, timeout=0.3)
    with (
        OpenAIServer(Answer(200, b" " * (17 << 20))) as server,
        pytest.raises(ModelUnavailableError, match="over 16 MB"),
    ):
        ask(server)
    with pytest.raises(ModelUnavailableError, match="start the server"):
        ask(server)


@pytest.mark.parametrize(
    "answer",
    [
        refusal(401, f"Incorrect API key provided: {KEY[:4]}******{KEY[-4:]}."),
        refusal(500, f"{'x ' * 95}{KEY}"),
        Answer(502, json.dumps(KEY).replace("/", r"\/").encode() + b"<p>"),
        Answer(404, b"no route /Pa7hT0kenPa7hT0ken/v1"),
        completion(f"You sent {KEY}"),
    ],
)
def test_an_echoed_key_reaches_no_error(monkeypatch, answer):
    monkeypatch.setenv("MY_KEY", f"{KEY}\n")
    with OpenAIServer(answer) as server:
        url = server.url.replace("/v1", "/Pa7hT0kenPa7hT0ken/v1")
        backend = OpenAIBackend(server.settings(api_key_env="MY_KEY", base_url=url, retries=0))
        with pytest.raises(ModelError) as caught:
            backend.complete(REQUEST)
    told = f"{caught.value} {backend.describe()} {backend.account()}"
    assert not any(part in told for part in (KEY[:4], KEY[-4:], "Pa7h"))


def test_no_redirect_is_followed_and_no_call_is_made_without_its_key(monkeypatch):
    with (
        OpenAIServer() as other,
        OpenAIServer(Answer(307, b"", {"Location": f"{other.url}/chat/completions"})) as server,
    ):
        with pytest.raises(ModelAuthError, match=r"MY_KEY.*not set"):
            ask(server, api_key_env="MY_KEY")
        monkeypatch.setenv("MY_KEY", KEY)
        with pytest.raises(ModelUnavailableError, match="redirect"):
            ask(server, api_key_env="MY_KEY")
    assert (len(server.calls), other.calls) == (1, [])
