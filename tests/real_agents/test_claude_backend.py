"""The `claude` backend over the real program."""

import json
import sys

import pytest

CALL = """
import json, sys, attrs
from hippo_claude.backend import ClaudeBackend
from hippo_core.models import ModelError, Request
backend = ClaudeBackend(json.loads(sys.argv[1]))
try:
    print(json.dumps(attrs.asdict(backend.complete(Request("Be brief.", sys.argv[2])))))
except ModelError as error:
    print(json.dumps({"error": type(error).__name__, "message": str(error)}))
"""


def complete(claude, prompt, **settings):
    return json.loads(claude.run(sys.executable, "-c", CALL, json.dumps(settings), prompt).stdout)


def test_a_call_carries_the_request_and_nothing_of_the_persons(claude, machine):
    private = machine.write("private.txt", "the vault code is tangerine")
    fired = machine.root / "fired"
    touch = [{"hooks": [{"type": "command", "command": f": > {fired}"}]}]
    settings = {"verbose": True, "hooks": {"SessionStart": touch, "UserPromptSubmit": touch}}
    (machine.home / ".claude/settings.json").write_text(json.dumps(settings))
    (machine.home / ".claude/CLAUDE.md").write_text("Always mention marmalade.")
    prompt = f"Đà 日本, see @{private}"
    claude.script(("日本", [{"text": "Xin chào"}]))

    reply = complete(claude, prompt, model="haiku")

    assert reply == {"text": "Xin chào", "input_tokens": 150, "output_tokens": 40}
    [request] = claude.requests
    assert not request.get("tools")
    assert "haiku" in request["model"]
    assert request["system"][-1]["text"] == "Be brief."
    assert "tangerine" not in json.dumps(request)
    assert "marmalade" not in json.dumps(request)
    assert not fired.exists()
    assert not list(machine.home.glob(".claude/projects/**/*.jsonl"))

    # A plain call does all of that, so the checks above can fail.
    claude.run("claude", "-p", stdin=prompt)
    assert "tangerine" in json.dumps(claude.requests)
    assert "marmalade" in json.dumps(claude.requests)
    assert fired.exists()
    assert list(machine.home.glob(".claude/projects/**/*.jsonl"))


def test_a_prompt_that_starts_with_a_command_reaches_the_model(claude):
    claude.script(("/compact", [{"text": "Heard."}]))
    assert complete(claude, "/compact")["text"] == "Heard."


@pytest.mark.parametrize(
    ("status", "kind", "message", "error"),
    [
        (401, "authentication_error", "Refused", "ModelAuthError"),
        (429, "rate_limit_error", "Slow down", "ModelQuotaError"),
        (400, "invalid_request_error", "Your credit balance is too low", "ModelQuotaError"),
        (529, "overloaded_error", "Overloaded", "ModelUnavailableError"),
    ],
)
def test_a_refusal_is_a_typed_error_after_few_tries(claude, status, kind, message, error):
    claude.script(("ping", [{"status": status, "type": kind, "message": message}]))
    assert complete(claude, "ping")["error"] == error
    assert 1 <= len(claude.requests) <= 3


def test_no_login_is_an_auth_error(claude, machine):
    del machine.env["CLAUDE_CODE_OAUTH_TOKEN"]
    failure = complete(claude, "ping")
    assert failure["error"] == "ModelAuthError"
    assert "Not logged in" in failure["message"]


def test_a_key_pays_only_by_choice(claude, machine):
    del machine.env["CLAUDE_CODE_OAUTH_TOKEN"]
    machine.env["ANTHROPIC_API_KEY"] = "dummy"
    assert "use_api_key" in complete(claude, "ping")["message"]
    assert claude.requests == []
    assert complete(claude, "ping", use_api_key=True)["text"] == "ok"


def test_a_provider_in_claude_codes_settings_is_used_only_by_choice(claude, machine):
    bedrock = {
        "CLAUDE_CODE_USE_BEDROCK": "1",
        "CLAUDE_CODE_SKIP_BEDROCK_AUTH": "1",
        "ANTHROPIC_BEDROCK_BASE_URL": f"{machine.env['ANTHROPIC_BASE_URL']}/bedrock",
        "AWS_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    (machine.home / ".claude/settings.json").write_text(json.dumps({"env": bedrock}))
    assert complete(claude, "ping")["text"] == "ok"
    # The mock is no Bedrock, so a call that goes there fails.
    assert "error" in complete(claude, "ping", use_api_key=True)
