"""Agents run hooks and `recall` many times a session, so these load only what they need."""

import json
import sys

HEAVY = {"jsonschema", "cattrs", "dulwich", "rich", "importlib.metadata", "tomlkit"}
MISSING = "ModuleNotFoundError: No module named 'wool'"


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


def test_the_commonest_searches_load_nothing_of_ingest_or_of_checking_notes(shop, hook):
    shop.transcript("old").human("Payment retries stop after three attempts")
    shop.hippo("ingest")
    hook("session-start")
    failure = {"tool_name": "Bash", "tool_input": {"command": "knit"}, "error": MISSING}
    unwanted = {"hippo_core.history.ingesting", "hippo_core.work.edits", "hippo_drift.finding"}
    for event, fields, needed, also_unwanted in (
        ("prompt", {"prompt": "knit a woollen scarf"}, "hippo_recall.context.matches", {"re2"}),
        ("tool-failure", failure, "hippo_memory.fixes.finding", set()),
    ):
        loaded, output = modules(shop, "hook", event, **fields)
        assert needed in loaded and not output
        assert not loaded & {"msgspec", "yaml", *HEAVY, *unwanted, *also_unwanted}


def test_working_hooks_and_recall_load_no_heavy_library(shop, worktree):
    shop.transcript("old").human("Payment retries stop after three attempts")
    shop.hippo("config", "set", "models.claude.model", "sonnet")
    # The end hook starts an ingest in this way, which must not spoil the hooks' cache.
    shop.run(sys.executable, "-P", "-m", "hippo_cli", "ingest")
    for args, expected, unwanted in (
        (
            ["hook", "session-start"],
            "Start here",
            {"click", "tantivy", "yaml", "hippo_core.work.records"},
        ),
        (["hook", "prompt"], "Session old", {"click"}),
        (["recall", "retries"], "session old", {"yaml"}),
    ):
        loaded, output = modules(shop, *args, prompt="payment retries")
        assert expected in output
        assert not loaded & (HEAVY | unwanted)
