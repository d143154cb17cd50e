"""The archive and the search index survive kills and damage."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

# A real ingest that signals itself once the archive has taken a given number of chunks.
INTERRUPTED = """
import os, sys
from hippo_cli.root import run
from hippo_local.writer import LocalWriter

append, chunks = LocalWriter.append, []
def counting(*arguments):
    new = append(*arguments)
    chunks.append(new)
    if len(chunks) == int(sys.argv[2]):
        os.kill(os.getpid(), int(sys.argv[1]))
    return new
LocalWriter.append = counting
run(["ingest", *sys.argv[3:]])
"""


@pytest.fixture
def history(machine):
    machine.transcript("early").human("The pelican release is on Monday")
    machine.hippo("ingest")
    for number in range(3):
        machine.transcript(f"s{number}").human(f"Walrus sighting {number}").agent("Noted.")
    return machine


def found(machine, word):
    return sorted(hit["session"] for hit in machine.json("recall", word))


@pytest.mark.parametrize("flags", [[], ["--full"]])
@pytest.mark.parametrize("chunks", [1, 3])
def test_a_killed_ingest_loses_and_doubles_nothing(history, chunks, flags):
    history.run(sys.executable, "-c", INTERRUPTED, signal.SIGKILL.value, chunks, *flags, code=-9)
    assert found(history, "pelican") == ["early"]
    history.hippo("ingest")
    assert found(history, "walrus") == ["s0", "s1", "s2"]
    assert sum(session["turns"] for session in history.json("sessions")) == 7


def test_search_answers_while_an_ingest_is_suspended(history):
    argv = [sys.executable, "-c", INTERRUPTED, str(signal.SIGSTOP.value), "1"]
    with subprocess.Popen(argv, env=history.env) as suspended:
        try:
            assert os.WIFSTOPPED(os.waitpid(suspended.pid, os.WUNTRACED)[1])
            assert found(history, "pelican") == ["early"]
        finally:
            suspended.kill()
    history.hippo("ingest")
    assert found(history, "walrus") == ["s0", "s1", "s2"]


def test_simultaneous_ingests_store_each_turn_once(history):
    runs = [subprocess.Popen([history.program, "ingest"], env=history.env) for _ in range(3)]
    assert [run.wait() for run in runs] == [0, 0, 0]
    assert sum(session["turns"] for session in history.json("sessions")) == 7


def test_worker_processes_read_a_large_history(history):
    for name in ("big1", "big2"):
        log = history.transcript(name)
        for number in range(5):
            log.human(f"{name} milestone{'abcde'[number]}", padding="x" * 2_000_000)
    assert history.json("ingest")[0]["turns"] == 16
    assert [hit["ordinal"] for hit in history.json("recall", "milestoned")[:2]] == [3, 3]


@pytest.mark.parametrize("damage", ["missing", "meta.json", "*.term", "*.idx", "*.fast"])
def test_a_damaged_search_index_says_how_to_rebuild_it(history, damage):
    [folder] = (history.hippo_home / "history").glob("search-*")
    for file in folder.glob(damage):
        file.write_bytes(b"damaged")
    if damage == "missing":
        shutil.rmtree(folder)
    assert "hippo ingest --full" in history.hippo("recall", "pelican", code=1).stderr
    history.transcript("early").path.unlink()
    history.hippo("ingest", "--full")
    assert found(history, "pelican") == ["early"]


def test_a_damaged_archive_is_named_and_left_alone(history):
    archive = history.hippo_home / "history/archive.sqlite"
    archive.write_bytes(b"not a database" * 100)
    assert "archive.sqlite is damaged" in history.hippo("ingest", code=1).stderr
    assert archive.read_bytes() == b"not a database" * 100


def test_an_archive_from_a_newer_hippo_is_refused_untouched(history):
    archive = history.hippo_home / "history/archive.sqlite"
    with closing(sqlite3.connect(archive)) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = archive.read_bytes()
    assert "upgrade hippo" in history.hippo("ingest", "--full", code=1).stderr
    assert archive.read_bytes() == before
