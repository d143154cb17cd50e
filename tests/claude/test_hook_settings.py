"""Installing hippo's hooks in Claude Code's settings, and translating what the hooks exchange."""

import json
import stat
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hippo_agent_kit.json_text import Json
from hippo_agent_kit.settings_file import SettingsFile
from hippo_claude.source import ClaudeSource
from hippo_core.errors import HippoError
from hippo_core.sources import HookCall

PAYLOADS = Path(__file__).parent / "captures/hooks"
FOREIGN = """{
    "permissions": { "allow": ["Bash", "Read"] },
    "autoMemoryEnabled": true,
    "note": "caf\\u00e9 é",
    "hooks": {
        "SessionStart": [
            {"matcher": "startup", "hooks": [{"type": "command", "command": "hippo context"}]},
            {"hooks": [{"type": "command", "command": "true && hippo hook session-start"}]},
            {"hooks": [{"type": "command", "command": "rhino hook session-start"}]}
        ],
        "Stop": []
    }
}
"""


@pytest.fixture
def hooks(machine):
    (machine.home / ".claude").mkdir()
    return ClaudeSource().agent_hooks()


def commands(*program, events=("session-start", "prompt", "session-end")):
    start = program or ["/opt/bin/hippo"]
    return {event: [*start, "hook", event, "--agent", "claude-code"] for event in events}


def read_settings(path):
    return json.loads(path.read_bytes())


def payload(name):
    return json.loads((PAYLOADS / f"{name}.json").read_bytes())


def test_install_creates_only_the_given_events(machine, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(machine.root / "new"))
    hooks = ClaudeSource().agent_hooks()
    assert not hooks.uninstall()
    assert not hooks.location.exists()
    assert hooks.install(commands(events=["session-end"]))
    command = "/opt/bin/hippo hook session-end --agent claude-code"
    assert json.loads((machine.root / "new/settings.json").read_bytes()) == {
        "hooks": {
            "SessionEnd": [{"hooks": [{"type": "command", "command": command, "timeout": 10}]}]
        }
    }
    assert hooks.installed() == {"session-end": command}
    assert hooks.uninstall()
    assert read_settings(hooks.location) == {}


@pytest.mark.parametrize(
    "text",
    [
        FOREIGN,
        "\ufeff" + FOREIGN.replace("\n", "\r\n"),
        FOREIGN.replace("    ", "\t").rstrip(),
        '{"model": "opus", "hooks": {"Stop": []}}',
        FOREIGN.replace("true,\n", "true,\n\n"),
    ],
    ids=["plain", "bom-crlf", "tabs", "one-line", "blank-line"],
)
def test_install_twice_then_uninstall_restores_every_byte(machine, hooks, text):
    target = machine.write("dotfiles/claude.json", text)
    target.chmod(0o640)
    hooks.location.symlink_to(target)
    assert hooks.install(commands())
    installed = target.read_bytes()
    assert not hooks.install(commands())
    assert target.read_bytes() == installed
    assert hooks.location.with_name("settings.json.hippo-backup").read_bytes() == text.encode()
    assert hooks.uninstall()
    assert target.read_bytes() == text.encode()
    assert hooks.location.is_symlink()
    assert stat.S_IMODE(target.stat().st_mode) == 0o640


def test_a_file_on_one_line_gets_the_default_indentation(hooks):
    hooks.location.write_text('{"hooks": {"SessionStart": [{"hooks": []}]}}')
    hooks.install(commands())
    assert '\n    "SessionEnd": [\n      {' in hooks.location.read_text()


def test_install_adds_hippos_entries_and_changes_nothing_else(hooks):
    hooks.location.write_bytes(FOREIGN.encode())
    hooks.install(commands())
    after = read_settings(hooks.location)
    added = [after["hooks"].pop(name)[0] for name in ("UserPromptSubmit", "SessionEnd")]
    added.append(after["hooks"]["SessionStart"].pop())
    assert after == json.loads(FOREIGN)
    assert all(group["hooks"][0]["command"].startswith("/opt/bin/hippo hook") for group in added)


