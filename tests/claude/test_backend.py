"""The `claude` backend over a scripted program. tests/real_agents runs the real one."""

import json

import pytest
from jsonschema import Draft202012Validator

from hippo_claude.backend import ClaudeBackend
from hippo_claude.plugin import SETTINGS_SCHEMA
from hippo_core.models import (
    ModelAuthError,
    ModelContextError,
    ModelQuotaError,
    ModelTimeoutError,
    ModelUnavailableError,
    Reply,
    Request,
)
from support.scripted import ScriptedProgram

REQUEST = Request("Be brief.", "/compact")
PROVIDERS = ["BEDROCK", "ANTHROPIC_AWS", "ANTHROPIC_GOOGLE_CLOUD", "MANTLE", "GATEWAY", "TOMORROW"]
PAYING = [
    *(f"CLAUDE_CODE_USE_{name}" for name in PROVIDERS),
    *(f"ANTHROPIC_{name}" for name in ("API_KEY", "AUTH_TOKEN", "PROFILE", "FEDERATION_RULE_ID")),
    "CLAUDE_CODE_API_KEY_FILE_DESCRIPTOR",
]


def failure(result, status=None):
    reply = {"subtype": "success", "is_error": True, "result": result, "api_error_status": status}
    return {"reply": reply, "exit": 1}


@pytest.fixture
def claude(machine):
    usage = {"input_tokens": 1, "cache_creation_input_tokens": 20, "cache_read_input_tokens": 300}
    reply = {"result": "[]", "is_error": False, "usage": usage | {"output_tokens": 4}}
    return ScriptedProgram(machine.root / "bin/claude", {"reply": reply})


def test_a_call_has_no_tools_servers_customisation_or_files(claude):
    assert ClaudeBackend({"model": "haiku"}).complete(REQUEST) == Reply("[]", 321, 4)
    [call] = claude.calls
    args = call["args"]
    assert args[args.index("--tools") + 1] == ""
    assert args[args.index("--model") + 1] == "haiku"
    assert {"--safe-mode", "--strict-mcp-config", "--no-session-persistence"} <= set(args)
    assert call["files"] == []
    assert call["env"]["CLAUDE_CODE_DISABLE_ATTACHMENTS"] == call["env"]["HIPPO_CHILD"] == "1"
    assert call["prompt"].endswith("\n/compact")


@pytest.mark.parametrize("name", PAYING)
def test_a_paying_credential_is_passed_on_only_by_choice(claude, monkeypatch, name):
    monkeypatch.setenv(name, "dummy")
    monkeypatch.setenv("CLAUDE_CODE_OAUTH_TOKEN", "subscription")
    default, chosen = ClaudeBackend({}), ClaudeBackend({"use_api_key": True})
    assert default.account() == f"Claude Code's own login; {name} is not passed on"
    assert f"billed by use ({name} in the environment)" in chosen.account()
    assert claude.calls == []

    default.complete(REQUEST)
    chosen.complete(REQUEST)
    assert [name in call["env"] for call in claude.calls] == [False, True]
    assert claude.calls[0]["env"]["CLAUDE_CODE_OAUTH_TOKEN"] == "subscription"


@pytest.mark.parametrize(
    ("variables", "passed"),
    [
        ({"ANTHROPIC_MODEL": "sonnet", "ANTHROPIC_CUSTOM_HEADERS": "X-Team: shop"}, True),
        ({"ANTHROPIC_MODEL": "eu.anthropic.sonnet", "CLAUDE_CODE_USE_BEDROCK": "1"}, False),
        ({"ANTHROPIC_CUSTOM_HEADERS": "X-Team: shop\nX-Api-Key: dummy"}, False),
    ],
)
def test_models_and_headers_go_with_their_payer(claude, monkeypatch, variables, passed):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    ClaudeBackend({}).complete(REQUEST)
    assert {name in claude.calls[0]["env"] for name in variables} == {passed}


