"""Claude Code's `claude -p` as a model with no tools, files, hooks or transcript."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from hippo_agent_kit.json_values import as_object, parse_json
from hippo_agent_kit.programs import DEFAULT_TIMEOUT, Program
from hippo_claude.source import config_folder
from hippo_core.models import ModelAuthError, Reply, Request
from hippo_core.providers import Settings

_ISOLATION = (
    # Turns off hooks, plugins and CLAUDE.md. `--bare` would too, but refuses a subscription.
    "--safe-mode",
    "--strict-mcp-config",
    "--disable-slash-commands",
    "--tools",
    "",
    "--no-session-persistence",
)

_ENVIRONMENT = {
    # Otherwise an `@/path` in a quoted transcript sends that file, even with no tools.
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
    # The default of ten takes three minutes to report a refused key.
    "CLAUDE_CODE_MAX_RETRIES": "2",
}

# A prompt that starts with a command such as /compact reaches no model, yet reports success.
_OPENING = "The request follows.\n\n"

# Each of these takes the bill away from the person's login.
_PROVIDERS = {
    "CLAUDE_CODE_USE_BEDROCK": "an Amazon Bedrock account",
    "CLAUDE_CODE_USE_VERTEX": "a Google Vertex AI account",
    "CLAUDE_CODE_USE_FOUNDRY": "a Microsoft Foundry account",
}
_KEYS = {"ANTHROPIC_AUTH_TOKEN": "an API token", "ANTHROPIC_API_KEY": "an API key"}
_PAYERS = _PROVIDERS | _KEYS

_OPT_IN = "`hippo config set models.claude.use_api_key true`"


class ClaudeBackend:
    def __init__(self, settings: Settings) -> None:
        self._program = Program(
            settings.get("program", "claude"),
            setting="models.claude.program",
            timeout_setting="models.claude.timeout",
            timeout=settings.get("timeout", DEFAULT_TIMEOUT),
        )
        self._model = ["--model", settings["model"]] if "model" in settings else []
        self._use_api_key = settings.get("use_api_key", False)

    def complete(self, request: Request) -> Reply:
        environment = self._environment()
        with TemporaryDirectory(prefix="hippo-system-") as folder:
            system = Path(folder, "system.txt")
            system.write_bytes(request.system.encode(errors="replace"))
            args = ["-p", *_ISOLATION, *self._model, "--output-format", "json"]
            args += ["--system-prompt-file", str(system)]
            output = self._program.run(args, _OPENING + request.prompt, environment)
        if output.failed or output.result is None:
            raise output.error(
                login=self._login_advice(),
                otherwise="try again, or check that Claude Code works and is up to date",
            )
        return output.reply()

    def describe(self) -> str:
        # A cloud provider's model id is a path that holds the account's number.
        model = [part.rpartition("/")[2] for part in self._model]
        return " ".join(["claude", "-p", *model])

    def account(self) -> str:
        self._program.locate()
        note = f"; {withheld} is not passed on" if (withheld := self._withheld()) else ""
        return (self._payer() or "Claude Code's own login") + note

    def _payer(self) -> str | None:
        """Who pays in place of the login. Claude Code applies its own settings in any case."""
        own = _claude_settings()
        for place, variables in (
            ("Claude Code's settings", own.get("env")),
            ("the environment", self._environment()),
        ):
            if names := _paying(variables):
                return f"{_PAYERS[names[0]]}, billed by use ({names[0]} in {place})"
        if own.get("apiKeyHelper"):
            return "an API key, billed by use (apiKeyHelper in Claude Code's settings)"
        return None

    def _withheld(self) -> str:
        return "" if self._use_api_key else " and ".join(_paying(dict(os.environ)))

    def _environment(self) -> dict[str, str]:
        if self._use_api_key:
            return {**os.environ, **_ENVIRONMENT}
        kept = {name: value for name, value in os.environ.items() if name not in _PAYERS}
        # Without the key, Claude Code would hand the stored login to the key's server.
        if (
            any(os.environ.get(name) for name in _KEYS)
            and kept.get("ANTHROPIC_BASE_URL")
            and not kept.get("CLAUDE_CODE_OAUTH_TOKEN")
            and not _paying(_claude_settings().get("env"))
        ):
            raise ModelAuthError(
                f"hippo withheld {self._withheld()}, which the server at ANTHROPIC_BASE_URL needs; "
                f"allow it with {_OPT_IN}, or unset both to use Claude Code's own login"
            )
        return kept | _ENVIRONMENT

    def _login_advice(self) -> str:
        if payer := self._payer():
            return f"check the credential: it uses {payer}"
        if withheld := self._withheld():
            return (
                f"hippo withheld {withheld}; run `claude auth login`, "
                f"or allow billing by use with {_OPT_IN}"
            )
        return "run `claude auth login`"


def _paying(variables: object) -> list[str]:
    values = as_object(variables)
    return [name for name in _PAYERS if str(values.get(name, "")) not in ("", "0", "false")]


def _claude_settings() -> dict[str, object]:
    """`claude -p` too ignores settings that it cannot read."""
    try:
        return as_object(parse_json((config_folder() / "settings.json").read_bytes()))
    except OSError:
        return {}
