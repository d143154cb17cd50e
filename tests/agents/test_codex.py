"""Rollouts that Codex 0.177 wrote against a mock model, trimmed."""

import json
import shutil
from pathlib import Path

import pytest

from hippo_agents.codex.source import CodexSource
from hippo_core.app import Hippo
from hippo_core.history import discover
from support.growing import read_while_growing

CAPTURES = Path(__file__).parent / "captures"
NOTES = "/tmp/demo/shop/notes"


@pytest.fixture
def chunks():
    """By the minute and second in the file's name."""
    source = CodexSource()
    return {t.path.name[22:27]: source.read(t, None) for t in source.discover(CAPTURES)}


def having(chunk, role):
    return [entry for entry in chunk.entries if entry.role == role]


def test_only_what_a_person_typed_is_human(chunks):
    typed = {id: [e.text for e in c.entries if e.origin == "human"] for id, c in chunks.items()}
    assert typed == {
        "43-54": ["What currency does the shop use?"],
        "45-21": ["What currency does the shop use?", "What is left to do?"],
        "45-40": ["Bump the retries to seven and note refunds.", "And the backoff?"],
        "46-02": ["Try a fixed delay instead."],
        "46-04": ["Write a shipping note."],
        "47-21": ["Spawn a helper for the survey."],
        "47-22": [],
    }
    assert not [chunk.skipped for chunk in chunks.values() if chunk.skipped]


@pytest.mark.parametrize("text", ["HOOKCTX", "prices in euros", "AGENTS-MD", "Summary: payment"])
def test_thinking_injected_text_and_summaries_are_not_evidence(chunks, text):
    assert any(text in file.read_text() for file in CAPTURES.glob("codex/**/*.jsonl"))
    evidence = [e for chunk in chunks.values() for e in chunk.entries if e.origin != "system"]
    assert not [entry for entry in evidence if text in entry.text]


def test_each_call_appears_once_with_its_files_and_its_failure(chunks):
    read, patch, python, recall = having(chunks["45-40"], "tool_use")
    assert (read.text, read.reads) == ("cat notes/payments.md", (f"{NOTES}/payments.md",))
    assert patch.edits == (f"{NOTES}/payments.md", f"{NOTES}/refunds.md")
    assert python.text == "python3 -c 'import stripe_gateway'"
    assert (recall.tool_name, recall.text) == ("mcp__hippo__recall", "query: refunds")
    results = having(chunks["45-40"], "tool_result")
    assert [result.failed for result in results] == [False, False, True, False, True]
    assert "Failed to find expected lines" in results[4].text
    assert [r.failed for r in having(chunks["46-04"], "tool_result")] == [False, False, True, False]


def test_forks_and_sub_agents_know_their_origin_and_count_only_their_own_tokens(chunks):
    fork, child = chunks["46-02"].session, chunks["47-22"].session
    assert (fork.forked_from, fork.parent) == (chunks["45-40"].session.id, None)
    assert (child.forked_from, child.parent) == (None, chunks["47-21"].session.id)
    assert child.id == "codex-01a2ae19-9591-7d90-a8e5-90a6d9b59bd1"
    assert (child.cwd, child.branch) == ("/tmp/demo/shop", "main")
    assert [call.text for call in having(chunks["47-22"], "tool_use")] == ["cat cart.py"]
    calls = {"43-54": 1, "45-21": 3, "45-40": 7, "46-02": 1, "46-04": 5, "47-21": 3, "47-22": 2}
    totals = {id: (c.session.input_tokens, c.session.output_tokens) for id, c in chunks.items()}
    assert totals == {id: (120 * count, 40 * count) for id, count in calls.items()}


def test_reading_in_pieces_equals_reading_at_once(tmp_path):
    source = CodexSource()
    for transcript in source.discover(CAPTURES):
        whole = source.read(transcript, None)
        grown = read_while_growing(source, transcript.path, tmp_path / transcript.path.name)
        assert grown == (whole.session, whole.entries)


def test_a_moved_home_is_ingested_and_archiving_doubles_nothing(machine):
    home = shutil.copytree(CAPTURES / "codex", machine.root / "elsewhere")
    machine.env["CODEX_HOME"] = str(home)
    (home / "archived_sessions").mkdir()
    [fork] = home.rglob("*T16-46-02-*")
    fork.rename(home / "archived_sessions" / fork.name)
    machine.hippo("ingest")
    assert machine.json("show", "session", "codex-01a2ae18-5e6d")
    turns = machine.json("show", "session", "codex-01a2ae18-0725")
    assert [t["origin"] for t in turns if t["text"].startswith("Recalled:")] == ["system"]

    [rollout] = home.rglob("*T16-45-40-*")
    rollout.rename(home / "archived_sessions" / rollout.name)
    machine.hippo("ingest")
    assert machine.json("show", "session", "codex-01a2ae18-0725") == turns


def test_sources_that_share_a_folder_take_only_their_own_files(machine):
    shared = machine.root / "shared"
    for agent in ("codex", "gemini"):
        shutil.copytree(CAPTURES / agent, shared / agent)
    shutil.copytree(Path(__file__).parents[1] / "claude/captures", shared / "chats")
    machine.hippo("config", "set", "transcript_roots", json.dumps([str(shared)]))
    found = discover(Hippo(warn=pytest.fail))
    owners = {(item.agent, item.transcript.path.relative_to(shared).parts[0]) for item in found}
    assert owners == {("codex", "codex"), ("gemini", "gemini"), ("claude-code", "chats")}


def test_hooks_are_appended_kept_stable_and_need_approval(shop):
    theirs = {"hooks": [{"type": "command", "command": "true"}]}
    file = shop.write(
        shop.home / ".codex/hooks.json", json.dumps({"hooks": {"SessionStart": [theirs]}})
    )
    assert "approve" in shop.hippo("hooks", "install").stdout
    installed = file.read_bytes()
    assert "already installed" in shop.hippo("hooks", "install").stdout
    assert file.read_bytes() == installed
    first, ours = json.loads(installed)["hooks"]["SessionStart"]
    assert first == theirs
    payload = json.dumps({"session_id": "s1", "cwd": str(shop.project)})
    answer = json.loads(shop.run("sh", "-c", ours["hooks"][0]["command"], stdin=payload).stdout)
    assert list(answer) == ["hookSpecificOutput"]
    assert "--session codex-s1" in answer["hookSpecificOutput"]["additionalContext"]


def test_hooks_name_the_sources_session_and_find_failures_in_the_rollout(chunks):
    def parse(event, name):
        text = (CAPTURES / f"codex/hooks/{name}.json").read_text()
        payload = json.loads(text.replace("/tmp/demo/home/.codex", str(CAPTURES / "codex")))
        return CodexSource().agent_hooks().parse(event, payload)

    prompt = parse("prompt", "UserPromptSubmit")
    assert prompt.session == chunks["45-21"].session.id
    assert prompt.prompt == "What currency does the shop use?"
    assert parse("prompt", "PostToolUse-Bash-subagent").session == chunks["47-22"].session.id
    assert parse("tool-failure", "PostToolUse-Bash-failed").session == chunks["45-40"].session.id
    assert parse("tool-failure", "PostToolUse-Bash") is None
