"""Saved results, and what a transcript tells of the repository."""

import json
import os

import pytest

from hippo_claude.source import ClaudeSource
from hippo_core.jsonl import transcript_at
from support.claude_reading import entries

OUTPUT = "".join(f"crate {n} weighed\n" for n in range(3000)) + "the scale broke\n"
URL = "https://example.invalid/acme/shop/pull/7"


def cut_result(log, path="/moved/away/s1/tool-results/r1.txt", **fields):
    notice = f"<persisted-output>\nSaved to: {path}\n\nPreview (first 2KB):\n{OUTPUT[:2000]}\n..."
    return entries(log.tool("Bash", {"command": "weigh"}, notice, **fields))[-1].text


@pytest.fixture
def saved(log):
    folder = log.path.with_suffix("") / "tool-results"
    folder.mkdir(parents=True)
    return folder / "r1.txt"


@pytest.mark.parametrize("outcome", [None, {"stdout": OUTPUT[:9000], "stderr": "slow"}])
def test_a_saved_result_continues_what_the_transcript_shows(log, saved, outcome):
    shown = cut_result(log, toolUseResult=outcome)
    saved.write_text(OUTPUT)
    whole = cut_result(log, toolUseResult=outcome)
    assert whole.startswith(shown)
    assert [whole.count(f"crate {n} weighed") for n in (1, 2999)] == [1, 1]
    assert set(OUTPUT.splitlines()) <= set(whole.splitlines())


def test_a_sub_agent_shares_its_sessions_saved_results(machine, log, saved):
    saved.write_text(OUTPUT)
    log.path = saved.parent.with_name("subagents") / "agent-1.jsonl"
    log.path.parent.mkdir()
    assert "the scale broke" in cut_result(log, r"C:\Users\ana\s1\tool-results\r1.txt")


def test_only_the_ends_of_a_huge_result_are_read(log, saved):
    saved.write_text(OUTPUT * 100)
    whole = cut_result(log)
    assert whole.endswith("the scale broke\n")
    assert len(whole) < 300_000


def test_nothing_outside_the_sessions_folder_is_read(machine, log, saved):
    other = machine.write("s2/tool-results/r1.txt", "private")
    for path in (other, f"{saved.parent}/{os.path.relpath(other, saved.parent)}"):
        outcome = {"persistedOutputPath": str(path)}
        assert "private" not in cut_result(log, path, toolUseResult=outcome)
    saved.symlink_to(other)
    assert "private" not in cut_result(log)
    saved.unlink()
    saved.parent.rmdir()
    saved.parent.symlink_to(other.parent)
    assert "private" not in cut_result(log)


def test_entries_name_their_folder_and_branch(log):
    log.human("Go", gitBranch="main").tool("Bash", {}, gitBranch="till").agent("", gitBranch="HEAD")
    assert [entry.branch for entry in entries(log)] == ["main", None, "till", None]
    assert {entry.cwd for entry in entries(log)} == {str(log.cwd)}


def test_a_linked_pull_request_is_one_searchable_turn(machine, log):
    for _ in range(2):
        log.human("Ship it").record("pr-link", prUrl=URL)
        machine.hippo("ingest")
    assert [entry.pull_requests for entry in entries(log) if entry.origin == "tool"] == [(URL,)]
    assert [hit["origin"] for hit in machine.json("recall", URL)] == ["tool"]


def test_a_sub_agents_work_comes_from_progress_only_without_its_transcript(log):
    calls = {
        "Read": {"file_path": "/a"},
        "Edit": {"file_path": "/b"},
        "Bash": {"command": "git push"},
    }
    log.human("Delegate it")
    for name, arguments in calls.items():
        call = {"type": "tool_use", "id": name, "name": name, "input": arguments}
        result = {"type": "tool_result", "tool_use_id": name, "content": f"{name} ran"}
        for kind, block in (("assistant", call), ("user", result)):
            data = {"agentId": "a1", "message": json.loads(log.line(kind, [block]))}
            log.record("progress", data=data)
    assert [entry.text for entry in entries(log)[1:]] == ["/b", "Edit ran", "git push", "Bash ran"]
    own = log.path.with_suffix("") / "subagents/agent-a1.jsonl"
    own.parent.mkdir(parents=True)
    own.touch()
    assert len(entries(log)) == 1


def test_a_fork_may_name_its_origin_and_no_session_is_its_own_parent(machine, log):
    log.human("Go", forkedFrom={"sessionId": "s0"})
    helper = machine.transcript("agent-a1").human("Go", isSidechain=True)
    fork, own = (ClaudeSource().read(transcript_at(t.path), None).session for t in (log, helper))
    assert (fork.forked_from, own.id, own.parent) == ("s0", "agent-a1", None)
