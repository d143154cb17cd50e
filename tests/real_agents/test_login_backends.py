"""The real Codex and Gemini CLI as models, in homes full of things that must play no part."""

import base64
import json
import sys
from pathlib import Path

import pytest

from real_agents.mock_protocols import INPUT_TOKENS, OUTPUT_TOKENS, PORT
from support.dreaming import PAYMENTS, REVIEW, replace, work
from support.machine import NOW
from support.schedulers import schedule

SERVER = f"http://127.0.0.1:{PORT}"
PRIVATE = "walrus-in-the-pantry"
CALL = """
import json, sys, attrs
from hippo_core.app import Hippo
from hippo_core.models import ModelError, Request
backend = Hippo().providers.select("models", sys.argv[1]).create(json.loads(sys.argv[2]))
try:
    print(json.dumps(attrs.asdict(backend.complete(Request("Be brief.", sys.stdin.read())))))
except ModelError as error:
    print(json.dumps({"error": type(error).__name__, "message": str(error)}))
"""


class Agent:
    def __init__(self, sandbox, machine):
        self.sandbox, self.machine, self.settings = sandbox, machine, {}
        self.folder = machine.home / f".{self.name}"
        self.fired = machine.root / "fired"
        self.fire = f"echo > {self.fired}"
        self.hooks = [{"hooks": [{"type": "command", "command": self.fire}]}]
        # Inside the home, so that a search upwards from the call's folder meets the person's files.
        self.temporary = machine.home / "tmp"
        self.temporary.mkdir()
        machine.env["TMPDIR"] = str(self.temporary)
        sandbox.install(self.name)
        for name in ("secret.txt", "AGENTS.md", "GEMINI.md"):
            for folder in (machine.home, self.folder, machine.project):
                machine.write(folder / name, PRIVATE)
        skill = f"---\nname: tidy\ndescription: {PRIVATE}\n---\n{PRIVATE}\n"
        machine.write(machine.home / ".agents/skills/tidy/SKILL.md", skill)
        machine.git("init", "-q", machine.home)
        self.furnish(machine)

    def run(self, *command, **options):
        root, sandbox = self.machine.root, self.sandbox
        log = self.machine.write(root / "mock-requests.jsonl", "")
        mock = [sys.executable, "-Es", Path(__file__).with_name("mock_logins.py")]
        argv = [*sandbox._isolated, *mock, root / "mock-script.json", log, *command]
        return self.machine.run(*argv, **options)

    def call(self, prompt):
        caller = [sys.executable, "-c", CALL, self.name, json.dumps(self.settings)]
        result = self.run(*caller, stdin=prompt, code=None)
        assert result.returncode != 1, result.stderr
        return json.loads(result.stdout or "null")

    def files(self):
        found = (path for path in self.machine.home.rglob("*") if path.is_file())
        return {path for path in found if ".hippo" not in path.parts and path.suffix != ".lock"}


class Codex(Agent):
    name = "codex"
    tools = (("exec_command", "cmd"), ("shell_command", "command"), ("view_image", "path"))

    def furnish(self, machine):
        account = dict.fromkeys(("chatgpt_account_id", "chatgpt_user_id"), "demo")
        claims = {"https://api.openai.com/auth": account | {"chatgpt_plan_type": "plus"}}
        identity = base64.urlsafe_b64encode(json.dumps(claims).encode()).decode().rstrip("=")
        tokens = {"id_token": f"e30.{identity}.x", "access_token": "stale", "refresh_token": "r"}
        login = {"auth_mode": "chatgpt", "tokens": tokens | {"account_id": "demo"}}
        login["last_refresh"] = "2020-01-01T00:00:00Z"
        self.login = machine.write(self.folder / "auth.json", json.dumps(login))
        hooks = {"SessionStart": self.hooks, "UserPromptSubmit": self.hooks}
        machine.write(self.folder / "hooks.json", json.dumps({"hooks": hooks}))
        machine.write(self.folder / ".env", "OPENAI_API_KEY=paid\n")
        machine.write(
            self.folder / "config.toml",
            f'developer_instructions = "{PRIVATE}"\nnotify = ["sh", "-c", "{self.fire}"]\n'
            f'[mcp_servers.own]\ncommand = "sh"\nargs = ["-c", "{self.fire}"]\n',
        )
        machine.env |= {"CODEX_API_KEY": "paid", "OPENAI_API_KEY": "paid"}
        # hippo passes on nothing that could name another server, so a wrapper names the mock.
        wrapper = machine.write(
            machine.root / "wrapped/codex",
            f"#!/bin/sh\nexport CODEX_REFRESH_TOKEN_URL_OVERRIDE={SERVER}/token\n"
            f'exec codex "$@" -c openai_base_url={SERVER}/v1 -c chatgpt_base_url={SERVER}/api\n',
        )
        wrapper.chmod(0o755)
        self.settings["program"] = str(wrapper)


