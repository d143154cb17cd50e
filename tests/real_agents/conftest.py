"""Real agent CLIs, run against the mock model in a network namespace that has only loopback."""

import json
import os
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from real_agents.mock_protocols import PORT
from support.machine import REPOSITORY

# Read now: the `machine` fixture clears the environment.
REQUIRED = os.environ.get("HIPPO_REQUIRE_AGENTS") == "1"
UNSHARE = shutil.which("unshare")
IP = shutil.which("ip") or shutil.which("ip", path="/usr/sbin:/sbin")
AGENTS = REPOSITORY / ".tools/node_modules/.bin"
NODE = REPOSITORY / ".tools/node/bin/node"
CODEX_CONFIG = f"""\
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false

[model_providers.mock]
name = "mock"
base_url = "http://127.0.0.1:{PORT}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
"""


def unavailable(reason):
    (pytest.fail if REQUIRED else pytest.skip)(reason)


class Sandbox:
    """Runs each command in a new namespace, with the scratch machine's environment alone."""

    def __init__(self, machine):
        self.machine = machine
        self._script = machine.root / "mock-script.json"
        self._log = machine.root / "mock-requests.jsonl"
        self.script()
        if not (UNSHARE and IP):
            unavailable("Real agents need Linux's `unshare` and iproute2's `ip`.")
        loopback = f'{shlex.quote(IP)} link set lo up; exec "$@"'
        self._isolated = [UNSHARE, "-rn", "sh", "-ec", loopback, "sh"]
        probe = machine.run(*self._isolated, "env", code=None)
        if probe.returncode:
            unavailable(f"No network namespace can be made: {probe.stderr.strip()}")

    def install(self, name, folder=AGENTS):
        """Put one of the real programs, and Node, on the scratch machine's PATH."""
        if not (folder / name).exists():
            unavailable(f"{name} is not installed: run `make agents openclaw`.")
        (self.machine.root / "bin").mkdir(exist_ok=True)
        for program in (folder / name, NODE):
            if not (link := self.machine.root / "bin" / program.name).exists():
                link.symlink_to(program)

    def script(self, *scenarios, default="ok"):
        """Each scenario is a text to look for and then its steps; see `mock_model`."""
        listed = [{"when": when, "steps": steps} for when, *steps in scenarios]
        self._script.write_text(json.dumps({"default": default, "scenarios": listed}))

    def run(self, *argv, **options):
        self._log.write_text("")
        mock = [sys.executable, "-Es", Path(__file__).with_name("mock_model.py")]
        return self.machine.run(*self._isolated, *mock, self._script, self._log, *argv, **options)

    @property
    def requests(self):
        """What reached the model during the last command."""
        return [json.loads(line) for line in self._log.read_bytes().splitlines()]


@pytest.fixture
def sandbox(machine):
    del machine.env["HIPPO_NOW"]  # real agents stamp real times
    return Sandbox(machine)


@pytest.fixture
def claude(sandbox, machine):
    """A sandbox with Claude Code, logged in to a made-up subscription."""
    sandbox.install("claude")
    machine.env |= {
        "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{PORT}",
        "CLAUDE_CODE_OAUTH_TOKEN": "dummy",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_TELEMETRY": "1",
        "DISABLE_AUTOUPDATER": "1",
    }
    (machine.home / ".claude").mkdir()
    return sandbox


@pytest.fixture
def codex(sandbox, machine):
    """A sandbox with Codex, whose model provider is the mock."""
    sandbox.install("codex")
    machine.env["MOCK_KEY"] = "dummy"
    machine.write(machine.home / ".codex/config.toml", CODEX_CONFIG)
    return sandbox
