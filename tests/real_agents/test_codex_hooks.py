"""hippo's hooks and source with the real Codex."""

import json

EXEC = ("codex", "exec", "--skip-git-repo-check")


def test_codex_gets_the_start_block_and_its_session_is_ingested(codex, shop):
    shop.write("notes/START HERE.md", "# Shop\n\nThe shop sells lighthouse lamps.\n")
    shop.hippo("hooks", "install", "--agent", "codex")
    task = "Payment retries give up after too few attempts"
    codex.script((task, [{"text": "Five would do."}]))

    codex.run(*EXEC, "--ephemeral", "-", stdin=task)
    assert "lighthouse lamps" not in json.dumps(codex.requests), "untrusted hooks ran"

    run = codex.run(*EXEC, "--dangerously-bypass-hook-trust", "-", stdin=task)
    assert "clamping" not in run.stderr
    sent = json.dumps(codex.requests[0])
    assert "lighthouse lamps" in sent
    assert "Retries: 3 attempts." in sent
    assert (shop.hippo_home / "logs/ingest.log").exists(), "the end hook did not run"

    shop.hippo("ingest")
    [session] = shop.json("sessions")
    assert f"Your hippo session is {session['id']}." in sent
    turns = shop.json("show", "session", session["id"])
    assert [(t["origin"], t["text"]) for t in turns] == [
        ("human", task),
        ("agent", "Five would do."),
    ]
