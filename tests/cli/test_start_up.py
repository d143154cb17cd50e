"""Agents run hooks and `recall` many times a session, so these load only what they need."""

import json
import sys

HEAVY = {"jsonschema", "cattrs", "dulwich", "rich", "importlib.metadata", "tomlkit"}


def modules(machine, *args, env=None, **fields):
    payload = json.dumps({"session_id": "s1", "cwd": str(machine.project), **fields})
    ran = machine.hippo(*args, stdin=payload, env={"PYTHONPROFILEIMPORTTIME": "1", **(env or {})})
    loaded = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "hippo_cli.main" in loaded
    return loaded, ran.stdout


def test_a_hook_with_nothing_to_do_loads_no_library(shop, hook):
    hook("prompt", prompt="the first")
    for loaded, _ in (
        modules(shop, "hook", "prompt", prompt="thanks, go on"),
        modules(shop, "hook", "session-start", cwd=str(shop.home)),
        modules(shop, "hook", "session-start", env={"HIPPO_CHILD": "1"}),
        modules(shop, "hook", "session-start", env={"HIPPO_HOME": str(shop.root / "none")}),
    ):
        assert not loaded & {"click", "attr", "attrs", "pluggy", *HEAVY}


def test_working_hooks_and_recall_load_no_heavy_library(shop, worktree):
    shop.transcript("old").human("Payment retries stop after three attempts")
    shop.hippo("config", "set", "models.claude.model", "sonnet")
    # The end hook starts an ingest in this way, which must not spoil the hooks' cache.
    shop.run(sys.executable, "-P", "-m", "hippo_cli", "ingest")
    for args, expected, unwanted in (
        (
            ["hook", "session-start"],
            "Start here",
            {"click", "tantivy", "yaml", "hippo_core.storage"},
        ),
        (["hook", "prompt"], "Session old", {"click"}),
        (["recall", "retries"], "of old", {"yaml"}),
    ):
        loaded, output = modules(shop, *args, prompt="payment retries")
        assert expected in output
        assert not loaded & (HEAVY | unwanted)
