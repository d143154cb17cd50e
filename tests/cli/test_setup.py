"""`hippo setup`."""

import os
import subprocess

SETTINGS = '{\n  "theme": "dark"\n}\n'


def agent_files(machine):
    files = (file for file in machine.home.rglob("*") if file.is_file())
    return {f: f.read_bytes() for f in files if not f.is_relative_to(machine.hippo_home)}


def test_setup_plans_connects_indexes_and_undoes(machine):
    machine.transcript("old").human("Refunds need a second approver")
    (machine.home / ".codex").mkdir()
    edited = [machine.home / ".claude/settings.json", machine.home / ".claude.json"]
    for file in edited:
        file.write_text(SETTINGS)
    before = agent_files(machine)

    for options, reason in (([], "Add --yes"), (["--dry-run", "--yes"], "dry run")):
        plan = machine.hippo("setup", *options).stdout
        assert reason in plan
        assert all(str(file) in plan for file in edited)
        assert "gemini" not in plan
        assert agent_files(machine) == before

    done = machine.hippo("setup", "--yes").stdout
    for said in ("Added claude-code hooks", "Added codex MCP", "Indexed 1 new turn", "Next, to"):
        assert said in done
    assert all(str(machine.program) in file.read_text() for file in edited)

    connected = agent_files(machine)
    again = machine.hippo("setup", "--yes").stdout
    assert "Added" not in again
    assert "Updated" not in again
    assert agent_files(machine) == connected

    edited[0].write_text(edited[0].read_text().replace(str(machine.program), "/old/hippo"))
    assert "Updated claude-code hooks" in machine.hippo("setup", "--yes").stdout

    machine.hippo("setup", "--undo", "--yes")
    assert [file.read_text() for file in edited] == [SETTINGS, SETTINGS]
    assert "Nothing to remove" in machine.hippo("setup", "--undo").stdout
    assert "second approver" in machine.hippo("recall", "refunds").stdout


def test_a_failing_step_does_not_stop_the_rest(machine):
    machine.transcript("old").human("Refunds need a second approver")
    broken = machine.home / ".claude/settings.json"
    broken.write_text("{,")
    result = machine.hippo("setup", "--yes", code=1)
    assert "not valid JSON" in result.stderr
    assert "1 step failed (claude-code hooks)" in result.stderr
    assert broken.read_text() == "{,"
    assert "Added claude-code MCP server" in result.stdout
    assert "Indexed 1 new turn" in result.stdout


def test_on_a_terminal_the_answer_decides(machine):
    (machine.home / ".cursor").mkdir()
    keyboard, terminal = os.openpty()
    with open(keyboard, "wb", buffering=0) as keys, open(terminal, "rb") as stdin:
        for answer, installed in ((b"n\n", False), (b"y\n", True)):
            keys.write(answer)
            command = [machine.program, "setup"]
            subprocess.run(command, stdin=stdin, env=machine.env, check=True, timeout=60)
            assert (machine.home / ".cursor/mcp.json").exists() == installed
