"""Installing the OpenClaw plugin. tests/real_agents covers doing it through `openclaw`."""

import json

import pytest

INSTALL, UNINSTALL = (("hooks", verb, "--agent", "openclaw") for verb in ("install", "uninstall"))


@pytest.fixture
def config(machine):
    return machine.write(machine.home / ".openclaw/openclaw.json", "{}")


@pytest.fixture
def folder(config):
    return config.parent / "extensions/hippo-memory"


def test_setup_installs_updates_and_removes_it_and_keeps_other_settings(shop, config, folder):
    mine = {"gateway": {"port": 1}, "plugins": {"allow": ["other"], "entries": {"other": {}}}}
    config.write_text(json.dumps(mine))
    assert "Added openclaw hooks" in shop.hippo("setup", "--yes").stdout
    entry = {"enabled": True, "hooks": {"allowConversationAccess": True}}
    assert json.loads(config.read_text())["plugins"] == {
        "allow": ["other", "hippo-memory"],
        "entries": {"other": {}, "hippo-memory": entry},
    }
    assert shop.json("hooks", "status", "--agent", "openclaw")[0]["installed"]
    assert "answering for openclaw" in shop.hippo("doctor", code=None).stdout
    assert "Updated" not in shop.hippo("setup", "--yes").stdout

    (folder / "index.js").write_text("// an earlier release")
    assert "Updated openclaw hooks" in shop.hippo("setup", "--yes").stdout
    shop.hippo("setup", "--undo", "--yes")
    assert json.loads(config.read_text()) == mine and not folder.exists()


def test_json5_without_the_program_gets_the_files_and_the_commands_to_run(machine, config, folder):
    config.write_text(text := "\ufeff// mine\n{plugins: {allow: ['other',]}}")
    said = machine.hippo(*INSTALL).stdout
    assert "set plugins.entries.hippo-memory.hooks.allowConversationAccess true" in said
    assert """set plugins.allow '["other", "hippo-memory"]'""" in said
    assert (folder / "index.js").exists() and config.read_text() == text

    config.write_text("{plugins: {entries: {'hippo-memory': {enabled: true}}}}")
    assert "unset plugins.entries.hippo-memory" in machine.hippo(*UNINSTALL, code=1).stderr
    assert not folder.exists()


def test_the_users_choices_survive(machine, config):
    plugins = {"allow": ["hippo-memory"], "entries": {"hippo-memory": {"config": {"budget": 9}}}}
    config.write_text(json.dumps({"plugins": plugins}))
    machine.hippo(*INSTALL)
    assert json.loads(config.read_text())["plugins"]["entries"]["hippo-memory"]["config"]["budget"]
    machine.hippo(*UNINSTALL)
    assert json.loads(config.read_text()) == {"plugins": {"allow": ["hippo-memory"]}}


def test_what_is_not_hippos_is_refused_untouched(machine, config, folder):
    machine.write(folder / "openclaw.plugin.json", "{}")
    assert "holds another plugin" in machine.hippo(*INSTALL, code=1).stderr
    assert "not installed" in machine.hippo(*UNINSTALL).stdout
    machine.write(folder / "hippo.json", '{"version": 2}')
    assert "a newer hippo" in machine.hippo(*INSTALL, code=1).stderr
    config.write_text('{"plugins": []}')
    assert "plugins must be an object" in machine.hippo(*INSTALL, code=1).stderr
    assert len(list(folder.iterdir())) == 2
