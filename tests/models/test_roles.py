"""Which model does which work, and what the meter shows of a call."""

import pytest

from hippo_core.app import Hippo
from hippo_core.models import ModelContextError, Request
from hippo_core.testing import ScriptedModel, scratch_machine
from support.openai_server import OpenAIServer

KEY = "ghp_" + "aB3dE6gH9" * 4


def test_a_named_reader_only_reads_and_doctor_tries_it(shop):
    proposer = shop.script_model({"reply": {"ok": True}})
    assert Hippo().model(reading=True).describe() == Hippo().model().describe()
    with OpenAIServer(lambda body: '{"ok": true}') as server:
        for key, value in {"backend": "openai", **server.settings(model="cheap")}.items():
            shop.hippo("config", "set", f"models.cheap.{key}", value)
        assert shop.hippo("config", "set", "reader_model", "cheap").stderr == ""
        assert ["cheap" in m.describe() for m in Hippo().dream_models()] == [False, False, True]
        assert "openai cheap" in shop.hippo("doctor", "--model").stdout
    assert (len(proposer.calls), len(server.calls)) == (1, 1)


def test_a_reader_that_does_not_exist_is_a_problem(shop):
    assert "cheep" in shop.hippo("config", "set", "reader_model", "cheep").stderr
    shop.script_model({"reply": "[]"})
    assert "cheep" in shop.hippo("doctor", code=1).stdout


def test_the_meter_shows_a_request_as_the_backend_gets_it(machine):
    request = Request(f"Use {KEY}", f"Read {KEY}", {"description": KEY})
    with scratch_machine() as scratch:
        scratch.model = ScriptedModel()
        app, seen = scratch.app, []
        app.meter.on_send = seen.append
        foreseen = app.meter.as_sent(request)
        assert (app.meter.calls, seen) == (0, [])
        app.model(reading=True).complete(request)
        assert seen == scratch.model.requests == [foreseen]
        app.unredacted_model().complete(request)
    assert KEY not in repr(seen)


def test_a_prompt_that_is_refused_for_its_length_costs_no_tokens(machine):
    with scratch_machine() as scratch:
        scratch.reader_model = ScriptedModel(ModelContextError("too long"))
        app = scratch.app
        with pytest.raises(ModelContextError):
            app.model(reading=True).complete(Request("Read.", "All of it."))
        assert (app.meter.calls, app.meter.tokens, app.meter.tokens_today()) == (1, 0, 0)
