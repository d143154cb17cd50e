"""Colour, Ctrl-C, and shortened or mistyped words."""

import os
import pty
import select
import signal
import subprocess


def on_a_terminal(machine, *args, **env):
    keyboard, terminal = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    running = subprocess.Popen([machine.program, *args], env=machine.env | env, **streams)
    os.close(terminal)
    return running, os.fdopen(keyboard, "rb", buffering=0)


def test_colour_is_for_terminals_without_no_color(machine):
    machine.transcript("s1").human("the ledger is locked")
    machine.hippo("ingest")
    assert "\x1b" not in machine.hippo("recall", "ledger").stdout
    for value, coloured in (("", True), ("1", False)):
        running, screen = on_a_terminal(machine, "recall", "ledger", NO_COLOR=value)
        with running, screen:
            shown = b""
            while b"locked" not in shown:
                shown += screen.read(1 << 16)
            running.wait(120)
        assert (b"\x1b" in shown) == coloured


def test_ctrl_c_at_a_question_changes_nothing(machine):
    machine.transcript("s1").human("hello")
    running, screen = on_a_terminal(machine, "setup")
    with running, screen:
        shown = b""
        while b"Go ahead?" not in shown:
            shown += screen.read(1 << 16)
        running.send_signal(signal.SIGINT)
        while b"hippo: interrupted" not in shown:
            if select.select([screen], [], [], 10)[0]:
                shown += screen.read(1 << 16)
            else:  # Python misses a signal that comes between `input`'s prompt and its read.
                running.send_signal(signal.SIGINT)
        assert running.wait(120) == 130
    assert b"Traceback" not in shown
    assert not (machine.home / ".claude/settings.json").exists()


def test_a_session_is_found_by_the_id_that_its_agent_shows(machine):
    machine.transcript("codex-01a2ae").human("the ledger is locked")
    machine.hippo("ingest")
    assert "the ledger is locked" in machine.hippo("show", "session", "01a2").stdout
    machine.hippo("forget", "--session", "01a2")
    assert machine.json("sessions") == []


def test_usage_errors_read_like_hippos_own(machine):
    for args, start in {
        ("recal",): "no such command 'recal'; did you mean recall?",
        ("keys", "add", "ci"): "missing option '--scope'; choose from: read, remember, curate; see",
    }.items():
        assert machine.hippo(*args, code=2).stderr.startswith(f"hippo: {start}")
    assert machine.hippo("dream", "-h").stdout == machine.hippo("dream", "--help").stdout
