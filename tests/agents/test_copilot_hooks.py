"""Copilot CLI's hooks, with payloads in the two forms that 1.0.102 sends."""

import json

import pytest

from hippo_agents.copilot.source import CopilotSource
from support.moments import PLUGIN, later, moments_in, touch

FAILED = "no rule\n<shellId: 0 completed with exit code 2>"
PASSED = "\n<shellId: 0 completed with exit code 0>"
RULE = "Never touch the marlin module"
IN_COPILOT = {"COPILOT_CLI": "1"}


@pytest.fixture
def send(shop, install):
    install("moments", PLUGIN)
    shop.write("billing.py", "RETRIES = 2\n")

    def send(event, claude_event=None, session="s1", **fields):
        if claude_event:
            stamp = "2026-03-14T09:00:00.000Z"
            head = {"hook_event_name": claude_event, "session_id": session, "timestamp": stamp}
        else:
            head = {"sessionId": session, "timestamp": 1773478800000}
        payload = json.dumps({**head, "cwd": str(shop.project), **fields})
        agent = "claude-code" if claude_event else "copilot"
        run = shop.hippo("hook", event, "--agent", agent, stdin=payload, env=IN_COPILOT)
        assert not run.stderr
        answer = json.loads(run.stdout or '{"additionalContext": ""}')
        assert list(answer) == ["additionalContext"]
        return moments_in(answer)

    return send


def ran(command, output):
    result = {"resultType": "success", "textResultForLlm": output}
    return {"toolName": "bash", "toolArgs": {"command": command}, "toolResult": result}


def ran_for_claude(command, output):
    result = {"result_type": "success", "text_result_for_llm": output}
    return {"tool_name": "Bash", "tool_input": {"command": command}, "tool_result": result}


def test_setup_wires_an_installed_copilot_and_undo_leaves_nothing(shop):
    folder = shop.home / ".copilot"
    shop.hippo("hooks", "install")
    assert not folder.exists()

    folder.mkdir()
    shop.hippo("setup", "--yes")
    assert [file.name for file in (folder / "hooks").iterdir()] == ["hippo.json"]
    written = json.loads((folder / "hooks/hippo.json").read_text())
    assert written["version"] == 1
    assert set(written["hooks"]) == {
        "userPromptSubmitted",
        "postToolUse",
        "postToolUseFailure",
        "sessionEnd",
    }
    assert "copilot: already installed" in shop.hippo("hooks", "install").stdout

    shop.write(folder / "settings.json", '// Mine\n{"disableAllHooks": true}')
    assert "sets disableAllHooks" in shop.hippo("doctor", code=None).stdout
    shop.hippo("setup", "--undo", "--yes")
    assert not (folder / "hooks").exists()


def test_a_persons_own_entry_in_the_file_stays(machine):
    hooks = CopilotSource().agent_hooks()
    own = {"version": 1, "hooks": {"postToolUse": [{"type": "command", "bash": "make fmt"}]}}
    machine.write(hooks.location, json.dumps(own))
    assert hooks.install({"tool-failure": ["hippo", "hook", "tool-failure"]}) and not hooks.outdated
    assert hooks.uninstall()
    assert json.loads(hooks.location.read_text()) == own


def test_touches_and_failures(send):
    send("prompt", prompt=RULE)
    assert send("tool-failure", **ran("make", PASSED)) == []
    assert send("tool-failure", **ran("make", FAILED)) == [{"failed": "make"}]
    missing = {"toolName": "view", "toolArgs": {"path": "gone.py"}}
    assert send("tool-failure", **missing, error="Path does not exist") == [{"failed": "gone.py"}]
    assert send("tool-failure", **missing, error="Tool execution was aborted.") == []

    patch = "*** Begin Patch\n*** Update File: billing.py\n@@\n+X = 1\n*** End Patch\n"
    patched = ran("", "Modified 1 file(s)") | {"toolName": "apply_patch", "toolArgs": patch}
    assert send("tool-failure", **patched) == [touch("billing.py")]
    assert send("tool-failure", **patched) == []
    read = ran("cat billing.py", PASSED)
    helped = send("tool-failure", session="a1", agentId="a1", parentAgentId="s1", **read)
    assert helped == [touch("billing.py", parent="copilot-s1")]


def test_a_sub_agents_task_is_no_prompt(send):
    assert send("prompt", session="a1", parentAgentId="s1", prompt=RULE) == []
    assert send("prompt", session="toolu_1", prompt=RULE) == []


@pytest.mark.parametrize(
    ("prompt", "typed"),
    [
        ("[[PLAN]] Split it", "Split it"),
        ("[[PLAN]] I want to create an implementation plan. …\n\nMy request: Split it", "Split it"),
        (
            "The user explicitly invoked the …\n\nARGUMENTS: to staging\n</skill-context>",
            "to staging",
        ),
        ("The user explicitly invoked the …\n</skill-context>", None),
        ("The user has requested a code review …\n\nAdditional instructions: totals", "totals"),
        ("<system_notification>\nShell command …\n</system_notification>", None),
    ],
)
def test_a_prompt_loses_its_template(prompt, typed):
    payload = {"sessionId": "s1", "cwd": "/", "prompt": prompt}
    assert CopilotSource().agent_hooks().parse("prompt", payload).prompt == typed


def test_the_prompt_after_a_compaction_brings_the_start_block_once(send, shop):
    events = [
        {"type": "user.message", "data": {"content": RULE}, "id": "1"},
        {"type": "session.compaction_complete", "data": {"success": True}, "id": "2"},
    ]
    send("prompt", prompt=RULE)
    lines = "".join(json.dumps(event, separators=(",", ":")) + "\n" for event in events)
    shop.write(shop.home / ".copilot/session-state/s1/events.jsonl", lines)
    start = {"hook": "context", "event": "session-start", "compacted": True, "said": [RULE]}
    start["prompt"] = "Now the invoices"
    assert send("prompt", prompt="Now the invoices") == [start, later("Now the invoices")]
    assert send("prompt", prompt="Now the refunds") == [later("Now the refunds")]


def test_with_both_sets_of_hooks_each_moment_comes_once(send):
    assert send("session-start", "SessionStart", source="new") == []
    assert len(send("prompt", prompt=RULE)) == 1
    assert send("prompt", "UserPromptSubmit", prompt=RULE) == []
    assert send("tool-failure", **ran("make", FAILED)) == [{"failed": "make"}]
    assert send("file-touch", "PostToolUse", **ran_for_claude("make", FAILED)) == []


def test_claude_codes_hooks_alone_answer_in_copilots_form(send, shop):
    assert len(send("prompt", "UserPromptSubmit", prompt=RULE)) == 1
    assert (shop.hippo_home / "told-copilot-s1").exists()
    failed = send("file-touch", "PostToolUse", **ran_for_claude("make", FAILED))
    assert failed == [{"failed": "make"}]


def test_other_agents_are_not_taken_for_copilot(monkeypatch):
    is_caller = CopilotSource().agent_hooks().is_caller
    timed = {"session_id": "s1", "hook_event_name": "SessionStart", "timestamp": "2026-03-14"}
    assert not is_caller(timed) and not is_caller(timed | {"sessionId": "s1"})
    monkeypatch.setenv("COPILOT_CLI", "1")
    assert is_caller(timed)
    assert not is_caller(timed | {"transcript_path": "/elsewhere/s1.jsonl"})
    assert not is_caller({"session_id": "s1", "hook_event_name": "SessionStart"})
