"""What was solved in Codex is known in the real Claude Code."""

import json

THREAD = "01a2ae16-0000-7000-8000-000000000001"
FACT = "The label printer only answers on port 9147."


def write_rollout(machine):
    def item(kind, text_kind, text):
        said = {"type": kind, "id": kind, "content": [{"type": text_kind, "text": text}]}
        return "event_msg", {"type": "item_completed", "thread_id": THREAD, "item": said}

    records = [
        ("session_meta", {"id": THREAD, "cwd": str(machine.project), "history_mode": "paginated"}),
        item("UserMessage", "text", "Why does the label printer time out?"),
        item("AgentMessage", "Text", FACT),
    ]
    file = machine.home / f".codex/sessions/2026/03/14/rollout-2026-03-14T09-00-00-{THREAD}.jsonl"
    file.parent.mkdir(parents=True)
    with file.open("w") as out:
        for ordinal, (kind, payload) in enumerate(records):
            stamp = {"timestamp": f"2026-03-14T09:00:0{ordinal}Z", "ordinal": ordinal}
            print(json.dumps({**stamp, "type": kind, "payload": payload}), file=out)


def test_claude_code_recalls_what_only_a_codex_session_holds(claude, machine):
    write_rollout(machine)
    machine.hippo("setup", "--yes")
    recall = {"tool": "mcp__hippo__recall", "input": {"query": "label printer port"}}
    claude.script(("label printer", [recall], [{"text": "Found it."}]))

    claude.run(
        "claude", "-p", "--allowedTools", recall["tool"], stdin="How do I reach the label printer?"
    )

    first, *_, last = map(json.dumps, claude.requests)
    # On a busy machine, Claude Code sends its first request before the server has answered.
    assert "hippo remembers this project" in last
    assert FACT not in first
    assert FACT in last
