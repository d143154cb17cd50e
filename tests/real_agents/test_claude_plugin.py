"""The plugin in this repository's marketplace, installed by the real Claude Code."""

import json
import shutil

import pytest

from support.machine import REPOSITORY

FOLDER = "hippo_claude/claude-plugin"
TOOL = "mcp__plugin_hippo_hippo__recall"
FACT = "The label printer only answers on port 9147."
PIN = "Amounts are whole cents."


@pytest.fixture
def plugin(claude, machine):
    """Installed from a copy of the marketplace, which is gone afterwards but for its list."""
    market = machine.root / "First Last/market"
    for folder in (".claude-plugin", FOLDER):
        shutil.copytree(REPOSITORY / folder, market / folder)
    claude.run("claude", "plugin", "marketplace", "add", market)
    claude.run("claude", "plugin", "install", "hippo@hippo")
    return claude


def remember(machine):
    machine.hippo("init")
    machine.hippo("remember", "--pin", PIN)
    machine.transcript("old").human("Why does the label printer time out?").agent(FACT)
    machine.hippo("ingest")


@pytest.mark.parametrize("folder", [".", FOLDER])
def test_it_validates(claude, folder):
    claude.run("claude", "plugin", "validate", REPOSITORY / folder, "--strict")


def test_it_brings_hooks_tools_and_the_skill(plugin, machine):
    remember(machine)
    plugin.script(("reach it", [{"tool": TOOL, "input": {"query": "label printer port"}}]))
    ran = plugin.run(
        "claude", "-p", "--output-format=json", "--allowedTools", TOOL, stdin="How do I reach it?"
    )

    last = json.dumps(plugin.requests[-1])
    assert last.count(PIN) == 1
    assert FACT in last
    assert "hippo:memory" in last
    assert "through its plugin" in machine.hippo("doctor", code=None).stdout
    machine.hippo("ingest")
    found = machine.hippo("recall", "label printer port 9147", "--json").stdout
    assert json.loads(ran.stdout)["session_id"] not in found


def test_beside_setup_nothing_comes_twice(plugin, machine):
    remember(machine)
    machine.hippo("setup", "--yes", "--no-schedule")
    plugin.script(("reach it", [{"tool": "mcp__hippo__recall", "input": {"query": "printer"}}]))
    plugin.run("claude", "-p", "--allowedTools", "mcp__hippo__recall", stdin="How do I reach it?")

    last = json.dumps(plugin.requests[-1])
    assert last.count(PIN) == 1
    assert last.count("hippo remembers this project") == 1
    assert TOOL not in last


def test_without_the_program_it_says_what_to_do(plugin, machine):
    machine.env["PATH"] = f"{machine.root / 'bin'}:/usr/bin:/bin"
    ran = plugin.run("claude", "-p", "--output-format=stream-json", "--verbose", stdin="Hello")
    assert "uv tool install ." in ran.stdout
    assert json.loads(ran.stdout.splitlines()[-1])["result"] == "ok"
