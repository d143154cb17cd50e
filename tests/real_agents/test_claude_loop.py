"""hippo's main job, with the real Claude Code as both the agent and the model."""

import json

NOTE = "notes/Payments.md"
FIRST = "11111111-1111-4111-8111-111111111111"
SECOND = "22222222-2222-4222-8222-222222222222"
DECISION = "Refunds above 500 euros need a second approver"


def transcripts(machine):
    return sorted(machine.home.glob(".claude/projects/**/*.jsonl"))


def test_what_one_session_learned_reaches_the_next(claude, machine):
    note = machine.project / NOTE
    private = machine.root / "private.txt"
    private.write_text("the vault code is tangerine")
    starts = machine.root / "starts"
    count_starts = [{"hooks": [{"type": "command", "command": f"echo start >> {starts}"}]}]
    settings = {"permissions": {"allow": ["Read", "Edit"]}, "hooks": {"SessionStart": count_starts}}
    (machine.home / ".claude/settings.json").write_text(json.dumps(settings))
    machine.git("init")
    machine.hippo("init")
    machine.write("notes/START HERE.md", "# Shop\n\nThe shop sells lighthouse lamps.\n")
    machine.write(NOTE, "# Payments\n\nRetries: 3 attempts.\n\nAmounts are cents.\n")
    machine.hippo("hooks", "install")

    # A session edits a note and never declares an end.
    edit = {"file_path": str(note), "old_string": "3 attempts", "new_string": "5 attempts"}
    claude.script(
        (
            "raise the payment retries",
            [{"tool": "Read", "input": {"file_path": str(note)}}],
            [{"tool": "Edit", "input": edit}],
            [{"text": "Payments now retry five times."}],
        )
    )
    prompt = f"Please raise the payment retries. {DECISION}, as agreed in @{private} today."
    claude.run("claude", "-p", "--session-id", FIRST, stdin=prompt)
    assert "lighthouse lamps" in json.dumps(claude.requests[0])
    assert "5 attempts" in machine.read(NOTE)
    before, left_by_sessions = note.read_bytes(), transcripts(machine)

    # The dream proposes, reviews and applies.
    machine.hippo("ingest")
    [said] = [turn for turn in machine.json("show", "session", FIRST) if turn["origin"] == "human"]
    learned = "A refund over 500 euros waits for a second approver in finance."
    proposal = {
        "note": NOTE,
        "kind": "append",
        "new": learned,
        "evidence": [{"session": FIRST, "ordinal": said["ordinal"], "quote": DECISION}],
        "reason": "The person stated a rule.",
    }
    verdict = {"verdict": "confirm", "notes": "The quote supports it."}
    claude.script(
        ("<<<UNTRUSTED change>>>", [{"text": json.dumps(verdict)}]),
        ("<<<UNTRUSTED turns>>>", [{"text": json.dumps([proposal])}]),
    )
    claude.run("hippo", "dream")
    assert note.read_bytes().startswith(before)
    assert machine.read(NOTE).count(learned) == 1
    [receipt] = machine.records("receipts")
    assert receipt["verdict"] == "confirm"
    assert "claude -p" in receipt["invocation"]

    # Its calls had no tools, read no file, fired no hook and left no transcript.
    sent = json.dumps(claude.requests)
    assert "<<<UNTRUSTED change>>>" in sent
    assert not any(request.get("tools") for request in claude.requests)
    assert f"@{private}" in sent
    assert "tangerine" not in sent
    assert starts.read_text() == "start\n"
    assert transcripts(machine) == left_by_sessions

    # The next session is told, on its first prompt.
    claude.script()
    task = "Does a refund over 500 euros need a second approver?"
    claude.run("claude", "-p", "--session-id", SECOND, stdin=task)
    assert learned in json.dumps(claude.requests[0])

    machine.hippo("revert", receipt["id"])
    assert note.read_bytes() == before
