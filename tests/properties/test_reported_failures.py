"""Failures that users of similar tools reported, each with the input that showed it."""

import json
import os
import subprocess
from datetime import datetime, timedelta

import pytest

from hippo_core.app import Hippo
from hippo_core.history import ingest
from hippo_core.records import dump
from hippo_core.sessions import SessionRecord, record_path
from hippo_core.testing.scratch import scratch_machine
from hippo_core.testing.scripted import ScriptedModel
from hippo_dream.run import dream
from support.dreaming import CONFIRM, PAYMENTS, append, cite
from support.fuzzing import SCALE
from support.machine import NOW

HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "agent", "version": "1"},
}


def test_a_closed_mcp_server_leaves_no_process(machine):
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": HELLO})
    for _ in range(50 if SCALE > 1 else 1):
        with subprocess.Popen(
            [machine.program, "mcp"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        ) as server:
            output, _ = server.communicate(f"{request}\n".encode(), timeout=120)
        assert (server.returncode, json.loads(output)["id"]) == (0, 1)
        with pytest.raises(ProcessLookupError):
            os.killpg(server.pid, 0)


def test_reviews_count_against_the_cap_on_a_backlog_of_500_sessions():
    now, said = datetime.fromisoformat(NOW), "Refunds take two days."
    with scratch_machine({PAYMENTS: "# Payments\n"}, now=now) as scratch:
        workspace = scratch.workspace
        for number in range(500):
            ended = now - timedelta(minutes=600 - number)
            record = SessionRecord(f"s{number}", ended=ended, notes_cited=(PAYMENTS,), handoff=said)
            workspace.store.write(record_path(record.id), dump(record))
        scratch.configure(max_model_calls=5)
        evidence = cite("s0", "handoff", said)
        scratch.model = ScriptedModel([append(f"Rule {n}.", evidence=evidence) for n in range(9)])
        scratch.reviewer_model = ScriptedModel(CONFIRM["reply"])
        report = dream(scratch.app, scratch.workspace)
    assert scratch.reviewer_model.requests
    assert len(scratch.model.requests) + len(scratch.reviewer_model.requests) <= 5
    assert report.pending


def test_one_message_on_three_lines_in_a_parent_and_two_forks_counts_once(machine):
    parent, *forks = (f"{x * 8}-{x * 4}-{x * 4}-{x * 4}-{x * 12}" for x in "abc")
    log = machine.transcript(parent).human("Why is the zebra late?")
    for text in ("Looking.", "Found it.", "Fixed."):
        usage, content = {"input_tokens": 100, "output_tokens": 7}, [{"type": "text", "text": text}]
        log.agent("", message={"id": "m1", "role": "assistant", "content": content, "usage": usage})
    for fork in forks:
        machine.transcript(fork).raw(log.path.read_bytes()).human(f"Go on in {fork}")
    ingest(Hippo())
    counts = sorted((each.input_tokens, each.output_tokens) for each in Hippo().index.sessions())
    assert counts == [(0, 0), (0, 0), (100, 7)]
    assert [hit["session"] for hit in machine.json("recall", "zebra")] == [parent]
