"""The Claude Code plugin's files, without Claude Code."""

import json
import zlib

from hippo_claude.hooks import ClaudeHooks
from support.machine import REPOSITORY

PLUGIN = REPOSITORY / "hippo_claude/claude-plugin"


def test_it_has_the_hooks_that_setup_writes(machine):
    machine.hippo("hooks", "install", "--agent", "claude-code")
    written = json.loads((machine.home / ".claude/settings.json").read_text())
    for event, name in ClaudeHooks.events.items():
        [entry] = written["hooks"][name][0]["hooks"]
        entry["command"] = f'sh "${{CLAUDE_PLUGIN_ROOT}}/hippo.sh" {event}'
    assert json.loads((PLUGIN / "hooks/hooks.json").read_text()) == written


def test_a_change_comes_with_a_new_version():
    """Claude Code gives nobody the change otherwise."""
    files = sorted(file for file in PLUGIN.rglob("*") if file.is_file())
    checksum = zlib.crc32("".join(file.read_text() for file in files).encode())
    version = json.loads((PLUGIN / ".claude-plugin/plugin.json").read_text())["version"]
    assert (version, checksum) == ("0.1.0", 3251018464), "raise the version, then put both here"


def test_a_broken_program_blocks_no_prompt(machine):
    machine.write(machine.root / "bin/hippo", "#!/bin/sh\nexit 2\n").chmod(0o755)
    machine.env["PATH"] += ":/usr/bin:/bin"
    assert not machine.run("sh", PLUGIN / "hippo.sh", "prompt", stdin="{}").stdout


def test_doctor_counts_its_hooks_only_if_it_can_find_the_program(shop):
    def row(**env):
        return next(r for r in shop.json("doctor", env=env, code=None) if r["check"] == "hooks")

    shop.write(shop.home / ".claude/settings.json", '{"enabledPlugins": {"hippo@hippo": true}}')
    assert row()["status"] == "ok"
    assert "finds no `hippo`" in row(PATH=str(shop.root / "system"))["detail"]
