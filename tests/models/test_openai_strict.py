"""Every schema that hippo sends, at a server that enforces it as OpenAI's strict mode does."""

import json

import pytest

from hippo_core.models import Request
from hippo_core.prompting import read_json
from hippo_dream.reading.reply import DIGEST_SCHEMA
from hippo_dream.reply import REPLY_SCHEMA, REPLY_WITH_CODE_SCHEMA
from hippo_facts.questions import Questions
from hippo_models.openai import OpenAIBackend
from hippo_packs import review as pack_review
from hippo_recall.asking import calls
from hippo_review import model as review
from support.dreaming import (
    PAYMENTS,
    READING,
    REVIEW,
    digest,
    dream,
    lesson,
    replace,
    statuses,
    work,
)
from support.openai_server import OpenAIServer
from support.strict_mode import enforcing

CODE = [{"file": "pay.py", "quote": "RETRIES = 5"}, {"session": "s1", "ordinal": "handoff"}]
STATEMENT = {"text": "Five.", "citations": [{"source": "1", "quote": "5 attempts"}]}
BOTH = {"type": "array", "items": {"anyOf": [REPLY_SCHEMA["items"], DIGEST_SCHEMA]}}


def ask(server, schema):
    return OpenAIBackend(server.settings()).complete(Request("", "Go.", schema)).text


def as_json(value):
    return json.loads(json.dumps(value))


def without_nulls(value):
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    return list(map(without_nulls, value)) if isinstance(value, list) else value


@pytest.mark.parametrize(
    ("schema", "value"),
    [
        (REPLY_SCHEMA, []),
        (REPLY_SCHEMA, [replace(new="Café")]),
        (REPLY_WITH_CODE_SCHEMA, [replace(evidence=CODE)]),
        ({"type": "array", "items": DIGEST_SCHEMA}, [digest(lesson()), {"session": "s2"}]),
        (BOTH, [replace(), digest(lesson())]),
        (review._SCHEMA, {"verdict": "confirm"}),
        (pack_review._SCHEMA, {"verdict": "reject"}),
        (pack_review._SCHEMA, {"verdict": "reject", "findings": ["It asks for keys."]}),
        (calls._SEARCHES, {"searches": ["retries"]}),
        (calls._STATEMENTS, {"statements": [STATEMENT]}),
    ],
)
def test_a_strict_reply_is_what_the_caller_asked_for(schema, value):
    with OpenAIServer(enforcing(lambda body: value)) as server:
        assert without_nulls(read_json(ask(server, schema), schema, alone=True)) == as_json(value)
    assert len(server.calls) == 1


def test_the_curators_questions_are_enforced_with_their_limits():
    mention = {"name": "Lisbon", "type": "place", "aliases": [], "domains": []}
    facts = [{"entity": "a", "field": "f", "value": v, "secret": False} for v in ("x", 2, None)]
    claims = {"facts": facts, "relations": []}
    values = [{"mentions": [mention]}, {"match": "a"}, claims, {"summary": "A city."}]
    with OpenAIServer(enforcing(lambda body: values.pop(0))) as server:
        questions = Questions(OpenAIBackend(server.settings()), "", str)
        assert questions.mentions("e", [], {"place": "A place"}, []) == [mention]
        assert questions.match("e", mention, [{"slug": "a"}]) == "a"
        assert questions.claims("e", [{"slug": "a"}], []) == claims
        assert questions.summary("a", ["e"]) == "A city."
    assert len(server.calls) == 4
    assert '"maxItems": 12' in json.dumps(server.calls[0]["body"]["response_format"])


def test_a_whole_dream_is_enforced(shop):
    def answer(body):
        prompt = body["messages"][-1]["content"]
        if REVIEW in prompt:
            return {"verdict": "confirm"}
        if READING in prompt:
            return [digest(lesson())]
        return [replace()] if "pass `verify`" in prompt else []

    work(shop)
    with OpenAIServer(enforcing(answer)) as server:
        for key, value in server.settings().items():
            shop.hippo("config", "set", f"models.openai.{key}", value)
        shop.hippo("config", "set", "model", "openai")
        assert statuses(dream(shop)) == ["applied"]
    assert "5 attempts" in shop.read(PAYMENTS)
    assert all(call["body"]["response_format"]["json_schema"]["strict"] for call in server.calls)


@pytest.mark.parametrize(
    "inner",
    [
        {"type": "object"},
        {"type": "array"},
        {"type": "object", "properties": {"a": {"type": "string"}}, "additionalProperties": True},
        {"$ref": "#"},
        {},
    ],
)
def test_a_schema_that_strict_mode_would_narrow_is_sent_as_it_is(inner):
    schema = {"type": "object", "properties": {"anything": inner}}
    with OpenAIServer("{}") as server:
        ask(server, schema)
    [call] = server.calls
    assert call["body"]["response_format"]["json_schema"] == {"name": "reply", "schema": schema}


@pytest.mark.parametrize(
    ("schema", "given", "text"),
    [
        (REPLY_SCHEMA, 'Here:\n```json\n{"reply": []}\n```', "Here:\n```json\n[]\n```"),
        (REPLY_SCHEMA, '[{"note": "a",  "odd": null}]', None),
        (REPLY_SCHEMA, '{"reply": [{"note": "a', None),
        (REPLY_SCHEMA, '{"reply": [3, {"note": null}]}', '[3, {"note": null}]'),
        (review._SCHEMA, 'I doubt it. {"verdict": "confirm"}', None),
    ],
)
def test_a_reply_that_ignored_the_schema_is_left_for_the_caller_to_judge(schema, given, text):
    with OpenAIServer(given) as server:
        assert ask(server, schema) == (text or given)
