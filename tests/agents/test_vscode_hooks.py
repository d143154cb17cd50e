"""VS Code's hooks, run from the files that `hippo setup` wrote, with VS Code's payloads."""

import json

import pytest

from hippo_agents.vscode.source import VsCodeSource
from support.vscode import Chat

OWN, CLAUDES = ".vscode/hippo-hooks.json", ".claude/settings.json"
SETTINGS = '{\n  // Mine\n  "editor.tabSize": 2,\n}\n'


@pytest.fixture
def user(shop):
    shop.env["VSCODE_APPDATA"] = str(shop.root / "applications")
    user = shop.root / "applications/Code/User"
    (user / "globalStorage/github.copilot-chat").mkdir(parents=True)
    (user / "settings.json").write_text(SETTINGS)
    return user


def payload(shop, user, event, **fields):
    log = user / "workspaceStorage/w1/GitHub.copilot-chat/transcripts/c1.jsonl"
    common = {"timestamp": "2026-03-14T12:00:00.000Z", "hook_event_name": event, "session_id": "c1"}
    return {**common, "transcript_path": str(log), "cwd": str(shop.project), **fields}


def fire(shop, files, sent):
    """Runs each entry for the event, whatever its matcher. Gives what the model would get."""
    event, contexts = sent["hook_event_name"], []
    for file in files:
        for item in json.loads((shop.home / file).read_text())["hooks"].get(event, ()):
            for entry in item.get("hooks", [item]):
                if printed := shop.run("sh", "-c", entry["command"], stdin=json.dumps(sent)).stdout:
                    output = json.loads(printed)["hookSpecificOutput"]
                    assert output["hookEventName"] == event
                    contexts.append(output["additionalContext"])
    return contexts


def test_setup_lists_a_file_of_its_own_and_undo_leaves_nothing(shop, user):
    profile = user / "profiles/p1/settings.json"
    shop.hippo("setup", "--yes")
    assert '"~/.vscode/hippo-hooks.json": true' in (user / "settings.json").read_text()
    assert not (shop.home / ".copilot").exists() and not (shop.home / ".claude").exists()
    assert "answering for vscode" in shop.hippo("doctor", code=None).stdout
    profile.parent.mkdir(parents=True)
    profile.write_text('{"chat.useHooks": false}')
    assert "sets chat.useHooks to false" in shop.hippo("doctor", code=None).stdout
    profile.write_text("{}")
    assert "vscode's are outdated" in shop.hippo("doctor", code=None).stdout
    shop.hippo("setup", "--yes")
    assert "hippo-hooks" in profile.read_text()
    shop.hippo("setup", "--undo", "--yes")
    assert (user / "settings.json").read_text() == SETTINGS
    assert json.loads(profile.read_text()) == {} and not [*(shop.home / ".vscode").iterdir()]


def test_an_editor_without_copilots_chat_is_left_alone(shop, user):
    (user / "globalStorage/github.copilot-chat").rmdir()
    (shop.home / ".vscode/extensions").mkdir(parents=True)
    shop.hippo("setup", "--yes")
    assert (user / "settings.json").read_text() == SETTINGS and not (shop.home / OWN).exists()


def test_a_remote_windows_server_is_wired_through_its_own_settings(shop):
    data = shop.home / ".vscode-server/data"
    (data / "User/globalStorage/github.copilot-chat").mkdir(parents=True)
    shop.hippo("hooks", "install")
    listed = json.loads((data / "Machine/settings.json").read_text())
    assert listed == {"chat.hookFilesLocations": {f"~/{OWN}": True}}


@pytest.mark.parametrize("files", [[OWN], [CLAUDES], [CLAUDES, OWN], [OWN, CLAUDES]], ids=str)
def test_a_session_gets_its_context_once_under_its_own_id(shop, user, files):
    shop.hippo("hooks", "install", "--agent", "vscode")
    shop.hippo("hooks", "install", "--agent", "claude-code")
    [start] = fire(shop, files, payload(shop, user, "SessionStart", source="new"))
    assert "vscode-c1" in start
    notice = "[Terminal 5e-1 notification: command completed.]\npayment retries"
    assert fire(shop, files, payload(shop, user, "UserPromptSubmit", prompt=notice)) == []
    asked = payload(shop, user, "UserPromptSubmit", prompt="How many payment retries?")
    [matches] = fire(shop, files, asked)
    assert "3 attempts" in matches


def test_other_agents_payloads_are_not_taken_for_vs_codes(shop, user, monkeypatch):
    hooks, sent = VsCodeSource().agent_hooks(), payload(shop, user, "SessionStart")
    bare = {**sent, "transcript_path": None}
    assert hooks.is_caller(sent) and hooks.is_caller(bare)
    assert not hooks.is_caller({**sent, "transcript_path": "/h/.claude/projects/p/c1.jsonl"})
    assert not hooks.is_caller({**bare, "timestamp": None})
    monkeypatch.setenv("COPILOT_CLI", "1")
    assert not hooks.is_caller(bare)


def test_a_failure_and_a_touch_are_read_from_the_one_event(shop, user):
    hooks, file = VsCodeSource().agent_hooks(), shop.write("pay.py", "")
    command = {"tool_name": "run_in_terminal", "tool_input": {"command": "make"}}
    ran = payload(shop, user, "PostToolUse", **command, tool_response="built")
    assert hooks.parse("tool-failure", ran) is None
    failed = hooks.parse("tool-failure", {**ran, "tool_response": "\nCommand exited with code 2"})
    assert (failed.session, failed.failure.call) == ("vscode-c1", "make")
    edits = {"replacements": [{"filePath": str(file)}]}
    edited = {**ran, "tool_name": "multi_replace_string_in_file", "tool_input": edits}
    assert hooks.parse("file-touch", edited).files == (file,)


def test_a_call_that_succeeded_loads_no_plugin(shop, user):
    command = {"tool_name": "run_in_terminal", "tool_input": {"command": "make"}}

    def imports(response):
        sent = json.dumps(payload(shop, user, "PostToolUse", **command, tool_response=response))
        options = {"stdin": sent, "env": {"PYTHONPROFILEIMPORTTIME": "1"}}
        return shop.hippo("hook", "tool-failure", "--agent", "vscode", **options).stderr

    assert "pluggy" not in imports("built")
    assert "pluggy" in imports("no rule\n\nCommand exited with code 2")


def test_the_chat_is_found_from_the_log_that_a_payload_names(shop, user):
    hooks, sent = VsCodeSource().agent_hooks(), payload(shop, user, "UserPromptSubmit")
    assert hooks.transcript_of(sent) is None
    chat = Chat(user, folder=shop.project.as_uri())
    assert hooks.transcript_of(sent).path == chat.path
