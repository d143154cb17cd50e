"""In an agent's sandbox, hippo may read its home and the workspace, and write in neither."""

import json
import shutil
import subprocess
import sys

import pytest

from support.read_only import BOUND_BY_MODES, read_only

# Killed with everything still in the databases' logs, and nothing of it in the search index.
KILLED = """
import os
from hippo_cli.root import run
from hippo_core.app import Hippo
from hippo_local.writer import LocalWriter
from hippo_memory.places import stores_for
app = Hippo()
stores = stores_for(app, app.workspace)
[store.memories() for store in stores]
run(["remember", "The walrus is fed at noon"])
LocalWriter.__exit__ = lambda *_: os._exit(0)
run(["ingest"])
"""


@pytest.fixture
def stored(shop):
    shop.transcript("old").human("Payment retries need five attempts")
    shop.hippo("ingest")
    shop.hippo("remember", "Payment retries are logged")
    shutil.rmtree(shop.hippo_home / "cache")
    return shop


def found(hippo, word):
    ran = hippo("recall", word, "--json")
    assert ran.stderr == ""
    return {hit.get("session") or hit["kind"] for hit in map(json.loads, ran.stdout.splitlines())}


def test_reading_commands_and_hooks_answer(stored):
    stored.transcript("new").human("Not indexed yet")
    payload = {"session_id": "s1", "cwd": str(stored.project), "prompt": "payment retries"}
    with read_only(stored) as hippo:
        assert found(hippo, "retries") == {"old", "note", "memory"}
        for command, expected in {
            "context --task=payment-retries": "five attempts",
            "memories": "are logged",
            "sessions": "old",
            "show session old": "five attempts",
            "packs list": "core",
        }.items():
            ran = hippo(*command.split())
            assert (expected in ran.stdout, ran.stderr) == (True, ""), command
        assert "old" in hippo("xray", "old").stdout
        fleet = hippo("fleet")
        assert "five attempts" in fleet.stdout
        assert "newer history could not be indexed" in fleet.stderr
        assert "Start here" in hippo("hook", "session-start", stdin=json.dumps(payload)).stdout
        given = hippo("hook", "prompt", stdin=json.dumps(payload)).stdout
        assert all(text in given for text in ("five attempts", "3 attempts", "are logged"))


def test_a_writing_command_gives_one_clear_error(stored):
    stored.transcript("new").human("Not indexed yet")
    with read_only(stored) as hippo:
        for command in ("ingest", "remember more", "dream --offline", "config set owner ada"):
            [line] = hippo(*command.split(), code=1).stderr.splitlines()
            assert "is read-only here" in line
    stored.hippo("facts", "init")
    with read_only(stored) as hippo:
        [line] = hippo("remember", "more", code=1).stderr.splitlines()
    assert "inbox" in line
    assert "plugin" not in line


@pytest.mark.parametrize("shared_memory", [True, False])
def test_what_is_only_in_the_logs_and_not_yet_in_the_index_is_found(stored, shared_memory):
    stored.transcript("late").human("Walrus retries")
    stored.run(sys.executable, "-c", KILLED)
    files = list(stored.root.rglob("*-shm"))
    assert len(files) == 2
    for file in () if shared_memory else files:
        file.unlink()
    with read_only(stored) as hippo:
        assert found(hippo, "walrus") == {"late", "memory"}
        assert found(hippo, "retries") >= {"late", "old"}


def test_recall_needs_no_temporary_folder(stored, install):
    install("no_room", f"import tempfile; tempfile.tempdir = {str(stored.home)!r}")
    with read_only(stored) as hippo:
        assert found(hippo, "retries") == {"old", "note", "memory"}


def test_a_home_that_does_not_exist_yet_is_empty(shop):
    shutil.rmtree(shop.hippo_home)
    shop.transcript("new").human("Not indexed yet")
    with read_only(shop) as hippo:
        assert found(hippo, "retries") == {"note"}
        assert hippo("context").stderr == ""
        for command in ("memories", "sessions", "fleet"):
            hippo(command)


def test_a_server_in_the_sandbox_follows_what_is_indexed_outside(stored):
    def ask(method, **params):
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        print(json.dumps(message), file=server.stdin, flush=True)
        return server.stdout.readline()

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    client = {"name": "some-agent", "version": "1"}
    command = [*BOUND_BY_MODES, stored.program, "mcp"]
    with subprocess.Popen(command, env=stored.env, **pipes) as server:
        with read_only(stored):
            ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
            answer = ask("tools/call", name="recall", arguments={"query": "retries"})
        assert "five attempts" in answer
        assert "are logged" in answer
        stored.transcript("late").human("Walrus sighting")
        stored.hippo("ingest")
        with read_only(stored):
            assert "sighting" in ask("tools/call", name="recall", arguments={"query": "walrus"})


def test_an_agent_that_may_write_only_to_the_project_can_remember(stored):
    with read_only(stored, stored.home) as hippo:
        hippo("remember", "The walrus is fed at noon")
        assert found(hippo, "walrus") == {"memory"}
        assert "are logged" in hippo("recall", "retries").stdout
    assert len(stored.json("memories")) == 2
    assert not list(stored.project.rglob("memories.db*"))
