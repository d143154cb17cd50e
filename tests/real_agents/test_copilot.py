"""hippo's hooks and source with the real Copilot CLI."""

import json
import shutil

import pytest

from hippo_agents.copilot.source import CopilotSource
from real_agents.mock_protocols import PORT
from support.moments import PLUGIN, moments_in, touch

TASK, DONE = "Payment retries give up after too few attempts", [{"text": "Done."}]
OPENING = [{"hook": "context", "event": "prompt", "prompt": TASK}]


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    """Copilot unpacks over 200 MB of itself into it."""
    folder = tmp_path_factory.mktemp("cache")
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def copilot(sandbox, shop, install, cache):
    sandbox.install("copilot")
    install("moments", PLUGIN)
    shop.env |= {
        "COPILOT_OFFLINE": "true",
        "COPILOT_AUTO_UPDATE": "false",
        "COPILOT_PROVIDER_TYPE": "anthropic",
        "COPILOT_PROVIDER_BASE_URL": f"http://127.0.0.1:{PORT}",
        "COPILOT_PROVIDER_API_KEY": "dummy",
        "COPILOT_MODEL": "claude-sonnet-4.5",
        "XDG_CACHE_HOME": str(cache),
    }
    (shop.home / ".copilot").mkdir()
    shop.write("notes/START HERE.md", "# Shop\n\nThe shop sells lighthouse lamps.\n")
    shop.write("billing.py", "RETRIES = 2\n")
    views = [
        [{"tool": "view", "input": {"path": str(shop.project / name)}}]
        for name in ("billing.py", "gone.py")
    ]
    failing = [{"tool": "bash", "input": {"command": "sh missing.sh", "description": "Run"}}]
    sandbox.script((TASK, *views, failing, DONE))
    return sandbox


def work(copilot):
    copilot.run("copilot", "--allow-all", "--trust-folder", "-p", TASK)
    # Claude Code's start hook, while it still runs, makes the prompt's give the start apart.
    return [m for m in moments_in(copilot.requests[-1]) if m.get("event") != "session-start"]


def assert_told_once(copilot, shop):
    failures = [{"failed": str(shop.project / "gone.py")}, {"failed": "sh missing.sh"}]
    assert work(copilot) == [*OPENING, touch("billing.py"), *failures]
    assert json.dumps(copilot.requests[-1]).count("lighthouse lamps") == 1


def test_each_moment_arrives_and_the_session_is_ingested(copilot, shop):
    shop.hippo("hooks", "install")
    assert_told_once(copilot, shop)
    assert (shop.hippo_home / "logs/ingest.log").exists(), "the end hook did not run"

    shop.hippo("ingest")
    [session] = shop.json("sessions")
    assert f"Your hippo session is {session['id']}." in json.dumps(copilot.requests[0])
    turns = shop.json("show", "session", session["id"])
    assert [turn["text"] for turn in turns if turn["origin"] == "human"] == [TASK]
    assert not moments_in(turns)

    copilot.run("copilot", "--continue", "-p", "/compact")
    resume = CopilotSource().resume_command(session["id"])
    copilot.run(*resume, "-p", "Now look into the invoices")
    assert [m["said"] for m in moments_in(copilot.requests[-1]) if "compacted" in m] == [[TASK]]


def test_claude_codes_hooks_give_the_same_alone_or_beside_its_own(copilot, shop):
    in_project = {"CLAUDE_CONFIG_DIR": str(shop.project / ".claude")}
    shop.hippo("hooks", "install", "--agent", "claude-code", env=in_project)
    assert_told_once(copilot, shop)
    shop.hippo("hooks", "install", "--agent", "copilot")
    assert_told_once(copilot, shop)


def test_tools_still_run_once_hippo_is_deleted(copilot, shop):
    hooks, gone = CopilotSource().agent_hooks(), str(shop.root / "gone/hippo")
    hooks.install({event: [gone, "hook", event] for event in hooks.events})
    assert work(copilot) == []
    sent = json.dumps(copilot.requests[-1])
    assert "RETRIES = 2" in sent and "completed with exit code" in sent
    assert gone not in sent
    [events] = shop.home.glob(".copilot/session-state/*/events.jsonl")
    assert gone in events.read_text(), "the hooks did not run"
