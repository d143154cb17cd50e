"""Gemini CLI on its Google login, as a model with no tools, files, hooks or transcript."""

import json
import re

from hippo_agent_kit.folders import agent_folder
from hippo_agent_kit.json_values import count_at, text_at
from hippo_agent_kit.overflow import CONTEXT_ADVICE
from hippo_agent_kit.private_home import Login, private_home
from hippo_agent_kit.program_output import Output
from hippo_agent_kit.programs import Program
from hippo_core.models import (
    ModelAuthError,
    ModelContextError,
    ModelUnavailableError,
    Reply,
    Request,
)
from hippo_core.providers import Settings
from hippo_models.settings import DEFAULT_GEMINI_MODEL

# The login of a company's account works only with its project.
_WITHHELD = re.compile("GEMINI_|GOOGLE_(?!CLOUD_PROJECT)|CLOUD_SHELL$|SANDBOX$")
_SETTINGS = {
    "security": {
        "auth": {"selectedType": "oauth-personal", "enforcedType": "oauth-personal"},
        "folderTrust": {"enabled": False},
    },
    "billing": {"overageStrategy": "never"},
    "tools": {"core": []},
    "hooksConfig": {"enabled": False},
    "skills": {"enabled": False},
    "experimental": {"enableAgents": False},
    # With no marker, the search for GEMINI.md stays in the folder that it runs in.
    "context": {"memoryBoundaryMarkers": [], "includeDirectoryTree": False},
    # With one turn, nothing that a tool returned could reach the model.
    "model": {"maxSessionTurns": 1, "disableLoopDetection": True},
    "general": {"enableAutoUpdate": False},
    "privacy": {"usageStatisticsEnabled": False},
}
_DENY_ALL = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n'
_ISOLATION = ("--extensions", "none", "--allowed-mcp-server-names", "hippo-has-none")
# A prompt that starts with a slash is a command.
_OPENING = "The request follows.\n\n"
# `@path` reads only inside the folder that it runs in, which is empty. But a mention of that
# folder itself makes it put a space before every `@`, and quotes would no longer match.
_OWN_FOLDER = re.compile(r"(?<!\\)@(?=\.[./]+(?![\w./-]))")
_LOG_IN = "run `gemini` and sign in with Google"


class GeminiBackend:
    def __init__(self, settings: Settings) -> None:
        self._program = Program.configured("gemini", settings)
        self._model: str = settings.get("model", DEFAULT_GEMINI_MODEL)
        self._login = Login(agent_folder("GEMINI_CLI_HOME", "~") / ".gemini/oauth_creds.json")

    def complete(self, request: Request) -> Reply:
        self.account()
        with private_home(self._login, ".gemini") as home:
            home.write(".gemini/settings.json", json.dumps(_SETTINGS))
            # Gemini CLI loads the nearest such file above its folder, so this one ends the search.
            home.write(".gemini/.env", "")
            environment = home.environment(_WITHHELD) | {
                "GEMINI_CLI_HOME": str(home.root),
                "GEMINI_SYSTEM_MD": str(home.write("system.md", request.system or "Answer.")),
                "GEMINI_CLI_NO_RELAUNCH": "1",
                "NO_BROWSER": "true",
            }
            args = [*_ISOLATION, "--model", self._model, "--output-format", "stream-json"]
            # A release from before such policies does not know the flag, and refuses to start.
            args += ["--admin-policy", str(home.write("deny.toml", _DENY_ALL))]
            prompt = _OPENING + _OWN_FOLDER.sub(r"\\@", request.prompt)
            return self._reply(self._program.run(args, prompt, environment, home.work))

    def describe(self) -> str:
        return f"gemini --model {self._model}"

    def account(self) -> str:
        self._program.locate()
        if not self._login.read().get("refresh_token"):
            raise ModelAuthError(
                f"Gemini CLI has no Google login in {self._login.file}; {_LOG_IN}, "
                "or give a key to the `openai` backend"
            )
        return "Gemini CLI's Google login"

    def _reply(self, output: Output) -> Reply:
        events = output.events
        if any(e.get("type") == "tool_result" and e.get("status") != "error" for e in events):
            raise ModelUnavailableError(
                "this release of Gemini CLI let the model use a tool, so hippo discarded the "
                "reply; update hippo, or choose another model"
            )
        last = events[-1] if events else {}
        if output.code or last.get("type") != "result" or last.get("status") != "success":
            warned = [text_at(event, "message") for event in events if event.get("type") == "error"]
            cause = [text_at(last.get("error"), key) for key in ("type", "message")]
            raise output.saying(" ".join(filter(None, cause)) or " ".join(warned)).error(
                login=_LOG_IN,
                otherwise="try again, or check that Gemini CLI works and is up to date",
                secrets=self._login.secrets(),
            )
        text = "".join(text_at(e, "content") for e in events if e.get("role") == "assistant")
        stats = last.get("stats")
        read = count_at(stats, "input_tokens")
        # It holds back a prompt that would not fit, and calls that a success.
        if not text and not read:
            raise ModelContextError(f"the prompt is too long for gemini; {CONTEXT_ADVICE}")
        # Thinking counts in the total alone.
        written = max(count_at(stats, "total_tokens") - read, count_at(stats, "output_tokens"))
        return Reply(text, read, written)
