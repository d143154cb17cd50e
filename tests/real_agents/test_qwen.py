"""hippo's hooks and source with the real Qwen Code."""

import json

import pytest

from real_agents.mock_protocols import PORT
from support.moments import PLUGIN, moments_in, touch

TASK = "Payment retries give up after too few attempts"
SETTINGS = {
    "security": {"auth": {"selectedType": "openai"}},
    "privacy": {"usageStatisticsEnabled": False},
    "general": {"enableAutoUpdate": False},
}


@pytest.fixture
def qwen(sandbox, shop):
    sandbox.install("qwen")
    shop.write(shop.home / ".qwen/settings.json", json.dumps(SETTINGS))
    shop.env |= {
        "OPENAI_BASE_URL": f"http://127.0.0.1:{PORT}/v1",
        "OPENAI_API_KEY": "dummy",
        "OPENAI_MODEL": "mock",
    }
    return sandbox


def test_each_moment_reaches_the_model_and_none_is_stored(qwen, shop, install):
    install("moments", PLUGIN)
    shop.write("api/billing.py", "RETRIES = 2\n")
    shop.write("notes/START HERE.md", "# Shop\n\nThe shop sells lighthouse lamps.\n")
    shop.hippo("hooks", "install")
    read = [{"tool": "read_file", "input": {"file_path": str(shop.project / "api/billing.py")}}]
    failing = [{"tool": "run_shell_command", "input": {"command": "sh missing.sh"}}]
    qwen.script((TASK, read, failing, [{"text": "Done."}]))
    qwen.run("qwen", "--yolo", "-p", TASK)
    assert max(map(moments_in, qwen.requests), key=len) == [
        {"hook": "context", "event": "session-start"},
        {"hook": "context", "event": "prompt", "prompt": TASK},
        touch("billing.py"),
        {"failed": "sh missing.sh"},
    ]
    shop.hippo("ingest")
    [session] = shop.json("sessions")
    assert f"Your hippo session is {session['id']}." in json.dumps(qwen.requests[0])
    turns = shop.json("show", "session", session["id"])
    assert [turn["text"] for turn in turns if turn["origin"] == "human"] == [TASK]
    assert not moments_in(turns)

    qwen.run("qwen", "--resume", session["id"].removeprefix("qwen-"), "-p", "go on")
    assert json.dumps(qwen.requests[0]).count("lighthouse lamps") == 1
