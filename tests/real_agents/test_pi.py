"""hippo's extension and source with the real Pi."""

import json

import pytest

from real_agents.mock_protocols import PORT
from support.moments import PLUGIN, later, moments_in, touch

RULE, SECOND = "Never touch the marlin module", "Now look into the invoices"


@pytest.fixture
def pi(sandbox, shop):
    sandbox.install("pi")
    mock = {"baseUrl": f"http://127.0.0.1:{PORT}", "api": "anthropic-messages", "apiKey": "dummy"}
    models = {"providers": {"mock": {**mock, "models": [{"id": "mock"}]}}}
    shop.write(shop.home / ".pi/agent/models.json", json.dumps(models))
    settings(shop)
    shop.env["PI_OFFLINE"] = "1"
    return sandbox


def settings(shop, **more):
    chosen = {"defaultProvider": "mock", "defaultModel": "mock", **more}
    shop.write(shop.home / ".pi/agent/settings.json", json.dumps(chosen))


def test_each_moment_reaches_the_model_and_none_is_stored(pi, shop, install):
    install("moments", PLUGIN)
    shop.write("api/billing.py", "RETRIES = 2\n")
    shop.hippo("hooks", "install")
    read = [{"tool": "read", "input": {"path": "@api/billing.py"}}]
    failing = [{"tool": "bash", "input": {"command": "sh missing.sh"}}]
    pi.script((SECOND, read, read, failing, [{"text": "Done."}]))
    pi.run("pi", "-p", RULE, SECOND)
    assert moments_in(pi.requests[-1]) == [
        {"hook": "context", "event": "session-start"},
        {"hook": "context", "event": "prompt", "prompt": RULE},
        later(SECOND),
        touch("billing.py"),
        {"failed": "sh missing.sh"},
    ]
    assert (shop.hippo_home / "logs/ingest.log").exists(), "the end hook did not run"
    shop.hippo("ingest")
    [session] = shop.json("sessions")
    assert f"Your hippo session is {session['id']}." in json.dumps(pi.requests[0])
    turns = shop.json("show", "session", session["id"])
    assert [turn["text"] for turn in turns if turn["origin"] == "human"] == [RULE, SECOND]
    assert not moments_in(turns)

    # With no room left in the window, Pi compacts before it sends the prompt.
    settings(shop, compaction={"reserveTokens": 127_990, "keepRecentTokens": 1})
    pi.script()
    pi.run("pi", "--session", session["id"].removeprefix("pi-"), "-p", "go on")
    after = [moment["said"] for moment in moments_in(pi.requests) if moment.get("compacted")]
    assert after[0] == [RULE, SECOND]


def test_pi_works_on_once_hippo_is_gone(pi, shop):
    from hippo_agents.pi.source import PiSource

    hooks = PiSource().agent_hooks()
    hooks.install({event: [str(shop.root / "gone/hippo"), "hook", event] for event in hooks.events})
    pi.script((RULE, [{"tool": "bash", "input": {"command": "echo hi"}}], [{"text": "Done."}]))
    run = pi.run("pi", "-p", RULE)
    assert (run.stdout.strip(), run.stderr) == ("Done.", "")
    [result] = pi.requests[-1]["messages"][-1]["content"]
    assert (result["content"], result["is_error"]) == ("hi\n", False)
