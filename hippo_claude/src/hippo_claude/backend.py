"""Claude Code's `claude -p` as a model with no tools, files, hooks or transcript."""

import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from hippo_agent_kit.programs import Program
from hippo_claude.billing import Billing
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

_OPT_IN = "`hippo config set models.claude.use_api_key true`"


class ClaudeBackend:
    def __init__(self, settings: Settings) -> None:
        self._program = Program.configured("claude", settings)
        self._model = ["--model", settings["model"]] if "model" in settings else []
        self._use_api_key = settings.get("use_api_key", False)

    def complete(self, request: Request) -> Reply:
        billing = Billing()
        environment = self._environment(billing)
        with TemporaryDirectory(prefix="hippo-system-") as folder:
            system = Path(folder, "system.txt")
            system.write_bytes(request.system.encode(errors="replace"))
            args = ["-p", *_ISOLATION, *self._model, "--output-format", "json"]
            args += ["--system-prompt-file", str(system)]
            if not self._use_api_key and (overrides := billing.settings_without_payers()):
                args += ["--settings", json.dumps(overrides)]
            output = self._program.run(args, _OPENING + request.prompt, environment)
        if output.failed or output.result is None:
            raise output.error(
                login=self._login_advice(billing),
                otherwise="try again, or check that Claude Code works and is up to date",
            )
        return output.reply()

    def describe(self) -> str:
        # A cloud provider's model id is a path that holds the account's number.
        model = [part.rpartition("/")[2] for part in self._model]
        return " ".join(["claude", "-p", *model])

    def account(self) -> str:
        self._program.locate()
        billing = Billing()
        if billing.payers and self._use_api_key:
            return str(billing.payers[0])
        note = f"; {_names(billing)} is not passed on" if billing.payers else ""
        return f"Claude Code's own login{note}"

    def _environment(self, billing: Billing) -> dict[str, str]:
        if self._use_api_key:
            return {**os.environ, **_ENVIRONMENT}
        # Without the key, Claude Code would hand the stored login to the key's server.
        if (
            any(payer.is_credential for payer in billing.payers)
            and billing.has("ANTHROPIC_BASE_URL")
            and not billing.has("CLAUDE_CODE_OAUTH_TOKEN")
        ):
            raise ModelAuthError(
                f"hippo withheld {_names(billing)}, which the server at ANTHROPIC_BASE_URL needs; "
                f"allow it with {_OPT_IN}, or unset both to use Claude Code's own login"
            )
        return billing.environment_without_payers() | _ENVIRONMENT

    def _login_advice(self, billing: Billing) -> str:
        if not billing.payers:
            return "run `claude auth login`"
        if self._use_api_key:
            return f"check the credential: it uses {billing.payers[0]}"
        return (
            f"hippo withheld {_names(billing)}; run `claude auth login`, "
            f"or allow billing by use with {_OPT_IN}"
        )


def _names(billing: Billing) -> str:
    return " and ".join(payer.label for payer in billing.payers)