def test_payers_in_claude_codes_settings_are_overridden(claude, machine):
    own = {"apiKeyHelper": "echo dummy", "env": {"CLAUDE_CODE_USE_VERTEX": 1, "HTTPS_PROXY": "x"}}
    machine.write(machine.home / ".claude/settings.json", json.dumps(own))
    machine.write(
        machine.home / ".claude.json", json.dumps({"env": {"ANTHROPIC_API_KEY": "dummy"}})
    )
    ClaudeBackend({}).complete(REQUEST)
    ClaudeBackend({"use_api_key": True}).complete(REQUEST)
    default, chosen = (call["args"] for call in claude.calls)
    assert json.loads(default[default.index("--settings") + 1]) == {
        "apiKeyHelper": "",
        "env": {"CLAUDE_CODE_USE_VERTEX": "", "ANTHROPIC_API_KEY": ""},
    }
    assert "--settings" not in chosen


def test_a_prompt_that_is_too_long_is_a_context_error(claude):
    claude.script(failure("Prompt is too long · the request is ~9 tokens (limit 4)"))
    with pytest.raises(ModelContextError, match="context_window"):
        ClaudeBackend({}).complete(REQUEST)


def test_no_login_mentions_a_withheld_key(claude, monkeypatch):
    claude.script(failure("Not logged in · Please run /login"))
    with pytest.raises(ModelAuthError, match="claude auth login") as plain:
        ClaudeBackend({}).complete(REQUEST)
    assert "use_api_key" not in str(plain.value)
    monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy")
    with pytest.raises(ModelAuthError, match=r"withheld ANTHROPIC_API_KEY.*use_api_key true"):
        ClaudeBackend({}).complete(REQUEST)


def test_the_login_is_not_sent_to_a_server_that_expects_the_withheld_key(claude, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "http://127.0.0.1:8099")
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "dummy")
    with pytest.raises(ModelAuthError, match=r"ANTHROPIC_BASE_URL.*use_api_key"):
        ClaudeBackend({}).complete(REQUEST)
    assert claude.calls == []


@pytest.mark.parametrize(
    ("settings", "payer"),
    [
        (json.dumps({"env": {"ANTHROPIC_API_KEY": "dummy"}}), "ANTHROPIC_API_KEY in Claude Code's"),
        ("\ufeff" + json.dumps({"apiKeyHelper": "echo dummy"}), "apiKeyHelper"),
        (json.dumps({"env": {"CLAUDE_CODE_USE_BEDROCK": "0"}}), "own login"),
        ("{,", "own login"),
    ],
)
def test_the_account_reflects_claude_codes_own_settings(claude, machine, settings, payer):
    (machine.home / ".claude").mkdir()
    (machine.home / ".claude/settings.json").write_bytes(settings.encode())
    account = ClaudeBackend({}).account()
    assert payer in account
    assert "dummy" not in account


@pytest.mark.parametrize(
    ("rule", "error"),
    [
        (failure("Failed to authenticate. API Error: 401", 401), ModelAuthError),
        (failure("API Error: Request rejected (429)", 429), ModelQuotaError),
        (failure("You've hit your weekly limit"), ModelQuotaError),
        (failure("API Error: 529", 529), ModelUnavailableError),
        (failure("API Error: 500", 500) | {"exit": 0}, ModelUnavailableError),
        ({"reply": "Not logged in"}, ModelAuthError),
        ({"reply": "", "stderr": "unknown option '--safe-mode'", "exit": 1}, ModelUnavailableError),
    ],
)
def test_failures_are_typed(claude, rule, error):
    claude.script(rule)
    with pytest.raises(error):
        ClaudeBackend({}).complete(REQUEST)


def test_a_timeout_names_its_setting(claude):
    claude.script({"sleep": 60})
    with pytest.raises(ModelTimeoutError, match=r"models\.claude\.timeout"):
        ClaudeBackend({"timeout": 0.2}).complete(REQUEST)


def test_a_missing_program_names_its_setting():
    with pytest.raises(ModelUnavailableError, match=r"models\.claude\.program"):
        ClaudeBackend({}).account()


def test_the_description_holds_no_path(machine):
    settings = {"program": str(machine.home / "bin/claude"), "model": "haiku"}
    Draft202012Validator(SETTINGS_SCHEMA).validate(settings)
    assert ClaudeBackend(settings).describe() == "claude -p --model haiku"
