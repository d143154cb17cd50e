import pytest

from hippo_core.models import ModelAuthError, ModelQuotaError, ModelTimeoutError
from hippo_core.testing.contracts import ModelContract, provided
from support.openai_server import HANG, OpenAIServer, refusal
from support.scripted import ScriptedProgram

STATUSES = {ModelAuthError: 401, ModelQuotaError: 429}


class PlainProgram(ScriptedProgram):
    @property
    def received(self):
        return ["\n".join([*call["args"], call["prompt"]]) for call in self.calls]

    def answer(self, text):
        self.script({"reply": text})

    def fail(self, error, message):
        cause = {ModelAuthError: "Unauthorized", ModelQuotaError: "Rate limit"}.get(error, "Crash")
        sleep = 5 if error is ModelTimeoutError else 0
        self.script({"stderr": f"{cause}: {message}", "exit": 1, "sleep": sleep})

    def stop(self):
        self.path.unlink()


class ClaudeProgram(PlainProgram):
    def __init__(self, path):
        super().__init__(path)
        # The system text's file is gone after the call, so the program keeps it as an argument.
        keep = "a = sys.argv; a.append(open(a[a.index('--system-prompt-file') + 1]).read())"
        path.write_text(path.read_text().replace("import runpy", f"import runpy, sys\n{keep}"))

    def answer(self, text):
        self.script({"reply": {"type": "result", "result": text, "usage": {"input_tokens": 9}}})

    def fail(self, error, message):
        reply = {"is_error": True, "result": message, "api_error_status": STATUSES.get(error, 500)}
        self.script({"reply": reply, "exit": 1, "sleep": 5 if error is ModelTimeoutError else 0})


class ChatService:
    def __init__(self, server):
        self.server = server

    @property
    def received(self):
        sent = (call["body"]["messages"] for call in self.server.calls)
        return ["\n".join(message["content"] for message in messages) for messages in sent]

    def answer(self, text):
        self.server.answers = [text]

    def fail(self, error, message):
        refused = refusal(STATUSES.get(error, 503), message, {"Retry-After": 0})
        self.server.answers = [HANG if error is ModelTimeoutError else refused]

    def stop(self):
        self.server.__exit__()


class TestCommand(ModelContract):
    name = "command"

    @pytest.fixture
    def service(self, scratch_home):
        return PlainProgram(scratch_home / "bin/model")

    @pytest.fixture
    def backend(self, service, key, timeout):
        command = [str(service.path), "--key", key, "{system_prompt}"]
        return provided("models", self.name, command=command, timeout=timeout)


class TestClaude(ModelContract):
    name = "claude"

    @pytest.fixture
    def service(self, scratch_home):
        return ClaudeProgram(scratch_home / "bin/claude")

    @pytest.fixture
    def backend(self, service, key, timeout, monkeypatch):
        monkeypatch.setenv("ANTHROPIC_API_KEY", key)
        settings = {"program": str(service.path), "use_api_key": True, "timeout": timeout}
        return provided("models", self.name, **settings)


class TestOpenAI(ModelContract):
    name = "openai"

    @pytest.fixture
    def service(self):
        with OpenAIServer() as server:
            yield ChatService(server)

    @pytest.fixture
    def backend(self, service, key, timeout, monkeypatch):
        monkeypatch.setenv("TEAM_LOGIN", key)
        settings = service.server.settings(api_key_env="TEAM_LOGIN", timeout=timeout)
        return provided("models", self.name, **settings)
