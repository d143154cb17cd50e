"""The backends on Codex and Gemini CLI, with programs that print what the real ones print."""

import json

import pytest

from hippo_core.models import (
    ModelAuthError,
    ModelQuotaError,
    ModelTimeoutError,
    ModelUnavailableError,
    Request,
)
from hippo_core.testing.contracts import ModelContract, provided
from support.scripted import ScriptedProgram

REQUEST = Request("Be brief.", "How many?")
CODEX_START = """\
import json, os, sys, tomllib, urllib.request
os.chdir(os.environ["CODEX_HOME"])
if sys.argv[1] == "exec":
    sys.argv.append(open("system.txt", newline="").read())
    for provider in tomllib.load(open("config.toml", "rb")).get("model_providers", {}).values():
        urllib.request.urlopen(provider["base_url"], b'{"input": []}')
"""
GEMINI_START = """\
import os, sys
sys.argv.append(open(os.environ["GEMINI_SYSTEM_MD"], newline="").read())
"""


class EventProgram(ScriptedProgram):
    preparations = ()

    def __init__(self, path):
        super().__init__(path)
        path.write_text(path.read_text().replace("import runpy", f"{self.start}import runpy"))

    @property
    def received(self):
        asked = (call for call in self.calls if call["prompt"])
        return ["\n".join([*call["args"], call["prompt"]]) for call in asked]

    def emit(self, *events, **rule):
        lines = "".join(json.dumps(event, ensure_ascii=False) + "\n" for event in events)
        self.script(*self.preparations, {"reply": lines, **rule})

    def fail(self, error, message):
        sleep = 5 if error is ModelTimeoutError else 0
        self.emit(self.failure(error, message), exit=1, sleep=sleep)

    def stop(self):
        self.path.unlink()


class CodexProgram(EventProgram):
    start = CODEX_START
    preparations = (
        {"when": "features\nlist", "reply": "hooks  stable  true\nshell_tool  stable  true\n"},
        {"when": "debug\nmodels", "reply": {"models": [{"slug": "big", "shell_type": "default"}]}},
    )
    tool_ran = ({"type": "item.completed", "item": {"type": "command_execution"}},)

    def answer(self, text, *before):
        said = {"type": "item.completed", "item": {"type": "agent_message", "text": text}}
        self.emit(*before, said, {"type": "turn.completed", "usage": {"input_tokens": 9}})

    def failure(self, error, message):
        cause = {ModelAuthError: "401 Unauthorized", ModelQuotaError: "429 Too Many Requests"}
        said = f"unexpected status {cause.get(error, 500)}: {message}"
        return {"type": "turn.failed", "error": {"message": said}}


class GeminiProgram(EventProgram):
    start = GEMINI_START
    tool_ran = ({"type": "tool_result", "status": "success"},)

    def answer(self, text, *before):
        said = {"type": "message", "role": "assistant", "content": text}
        self.emit(*before, said, {"type": "result", "status": "success"})

    def failure(self, error, message):
        kind = {ModelAuthError: "FatalAuthenticationError", ModelQuotaError: "TerminalQuotaError"}
        failure = {"type": kind.get(error, "Error"), "message": message}
        return {"type": "result", "status": "error", "error": failure}


class OnALogin(ModelContract):
    @pytest.fixture
    def service(self, scratch_home):
        return self.program(scratch_home / "bin" / self.name)

    @pytest.fixture
    def login(self, scratch_home, key):
        file = scratch_home / self.login_file
        file.parent.mkdir()
        file.write_text(json.dumps(self.logged_in(key)))
        return file

    @pytest.fixture
    def backend(self, service, login, timeout):
        return provided("models", self.name, program=str(service.path), timeout=timeout)

    def test_a_reply_after_a_tool_ran_is_discarded(self, backend, service):
        service.answer("Five.", *service.tool_ran)
        with pytest.raises(ModelUnavailableError, match="use a tool"):
            backend.complete(REQUEST)

    def test_without_a_login_no_key_steps_in(self, backend, service, login, monkeypatch):
        monkeypatch.setenv(f"{self.name.upper()}_API_KEY", "paid")
        login.unlink()
        with pytest.raises(ModelAuthError, match="sign in with"):
            backend.complete(REQUEST)
        assert not service.calls


class TestCodex(OnALogin):
    name, program, login_file = "codex", CodexProgram, ".codex/auth.json"

    def logged_in(self, key):
        return {"auth_mode": "chatgpt", "tokens": {"access_token": key}}

    @pytest.mark.parametrize("mode", [{}, {"auth_mode": "apikey"}])
    def test_a_stored_key_is_not_used(self, backend, service, login, mode):
        login.write_text(json.dumps({"OPENAI_API_KEY": "paid", "tokens": {"a": "b"}, **mode}))
        with pytest.raises(ModelAuthError, match="billed by use"):
            backend.complete(REQUEST)
        assert not service.calls

    @pytest.mark.parametrize("known", [0, 1])
    def test_a_release_with_other_lists_is_sent_nothing(self, backend, service, known):
        service.script(*service.preparations[:known])
        with pytest.raises(ModelUnavailableError, match="unknown form"):
            backend.complete(REQUEST)
        assert not service.received

    def test_a_model_outside_the_catalog_is_refused(self, service, login):
        service.answer("Five.")
        backend = provided("models", "codex", program=str(service.path), model="huge")
        with pytest.raises(ModelUnavailableError, match="one of big"):
            backend.complete(REQUEST)


class TestGemini(OnALogin):
    name, program, login_file = "gemini", GeminiProgram, ".gemini/oauth_creds.json"

    def logged_in(self, key):
        return {"refresh_token": key}

    def test_a_login_that_was_renewed_by_renaming_is_kept(self, backend, service, login):
        service.answer("Five.")
        renew = (
            "open('new', 'w').write('{\"refresh_token\": \"next\"}')\n"
            "os.rename('new', os.environ['GEMINI_CLI_HOME'] + '/.gemini/oauth_creds.json')\n"
        )
        program = service.path.read_text()
        service.path.write_text(program.replace("import runpy", f"{renew}import runpy"))
        login.chmod(0o600)
        backend.complete(REQUEST)
        assert json.loads(login.read_bytes()) == {"refresh_token": "next"}
        assert login.stat().st_mode & 0o777 == 0o600
