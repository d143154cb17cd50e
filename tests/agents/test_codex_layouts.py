"""The layouts of older Codex versions, and damaged rollouts."""

import json
from pathlib import Path

import pytest

from hippo_agents.codex.source import CodexSource
from hippo_core.jsonl import transcript_at
from support.growing import read_while_growing

CAPTURES = Path(__file__).parent / "captures/codex"
PARENT, OWN = "019a0000-1000-7000-8000-000000000001", "019a0000-2000-7000-8000-000000000002"
NAME = f"rollout-2025-10-01T09-00-00-{OWN}.jsonl"
STARTED = "2025-10-01T09:00:00.000Z"


def message(role, text):
    return {"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]}


def shell(id, command, printed, code):
    output = json.dumps({"output": printed, "metadata": {"exit_code": code}})
    arguments = json.dumps({"command": command})
    return [
        {"type": "function_call", "name": "shell", "arguments": arguments, "call_id": id},
        {"type": "function_call_output", "call_id": id, "output": output},
    ]


def line(kind, payload, second=0):
    return {"timestamp": f"2025-10-01T09:00:{second:02}.000Z", "type": kind, "payload": payload}


def exchange(prompt, answer, total, second=0):
    usage = {
        "total_token_usage": {"input_tokens": total},
        "last_token_usage": {"input_tokens": 100},
    }
    return [
        line("response_item", message("user", prompt), second),
        line("event_msg", {"type": "user_message", "message": prompt}, second),
        line("event_msg", {"type": "agent_message", "message": answer}, second),
        line("response_item", message("assistant", answer), second),
        *[line("event_msg", {"type": "token_count", "info": usage}, second)] * 2,
    ]


ITEMS = [
    message("user", "<environment_context>\n  <cwd>/shop</cwd>\n</environment_context>"),
    message("user", "# Context from my IDE setup:\n\ncart.py\n## My request for Codex:\nFix it."),
    {"type": "reasoning", "summary": [{"type": "summary_text", "text": "Hmm."}]},
    *shell("1", ["bash", "-lc", "sed -n '1,80p' cart.py"], "def total(): ...", 0),
    *shell("2", ["apply_patch", "*** Begin Patch\n*** Update File: cart.py\n"], "Success.", 0),
    *shell("3", ["pytest", "-q"], "1 failed", 1),
    message("assistant", "One test fails."),
]
HEADER = {"id": OWN, "timestamp": STARTED, "instructions": None}


@pytest.fixture
def read(tmp_path):
    def read(*records):
        path = tmp_path / NAME
        lines = (r if isinstance(r, str) else json.dumps(r) for r in records)
        path.write_text("".join(f"{text}\n" for text in lines))
        chunk = CodexSource().read(transcript_at(path), None)
        grown = read_while_growing(CodexSource(), path, tmp_path / "growing" / NAME)
        assert grown == (chunk.session, chunk.entries)
        return chunk

    return read


def test_the_three_older_layouts_give_the_same_turns(read, tmp_path):
    enveloped = read(line("session_meta", HEADER), *(line("response_item", i) for i in ITEMS))
    bare = read(HEADER, {"record_type": "state"}, *ITEMS)
    path = tmp_path / f"rollout-2025-10-01-{OWN}.json"
    path.write_text(json.dumps({"session": HEADER, "items": ITEMS}, indent=2))
    document = CodexSource().read(transcript_at(path), None)
    assert not CodexSource().read(transcript_at(path), document.cursor).entries
    for chunk in (enveloped, bare, document):
        assert (chunk.session.id, chunk.session.cwd, chunk.skipped) == (f"codex-{OWN}", "/shop", {})
        prompt, cat, _, patch, _, test, failure, answer = chunk.entries
        assert (prompt.origin, prompt.text, prompt.ts.month) == ("human", "Fix it.", 10)
        assert cat.reads == patch.edits == ("/shop/cart.py",)
        assert (test.text, failure.text, answer.text) == (
            "pytest -q",
            "1 failed",
            "One test fails.",
        )
        assert [entry for entry in chunk.entries if entry.failed] == [failure]


@pytest.mark.parametrize("name", ["45-40", "46-04"])
def test_without_items_the_raw_calls_tell_the_same_story(read, name):
    [rollout] = CAPTURES.rglob(f"*T16-{name}-*")
    lines = rollout.read_text().replace("paginated", "legacy").splitlines()
    older = read(*(text for text in lines if "item_completed" not in text))
    newer = read(*rollout.read_text().splitlines())

    def story(chunk):
        return (
            [e.text for e in chunk.entries if e.role in ("user", "assistant")],
            [e.failed for e in chunk.entries if e.role == "tool_result"],
            {path for e in chunk.entries for path in e.reads},
            {path for e in chunk.entries for path in e.edits},
            [e.tool_name for e in chunk.entries if e.role == "tool_use" and "hippo" in e.tool_name],
            chunk.session,
        )

    assert story(older) == story(newer)


@pytest.mark.parametrize("at_once", [False, True])
def test_an_older_fork_leaves_out_its_copy_of_the_history(read, at_once):
    own_turn = line("event_msg", {"type": "task_started", "turn_id": OWN.replace("2000", "2001")})
    chunk = read(
        line("session_meta", HEADER),
        line("session_meta", {"id": PARENT}),
        *exchange("Inherited?", "Yes.", 100),
        *[own_turn] * at_once,
        *exchange("Mine?", "Also.", 200, second=0 if at_once else 9),
        line("response_item", message("assistant", "A summary."), 20),
        line("compacted", {"message": "A summary."}, 20),
    )
    turns = [(entry.origin, entry.text) for entry in chunk.entries]
    assert turns == [("human", "Mine?"), ("agent", "Also."), ("system", "A summary.")]
    assert (chunk.session.forked_from, chunk.session.input_tokens) == (f"codex-{PARENT}", 100)


def test_unusable_lines_are_counted_and_their_neighbours_kept(read):
    odd = [{"type": "future"}, [], None, line("future", {}), line("event_msg", {"type": "future"})]
    chunk = read(message("user", "cut \ud83d"), *odd, "{broken", message("user", "after"))
    assert [entry.text for entry in chunk.entries] == ["cut \ud83d", "after"]
    assert chunk.skipped == {
        "unknown bookkeeping future": 2,
        "unknown bookkeeping event_msg/future": 1,
        "malformed record": 2,
        "not JSON": 1,
    }
    assert chunk.session.id == f"codex-{OWN}"