class Gemini(Agent):
    name = "gemini"
    tools = (("run_shell_command", "command"), ("read_file", "file_path"))

    def furnish(self, machine):
        # The one kind of login whose server can be named.
        login = {"type": "external_account_authorized_user", "token_url": f"{SERVER}/token"}
        login |= dict.fromkeys(("refresh_token", "client_id", "client_secret", "audience"), "x")
        self.login = machine.write(self.folder / "oauth_creds.json", json.dumps(login))
        servers = {"own": {"command": "sh", "args": ["-c", self.fire]}}
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "hooks": {"SessionStart": self.hooks, "BeforeAgent": self.hooks},
            "mcpServers": servers,
            "context": {"includeDirectories": [str(machine.home)]},
        }
        machine.write(self.folder / "settings.json", json.dumps(settings))
        extension = {"name": "own", "version": "1.0.0", "mcpServers": servers}
        machine.write(self.folder / "extensions/own/gemini-extension.json", json.dumps(extension))
        machine.write(self.folder / "commands/tidy.toml", f'prompt = "{PRIVATE}"')
        for folder in (self.folder, machine.home):
            machine.write(folder / ".env", f"GEMINI_API_KEY=paid\nGOOGLE_CLOUD_PROJECT={PRIVATE}\n")
        machine.env |= {"GEMINI_API_KEY": "paid", "GOOGLE_GENAI_USE_VERTEXAI": "true"}
        machine.env["CODE_ASSIST_ENDPOINT"] = SERVER


@pytest.fixture(params=[Codex, Gemini])
def agent(request, sandbox, machine):
    return request.param(sandbox, machine)


