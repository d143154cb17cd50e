"""hippo's plugin and source with the real OpenClaw."""

import json

import pytest

from real_agents.mock_protocols import PORT
from support.machine import REPOSITORY
from support.moments import PLUGIN, moments_in

OFF = ("NO_AUTO_UPDATE", "OFFLINE", "DISABLE_BONJOUR", "SKIP_CHANNELS", "SKIP_CRON")


@pytest.fixture
def openclaw(sandbox, machine):
    """A sandbox with OpenClaw, whose settings are JSON5 and whose model is the mock."""
    sandbox.install("openclaw", REPOSITORY / ".tools/openclaw/node_modules/.bin")
    (machine.root / "tmp").mkdir()
    machine.env |= {f"OPENCLAW_{name}": "1" for name in OFF}
    machine.env |= {"DO_NOT_TRACK": "1", "TMPDIR": str(machine.root / "tmp")}
    mock = {
        "baseUrl": f"http://127.0.0.1:{PORT}",
        "apiKey": "dummy",
        "api": "anthropic-messages",
        "models": [{"id": "m", "name": "m", "contextWindow": 200_000, "maxTokens": 4096}],
    }
    agent = {
        "workspace": str(machine.project),
        "skipBootstrap": True,
        "model": {"primary": "mock/m"},
        "heartbeat": {"every": "0m"},
    }
    settings = {
        "update": {"checkOnStart": False},
        "telemetry": {"enabled": False},
        "discovery": {"mdns": {"mode": "off"}},
        "logging": {"file": str(machine.root / "openclaw.log")},
        "gateway": {"mode": "local", "bind": "loopback", "auth": {"mode": "token", "token": "x"}},
        # A list that names anything keeps the other bundled plugins from loading.
        "plugins": {"allow": ["device-pair"], "slots": {"memory": "none"}},
        "tools": {"alsoAllow": ["hippo_status"]},
        "agents": {"defaults": agent},
        "models": {"catalogRefresh": {"enabled": False}, "providers": {"mock": mock}},
    }
    machine.write(machine.home / ".openclaw/openclaw.json", f"// mine\n{json.dumps(settings)}")
    return sandbox


def through_search(tool, **arguments):
    return [{"tool": "tool_call", "input": {"id": tool, "args": arguments}}]


def test_openclaw_gets_context_and_tools_and_its_errors_and_session_are_kept(
    openclaw, shop, install
):
    install("moments", PLUGIN)
    shop.hippo("remember", "The shop sells lighthouse lamps")
    openclaw.run(shop.program, "hooks", "install", "--agent", "openclaw")
    assert shop.read(shop.home / ".openclaw/openclaw.json.hippo-backup").startswith("// mine")
    task = "Close the ledger for March"
    command = "echo ledger checksum mismatch in row 7; exit 3"
    openclaw.script(
        (
            task,
            [{"tool": "exec", "input": {"command": command}}],
            through_search("hippo_remember", text="--pin is not how ledgers close"),
            through_search("hippo_recall"),
            through_search("hippo_status"),
            [{"text": "Closed."}],
        )
    )

    openclaw.run("openclaw", "agent", "--local", "--agent", "main", "-m", task)

    systems = [json.dumps(request["system"]) for request in openclaw.requests]
    assert len(systems) == 5
    assert all("lighthouse lamps" in system for system in systems)
    assert moments_in(openclaw.requests[0]["system"])[0]["prompt"] == task
    assert "hippo_status" in systems[0] and "hippo_peers" not in systems[0]
    assert "Remembered [" in json.dumps(openclaw.requests[-1]["messages"])

    shop.hippo("ingest")
    [session] = shop.json("sessions")
    assert f"Your hippo session is {session['id']}." in systems[0]
    turns = shop.json("show", "session", session["id"])
    assert (turns[0]["origin"], turns[0]["text"], turns[-1]["text"]) == ("human", task, "Closed.")
    lesson, error = sorted(m["text"] for m in shop.json("memories", "--session", session["id"]))
    assert lesson == "--pin is not how ledgers close"
    assert "ledger checksum mismatch in row 7" in error