@pytest.mark.parametrize("old", [["/old place/hippo"], ["/old/python", "-m", "hippo_cli"]])
def test_a_moved_hippo_updates_its_entry_in_place(hooks, old):
    hooks.install(commands(*old))
    mine = {"type": "command", "command": "notify"}
    edited = read_settings(hooks.location)
    edited["hooks"]["SessionStart"][0]["hooks"].append(mine)
    hooks.location.write_text(json.dumps(edited, indent=2))
    assert hooks.install(commands("/new/hippo", events=["session-start"]))
    [group] = read_settings(hooks.location)["hooks"]["SessionStart"]
    assert [entry["command"].split()[0] for entry in group["hooks"]] == ["/new/hippo", "notify"]
    hooks.uninstall()
    assert read_settings(hooks.location) == {"hooks": {"SessionStart": [{"hooks": [mine]}]}}


@pytest.mark.parametrize(
    "content",
    [
        b'{"a": 1,}',
        b"[]",
        b'{"hooks": []}',
        b'{"hooks": {"SessionEnd": {}}}',
        "{}".encode("utf-16"),
    ],
)
def test_settings_that_cannot_be_understood_are_left_alone(hooks, content):
    hooks.location.write_bytes(content)
    with pytest.raises(HippoError, match=r"settings\.json"):
        hooks.install(commands())
    assert hooks.location.read_bytes() == content
    assert list(hooks.location.parent.iterdir()) == [hooks.location]


VALUES = st.recursive(
    st.none() | st.integers() | st.text('a"\\,:{] \n\u00e9', max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("ab"), inner),
    max_leaves=8,
)
OBJECTS = st.dictionaries(st.sampled_from("ab"), VALUES)


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(old=OBJECTS, new=OBJECTS, indent=st.sampled_from([None, 0, 2, "\t"]), append=st.booleans())
def test_any_edit_reads_back(hooks, old, new, indent, append):
    hooks.location.write_text(json.dumps(old, indent=indent))
    SettingsFile(hooks.location, Json(append=append)).change({(k,): v for k, v in new.items()})
    removed = [key for key in new if new[key] is None]
    assert dict.fromkeys(removed) | read_settings(hooks.location) == old | new


def test_the_command_survives_bash(machine, hooks):
    program = machine.write("First O'Last $HOME/hippo", '#!/bin/sh\necho "$@"\n')
    program.chmod(0o755)
    hooks.install(commands(str(program)))
    ran = machine.run("bash", "-c", hooks.installed()["prompt"])
    assert ran.stdout == "hook prompt --agent claude-code\n"


def test_a_windows_path_gets_forward_slashes(hooks):
    hooks.install(commands(r"C:\Users\First Last\hippo.exe"))
    assert hooks.installed()["prompt"].startswith("'C:/Users/First Last/hippo.exe' hook")


def test_payloads_are_translated(hooks):
    session, shop = "11111111-1111-4111-8111-111111111111", Path("/tmp/demo/shop")
    asked = HookCall(session, shop, "What currency does the shop use?")
    assert hooks.parse("prompt", payload("UserPromptSubmit")) == asked
    assert hooks.parse("prompt", payload("UserPromptSubmit-task-notification")).prompt is None
    assert hooks.parse("session-start", payload("SessionStart-startup")).cwd == shop
    assert hooks.parse("session-end", payload("SessionEnd-other")).cwd == shop
    failure = payload("PostToolUseFailure-Bash")
    assert hooks.parse("tool-failure", failure | {"agent_id": "a1"}).session == "agent-a1"
    assert hooks.parse("tool-failure", failure | {"is_interrupt": True}) is None
    assert hooks.parse("prompt", {"session_id": 7}) is None


def test_output_adds_context_and_never_decides(hooks):
    assert json.loads(hooks.render("prompt", 'say "é"')) == {
        "hookSpecificOutput": {"hookEventName": "UserPromptSubmit", "additionalContext": 'say "é"'}
    }
    assert hooks.render("session-end", "bye") == hooks.render("prompt", "") == ""


def test_the_hooks_that_the_cli_installs_run(shop, hooks):
    shop.hippo("hooks", "install", "--agent", "claude-code")
    start = payload("SessionStart-startup") | {"cwd": str(shop.project)}
    ran = shop.run("bash", "-c", hooks.installed()["session-start"], stdin=json.dumps(start))
    assert start["session_id"] in json.loads(ran.stdout)["hookSpecificOutput"]["additionalContext"]
    shop.hippo("hooks", "uninstall", "--agent", "claude-code")
    assert read_settings(hooks.location) == {}