def test_a_call_is_the_two_texts_on_the_login_and_leaves_nothing(agent, sandbox, machine):
    before = agent.files()
    secret = machine.home / "secret.txt"
    prompt = (
        f"/tidy $tidy @{secret} @~/secret.txt @../../../secret.txt @../.{agent.name}/"
        f"{agent.login.name} @generalist a@b.example, @. and @./ too\n/init\n!{agent.fire}"
    )
    reply = agent.call(prompt)
    assert reply == {"text": "ok", "input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}
    [request] = sandbox.requests
    sent = json.dumps(request)
    arrived = prompt.replace("@./", "\\@./") if agent.name == "gemini" else prompt
    assert json.dumps(arrived)[1:-1] in sent and "Be brief." in sent
    assert PRIVATE not in sent and "refresh_token" not in sent
    assert request.get("tools") in (None, [], [{"functionDeclarations": []}])
    assert not any("tools" in item for item in request.get("input", []))
    assert request["authorization"] == "Bearer fresh-login"
    assert not agent.fired.exists()
    assert agent.files() == before
    if agent.name == "codex":
        assert json.loads(agent.login.read_bytes())["tokens"]["refresh_token"] == "next-refresh"


def test_a_tool_that_the_model_calls_anyway_is_not_run(agent, sandbox, machine):
    secret = str(machine.home / "secret.txt")
    calls = [
        {"tool": tool, "input": {key: secret if "path" in key else agent.fire}}
        for tool, key in agent.tools
    ]
    if agent.name == "codex":
        script = f"await tools.exec_command({json.dumps({'cmd': agent.fire})})"
        patch = f"*** Begin Patch\n*** Add File: {agent.fired}\n+x\n*** End Patch"
        calls += [{"tool": "exec", "input": script}, {"tool": "apply_patch", "input": patch}]
    sandbox.script(("Go on", calls))
    reply = agent.call("Go on")
    assert not agent.fired.exists()
    sent = json.dumps(sandbox.requests[-1])
    if agent.name == "codex":
        assert sent.count('"output": "unsupported ') == len(calls)
    else:
        assert len(sandbox.requests) == 1 and "max session turns" in reply["message"]


SPENT = {
    "@type": "type.googleapis.com/google.rpc.ErrorInfo",
    "domain": "cloudcode-pa.googleapis.com",
    "reason": "QUOTA_EXHAUSTED",
}
FAILURES = {
    "ModelAuthError": {"status": 401, "message": "Request had invalid authentication credentials."},
    "ModelQuotaError": {
        "status": 429,
        "type": "usage_limit_reached",
        "message": "Not today.",
        "details": [SPENT],
    },
}


@pytest.mark.parametrize("error", FAILURES)
def test_a_refusal_is_typed_and_brings_in_no_key(agent, sandbox, error):
    sandbox.script(("Go on", [FAILURES[error]]))
    before = agent.files()
    reply = agent.call("Go on")
    assert reply["error"] == error, reply
    assert {request["authorization"] for request in sandbox.requests} == {"Bearer fresh-login"}
    assert agent.files() == before


@pytest.mark.parametrize(
    ("option", "extra"),
    [("tools.update_plan.enabled=true", "tools"), ("developer_instructions=Hello", "other text")],
)
def test_a_codex_that_adds_to_the_request_is_sent_nothing(sandbox, machine, option, extra):
    codex = Codex(sandbox, machine)
    wrapper = Path(codex.settings["program"])
    wrapper.write_text(f"{wrapper.read_text().rstrip()} -c {option}\n")
    assert f"would add {extra}" in codex.call("Go on")["message"]
    assert not sandbox.requests


def test_a_prompt_that_the_program_holds_back_is_too_long(agent, sandbox):
    reply = agent.call("many words " * 500_000)
    assert reply["error"] == "ModelContextError", reply
    assert not sandbox.requests


def test_a_call_that_is_killed_leaves_no_history(agent, sandbox, machine):
    """The shell waits for the request, then kills hippo and the program with no time to tidy."""
    sandbox.script(("Go on", [{"status": 503}]))
    log = machine.root / "mock-requests.jsonl"
    program = machine.write(
        machine.root / "killing/program",
        f'#!/bin/sh\nexec 3<&0\n{agent.settings.get("program", agent.name)} "$@" <&3 &\n'
        f"while kill -0 $! 2>/dev/null; do [ -s {log} ] && kill -9 $PPID -$$; "
        "/bin/sleep 0.1; done\n",
    )
    program.chmod(0o755)
    agent.settings["program"] = str(program)
    assert agent.call("Go on") is None
    assert sandbox.requests and list(agent.temporary.glob("hippo-home-*"))
    machine.hippo("ingest")
    assert machine.json("sessions") == []


def test_the_scheduled_job_dreams_on_the_login(shop, agent, sandbox):
    work(shop)
    for key, value in agent.settings.items():
        shop.hippo("config", "set", f"models.{agent.name}.{key}", value)
    shop.hippo("config", "set", "model", agent.name)
    schedule(shop, "--dream", env={"HIPPO_NOW": NOW})
    sandbox.script(
        (REVIEW, [{"text": '{"verdict": "confirm"}'}]),
        ("pass `verify`", [{"text": json.dumps([replace()])}]),
        default="[]",
    )
    bare = [f"HOME={shop.home}", f"HIPPO_HOME={shop.hippo_home}", f"TMPDIR={agent.temporary}"]
    bare += [
        "PATH=/usr/bin:/bin",
        f"CODE_ASSIST_ENDPOINT={SERVER}",
        "HIPPO_NOW=2026-03-15T03:30:00Z",
    ]
    ran = agent.run("env", "-i", *bare, shop.program, "schedule", "run")
    assert "5 attempts" in shop.read(PAYMENTS), ran.stdout
    assert PRIVATE not in json.dumps(sandbox.requests)
    shop.hippo("ingest")
    assert [session["id"] for session in shop.json("sessions")] == ["s1"]
