"""Cursor's hooks and Claude Code's, both run as Cursor's documentation says that it runs them."""

import json

import pytest

from support.moments import PLUGIN, later, moments_in, touch

CLAUDES_NAMES = {
    "sessionStart": "SessionStart",
    "beforeSubmitPrompt": "UserPromptSubmit",
    "postToolUse": "PostToolUse",
}
TASK = "Round the ledger's amounts"


def entries(machine, event):
    def listed(file, name):
        path = machine.home / file
        return json.loads(path.read_text())["hooks"].get(name, []) if path.exists() else []

    groups = listed(".claude/settings.json", CLAUDES_NAMES.get(event))
    return listed(".cursor/hooks.json", event) + [e for group in groups for e in group["hooks"]]


@pytest.fixture
def fire(shop, install):
    """Gives the moments that the model would get. A user's hooks run outside the project."""
    install("moments", PLUGIN)
    shop.write("billing.py", "\n")

    def fire(event, order=list, **fields):
        payload = {"conversation_id": "c1", "hook_event_name": event, "cursor_version": "3.20.17"}
        payload |= {"workspace_roots": [str(shop.project)], "transcript_path": None, **fields}
        answers, fire.loaded = [], False
        for entry in order(entries(shop, event)):
            options = {"cwd": shop.home, "env": {"PYTHONPROFILEIMPORTTIME": "1"}}
            ran = shop.run("sh", "-c", entry["command"], stdin=json.dumps(payload), **options)
            assert "hippo hook:" not in ran.stderr
            fire.loaded |= "pluggy" in ran.stderr
            answers += [json.loads(ran.stdout)] if ran.stdout else []
        assert all(list(answer) == ["additional_context"] for answer in answers)
        return moments_in(answers)

    return fire


@pytest.mark.parametrize(
    ("agents", "order"),
    [
        (["cursor"], list),
        (["claude-code"], list),
        (["cursor", "claude-code"], list),
        (["cursor", "claude-code"], reversed),
    ],
)
def test_a_session_gets_its_context_once_and_under_its_own_id(shop, fire, agents, order):
    for agent in agents:
        shop.hippo("hooks", "install", "--agent", agent)
    assert fire("sessionStart", order, session_id="c1") == [
        {"hook": "context", "event": "session-start"}
    ]
    assert len(fire("beforeSubmitPrompt", order, prompt="Hi")) == 1
    assert fire("beforeSubmitPrompt", order, prompt=TASK) == [later(TASK)]
    read = {"tool_name": "Read", "tool_input": {"file_path": str(shop.project / "billing.py")}}
    assert fire("postToolUse", order, cwd="", tool_use_id="1", **read) == [touch("billing.py")]
    assert not fire("postToolUse", order, tool_use_id="2", **read) and not fire.loaded
    assert [file.name for file in shop.hippo_home.glob("told-*")] == ["told-cursor-c1"]


def test_failures_and_prompts_that_are_no_persons(shop, fire):
    shop.hippo("hooks", "install", "--agent", "cursor")
    call = {"tool_name": "Shell", "tool_input": {"command": "make"}, "error_message": "No rule"}
    assert fire("postToolUseFailure", failure_type="error", **call) == [{"failed": "make"}]
    assert not fire("postToolUseFailure", failure_type="permission_denied", **call)
    assert not fire("postToolUseFailure", is_interrupt=True, **call)
    assert not fire("beforeSubmitPrompt", prompt="Briefly inform the user about the task result.")
    build = "Split it\n\nImplement the plan as specified, it is attached for your reference."
    assert [each.get("plan") for each in fire("beforeSubmitPrompt", prompt=build)] == ["Split it"]


def test_installing_and_removing(shop):
    file = shop.home / ".cursor/hooks.json"
    shop.hippo("hooks", "install")
    assert not file.parent.exists()
    file.parent.mkdir()
    shop.hippo("hooks", "install")
    settings = json.loads(file.read_text())
    assert settings["version"] == 1
    assert [set(entry) for entry in settings["hooks"]["sessionEnd"]] == [
        {"type", "command", "timeout"}
    ]
    shop.hippo("hooks", "uninstall")
    assert not file.exists()
    own = {"version": 1, "hooks": {"sessionStart": [{"command": "./greet.sh"}]}}
    file.write_text(json.dumps(own))
    shop.hippo("hooks", "install")
    shop.hippo("hooks", "uninstall")
    assert json.loads(file.read_text()) == own
