"""`codex exec` on its ChatGPT login, as a model with no tools, files, hooks or transcript."""

import re
from typing import NamedTuple

from hippo_agent_kit.folders import agent_folder
from hippo_agent_kit.json_values import as_object, count_at, text_at
from hippo_agent_kit.private_home import Login, PrivateHome, private_home
from hippo_agent_kit.program_output import Output
from hippo_agent_kit.programs import Program
from hippo_core.models import ModelAuthError, ModelError, ModelUnavailableError, Reply, Request
from hippo_core.providers import Settings
from hippo_models import codex_config
from hippo_models.codex_rehearsal import TEXT, rehearsal

_WITHHELD = re.compile("OPENAI_|CODEX_(?!CA_CERTIFICATE)")
# With `--strict-config`, a release that does not know one of the switches refuses to start.
_EXEC = ("exec", "--strict-config", "--ephemeral", "--skip-git-repo-check", "--json")
_WORDS_ALONE = ("agent_message", "reasoning", "error")
_LOG_IN = "run `codex login` and sign in with ChatGPT"
_OPENAI = 'model_provider = "openai"\n'
_FILES = 'model_catalog_json = "models.json"\nmodel_instructions_file = "system.txt"\n'


class _Toolless(NamedTuple):
    config: str
    catalog: str


class CodexBackend:
    def __init__(self, settings: Settings) -> None:
        self._program = Program.configured("codex", settings)
        self._model: str | None = settings.get("model")
        self._login = Login(agent_folder("CODEX_HOME", "~/.codex") / "auth.json")
        self._toolless: _Toolless | None = None

    def complete(self, request: Request) -> Reply:
        self.account()
        with private_home(self._login, ".codex") as home:
            # Codex takes this lock to renew the login, as does any session that is running.
            lock = self._login.file.absolute().with_name("auth.lock")
            (home.root / ".codex" / lock.name).symlink_to(lock)
            self._toolless = self._toolless or self._rehearsed(home)
            return self._reply(self._exec(home, self._toolless, _OPENAI, request))

    def describe(self) -> str:
        return f"codex exec --model {self._model}" if self._model else "codex exec"

    def account(self) -> str:
        self._program.locate()
        login = self._login.read()
        if not login:
            raise ModelAuthError(
                f"Codex has no login in {self._login.file}; {_LOG_IN} (for a login in the keyring, "
                'first set cli_auth_credentials_store = "file" in its config.toml)'
            )
        # Older releases name no mode, and then use a key if there is one.
        mode = login.get("auth_mode") or ("apikey" if login.get("OPENAI_API_KEY") else "chatgpt")
        if mode != "chatgpt" or not login.get("tokens"):
            raise ModelAuthError(
                f"Codex's login is not ChatGPT's, and may be billed by use; {_LOG_IN}, "
                "or give a key to the `openai` backend"
            )
        return "Codex's ChatGPT login"

    def _rehearsed(self, home: PrivateHome) -> _Toolless:
        """The settings for this release, once a request under them was seen to hold no tool."""
        config = codex_config.all_off(self._ask(home, "features", "list"))
        home.write(".codex/config.toml", config)
        catalog = codex_config.toolless(self._ask(home, "debug", "models"), self._model)
        toolless = _Toolless(config, catalog)
        with rehearsal() as server:
            output = self._exec(home, toolless, server.provider, Request(TEXT, TEXT))
        if not server.requests:
            raise self._error(output)
        for extra in server.extras():
            raise ModelUnavailableError(
                f"Codex would add {extra} to the request, so hippo sent nothing; update hippo, "
                "check Codex's settings for the whole machine, or choose another model"
            )
        return toolless

    def _exec(
        self, home: PrivateHome, toolless: _Toolless, provider: str, request: Request
    ) -> Output:
        home.write(".codex/models.json", toolless.catalog)
        home.write(".codex/system.txt", request.system if request.system.strip() else "Answer.")
        home.write(".codex/config.toml", provider + _FILES + toolless.config)
        model = ["--model", self._model] if self._model else []
        return self._run(home, *_EXEC, *model, "-", prompt=request.prompt)

    def _ask(self, home: PrivateHome, *args: str) -> str:
        if (output := self._run(home, *args)).code:
            raise self._error(output)
        return output.stdout

    def _run(self, home: PrivateHome, *args: str, prompt: str = "") -> Output:
        environment = home.environment(_WITHHELD) | {
            "CODEX_HOME": str(home.root / ".codex"),
            # Otherwise a `$name` in the prompt sends that skill from ~/.agents.
            "HOME": str(home.root),
            # Leaves a tool no machine to act on, should a release still offer one.
            "CODEX_EXEC_SERVER_URL": "none",
        }
        # The rehearsal's server is on this machine.
        direct = environment.get("NO_PROXY") or environment.get("no_proxy")
        environment["NO_PROXY"] = f"{direct},127.0.0.1" if direct else "127.0.0.1"
        return self._program.run(args, prompt, environment, home.work)

    def _reply(self, output: Output) -> Reply:
        items = [as_object(event["item"]) for event in output.events if "item" in event]
        if any(item.get("type") not in _WORDS_ALONE for item in items):
            raise ModelUnavailableError(
                "this release of Codex let the model use a tool, so hippo discarded the reply; "
                "update hippo, or choose another model"
            )
        last = output.events[-1] if output.events else {}
        said = [text_at(item, "text") for item in items if item["type"] == "agent_message"]
        if output.code or last.get("type") != "turn.completed" or not said:
            raise self._error(output, text_at(last.get("error"), "message"))
        usage = last.get("usage")
        return Reply(said[-1], count_at(usage, "input_tokens"), count_at(usage, "output_tokens"))

    def _error(self, output: Output, said: str = "") -> ModelError:
        return output.saying(said).error(
            login=_LOG_IN,
            otherwise="try again, or check that Codex works and is up to date",
            secrets=self._login.secrets(),
        )
