"""Agents that are not installed cost nothing: their parsers are never loaded."""

import json
import re


def loaded(machine, *args, **options):
    ran = machine.hippo(*args, env={"PYTHONPROFILEIMPORTTIME": "1"}, **options)
    assert "hippo_core" in ran.stderr
    return set(re.findall(r"hippo_agents\.\w+\.(\w+)$", ran.stderr, re.MULTILINE))


def test_an_ingest_only_looks_for_their_folders(shop):
    shop.transcript("s1").human("Round the ledger's amounts")
    assert loaded(shop, "ingest") <= {"source", "harness", "stores", "tasks"}


def test_claude_codes_hook_loads_none_of_them(shop):
    log = shop.transcript("s1").human("Round the ledger's amounts").path
    payload = {"session_id": "s1", "cwd": str(shop.project), "transcript_path": str(log)}
    assert not loaded(shop, "hook", "session-start", stdin=json.dumps(payload))
