"""hippo's hooks and source with the real Cline."""

import json

import pytest

from real_agents.conftest import UNSHARE
from real_agents.mock_protocols import PORT
from support.moments import PLUGIN, moments_in, touch

# Cline leaves a hub running, which ends with this namespace of processes.
CLINE = (UNSHARE, "--pid", "--fork", "--kill-child", "--mount-proc", "cline")


@pytest.fixture
def cline(sandbox, machine):
    sandbox.install("cline")
    provider, url = "openai-compatible", f"http://127.0.0.1:{PORT}/v1"
    settings = {"provider": provider, "apiKey": "dummy", "model": "mock", "baseUrl": url}
    entry = {"settings": settings, "updatedAt": "2026-01-01T00:00:00.000Z", "tokenSource": "manual"}
    providers = {"version": 1, "lastUsedProvider": provider, "providers": {provider: entry}}
    machine.write(machine.home / ".cline/data/settings/providers.json", json.dumps(providers))
    return sandbox


def test_cline_gets_each_moment_once_and_its_session_is_ingested(cline, shop, install):
    install("moments", PLUGIN)
    billing = shop.write("billing.py", "RETRIES = 3\n")
    (shop.home / ".claude").mkdir()
    shop.hippo("hooks", "install")
    task = "Payment retries give up after too few attempts"
    reading = {"tool": "read_files", "input": {"files": [{"path": str(billing)}]}}
    failing = {"tool": "run_commands", "input": {"commands": ["exit 3"]}}
    cline.script((task, [reading, failing]))

    cline.run(*CLINE, task)
    assert moments_in(cline.requests[1]) == [
        {"hook": "context", "event": "prompt", "prompt": task},
        touch("billing.py"),
        {"failed": "exit 3"},
    ]

    shop.hippo("ingest")
    [session] = shop.json("sessions")
    assert f"Your hippo session is {session['id']}." in json.dumps(cline.requests[1])
    turns = shop.json("show", "session", session["id"])
    assert [turn["text"] for turn in turns if turn["origin"] == "human"] == [task]
    assert not moments_in(turns)
