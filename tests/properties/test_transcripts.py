"""Real transcripts of every agent, damaged or caught while they are written."""

import json
import shutil

import pytest

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.history import ingest
from hippo_core.testing.contracts import provided
from hippo_core.testing.scratch import scratch_machine
from support.databases import Store
from support.fuzzing import damaged_json, rounds
from support.machine import REPOSITORY

CAPTURES = {
    "claude-code": "claude/captures/projects",
    "codex": "agents/captures/codex/sessions",
    "gemini": "agents/captures/gemini/tmp",
}
DATABASES = {
    "opencode": ("opencode.db", {"message": "data", "part": "data"}),
    "openclaw": ("main/agent/openclaw-agent.sqlite", {"transcript_events": "event_json"}),
}


def copy_logs(name, folder):
    """The agent's files of JSON lines, with their bytes."""
    if name in CAPTURES:
        shutil.copytree(REPOSITORY / "tests" / CAPTURES[name], folder, dirs_exist_ok=True)
    else:
        with Store(folder.parent / "dump/store.sqlite", "openclaw.sql").connect() as db:
            events = db.execute("SELECT event_json FROM transcript_events ORDER BY seq").fetchall()
        (folder / "main/sessions").mkdir(parents=True)
        (folder / "main/sessions/s.jsonl").write_text("".join(f"{e}\n" for [e] in events if e))
    return {file: file.read_bytes() for file in sorted(folder.rglob("*.jsonl"))}


def archive(app):
    sessions = sorted(session.id for session in app.index.sessions())
    return {
        id: [(t.ordinal, t.role, t.origin, t.text, t.copied) for t in app.index.turns(id)]
        for id in sessions
    }


def ingested(name, *stages):
    """The archive after each stage has rewritten every log and an ingest has followed."""
    with scratch_machine() as scratch:
        logs = copy_logs(name, scratch.transcripts)
        for stage in stages:
            for file, data in logs.items():
                file.write_bytes(stage(data))
            scratch.ingest()
        return archive(scratch.app), scratch.warnings


@pytest.mark.parametrize("name", [*CAPTURES, "openclaw"])
def test_neither_pieces_nor_line_ends_change_what_is_ingested(name):
    whole, _ = ingested(name, bytes)
    assert any(whole.values())
    for chance in rounds(1):
        shares = [*sorted(chance.random() for _ in range(3)), 1]
        stages = [lambda data, share=share: data[: int(len(data) * share)] for share in shares]
        assert ingested(name, *stages)[0] == whole
    from_notepad = ingested(name, lambda d: b"\xef\xbb\xbf" + d.rstrip().replace(b"\n", b"\r\n"))
    assert from_notepad[0] == whole


@pytest.mark.parametrize("name", [*CAPTURES, "openclaw"])
def test_damaged_records_fail_no_log(machine, name):
    source, folder = provided("sources", name), machine.root / "logs"
    logs = copy_logs(name, folder)
    configure(machine, folder)
    for number, chance in enumerate(rounds(25)):
        for file, data in logs.items():
            lines = data.decode().rstrip("\n").split("\n")
            file.write_text("".join(f"{sometimes_damaged(line, chance)}\n" for line in lines))
        read_everything(source, folder, with_ingest=number % 25 == 0)


@pytest.mark.parametrize("name", DATABASES)
def test_damaged_rows_fail_no_session(machine, name):
    source, folder = provided("sources", name), machine.root / "logs"
    file, columns = DATABASES[name]
    configure(machine, folder)
    with Store(folder / file, f"{name}.sql").connect() as db:
        cells = [
            (f"UPDATE {table} SET {column} = ? WHERE rowid = {row}", text)
            for table, column in columns.items()
            for row, text in db.execute(f"SELECT rowid, {column} FROM {table}").fetchall()
            if text
        ]
        for number, chance in enumerate(rounds(25)):
            for update, text in cells:
                db.execute(update, [sometimes_damaged(text, chance)])
            read_everything(source, folder, with_ingest=number % 25 == 0)


def test_impossible_counts_and_times_stop_no_command(machine):
    log = machine.transcript("s1")
    for time in ("0001-01-01T00:00:00Z", "9999-12-31T23:59:59Z"):
        usage = {"input_tokens": 10**30, "output_tokens": -(10**30)}
        message = {"id": time, "role": "assistant", "content": f"zebra {time}", "usage": usage}
        log.agent("", timestamp=time, message=message)
    assert ingest(Hippo()).turns == 2
    assert [(s.input_tokens, s.output_tokens) for s in Hippo().index.sessions()] == [(0, 0)]
    for zone in ("EAST-12", "WEST+12"):
        assert machine.hippo("show", "session", "s1", env={"TZ": zone}).stdout.count("zebra") >= 2


def configure(machine, folder):
    machine.write(machine.hippo_home / "config.toml", f'transcript_roots = ["{folder}"]')


def sometimes_damaged(record, chance):
    return damaged_json(record, chance) if chance.random() < 0.4 else record


def read_everything(source, folder, with_ingest):
    for transcript in source.discover(folder):
        try:
            chunk = source.read(transcript, None)
        except HippoError as error:
            assert "newer format" in str(error)
            continue
        assert all(isinstance(entry.text, str) for entry in chunk.entries)
        assert not source.read(transcript, json.loads(json.dumps(chunk.cursor))).more
    if with_ingest:
        warnings = []
        report = ingest(Hippo(None, warnings.append), full=True)
        assert not [line for line in [*warnings, repr(report)] if "Error" in line]
