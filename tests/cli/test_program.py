import os
import pty
import re
import subprocess

import pytest


def on_a_terminal(machine, typed):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, typed)
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    subprocess.run([machine.program], env=machine.env, timeout=120, check=True, **streams)
    shown = os.read(keyboard, 1 << 16).decode()
    os.close(terminal)
    os.close(keyboard)
    return shown


def test_bare_hippo_without_history_says_what_to_try_and_writes_nothing(machine):
    assert "hippo demo" in machine.hippo().stdout
    assert not list(machine.home.iterdir())


def test_bare_hippo_in_a_pipe_lists_history_and_asks_nothing(machine):
    machine.transcript("s1").human("hello")
    shown = machine.hippo(stdin="y\n").stdout
    assert re.search(r"claude-code +1 transcript", shown)
    assert "Index it now?" not in shown
    assert machine.json("sessions") == []


@pytest.mark.parametrize(("typed", "indexed"), [(b"\n", ["s1"]), (b"n\n", [])])
def test_bare_hippo_on_a_terminal_offers_to_index(machine, typed, indexed):
    machine.transcript("s1").human("hello")
    assert "Index it now?" in on_a_terminal(machine, typed)
    assert [session["id"] for session in machine.json("sessions")] == indexed


def test_help_groups_commands_by_what_a_person_wants_to_do(machine):
    shown = machine.hippo("--help").stdout
    groups = {
        heading: re.findall(r"^  (\w+)  ", rows, re.MULTILINE)
        for heading, rows in re.findall(r"^(\w[\w ]+):\n((?:  .*\n)+)", shown, re.MULTILINE)
    }
    assert "init" in groups["Set up"]
    assert "recall" in groups["Find past work"]
    assert "context" in groups["Hand over between sessions"]
    assert "revert" in groups["Keep notes true"]
    assert "More" not in groups


def listed(machine, flag="--help"):
    return set(re.findall(r"^  ([\w-]+)  ", machine.hippo(flag).stdout, re.MULTILINE))


def test_help_fits_a_screen_and_shows_a_feature_once_it_is_in_use(shop):
    features = {"facts", "secrets", "catalog", "serve"}
    assert not features & listed(shop)
    assert features | {"ask-canon", "backup"} <= listed(shop, "--help-all")
    assert "hippo --help-all" in shop.hippo("--help").stdout
    shop.hippo("facts", "init")
    assert features & listed(shop) == {"facts"}
    for command in ("secrets keygen", "catalog build", "keys add ci --scope read"):
        shop.hippo(*command.split())
    assert features <= listed(shop)
    assert len(shop.hippo("--help").stdout.splitlines()) <= 40


def test_help_works_where_the_settings_are_broken(shop):
    shop.write(".hippo/hippo.toml", "= =")
    assert "recall" in listed(shop)


def test_version_names_the_release(machine):
    assert re.fullmatch(r"hippo \d+\.\d+\.\d+\S*\n", machine.hippo("--version").stdout)


@pytest.mark.parametrize(
    ("args", "code", "next_step"),
    [
        (["nope"], 2, "`hippo --help`"),
        (["context", "--tusk", "x"], 2, "`hippo context --help`"),
        (["session", "end"], 2, "`hippo session end --help`"),
        (["context", "--task", "x", "--auto"], 2, "not both"),
        (["context"], 1, "`hippo init`"),
        (["-w", "missing", "log"], 1, "correct -w"),
        (["hooks", "install", "--agent", "nope"], 1, "choose from claude-code"),
    ],
)
def test_an_error_is_one_line_with_the_next_step(machine, args, code, next_step):
    failed = machine.hippo(*args, code=code)
    [line] = failed.stderr.splitlines()
    assert line.startswith("hippo: ")
    assert next_step in line
    assert failed.stdout == ""


def test_a_bad_fixed_clock_is_named(shop):
    failed = shop.hippo("session", "start", "--session", "s", env={"HIPPO_NOW": "soon"}, code=1)
    assert "HIPPO_NOW is 'soon'" in failed.stderr


@pytest.mark.parametrize("args", [["--help"], ["config", "show"]])
def test_a_closed_pipe_ends_quietly(machine, args):
    reader, writer = os.pipe()
    os.close(reader)
    ran = subprocess.run(
        [machine.program, *args], stdout=writer, stderr=subprocess.PIPE, env=machine.env
    )
    os.close(writer)
    assert ran.stderr == b""


def test_text_is_utf8_whatever_the_console_encoding(shop, hook):
    shop.write("notes/Offices.md", "# Offices\n\nĐà Nẵng and 日本 share a warehouse.\n")
    legacy = {"PYTHONIOENCODING": "cp1252"}
    assert "Đà Nẵng and 日本" in shop.hippo("recall", "Đà 日本", env=legacy).stdout
    assert "Đà Nẵng and 日本" in hook("prompt", prompt="Đà 日本", env=legacy)
    shop.hippo("session", "end", "--session", "s", "--handoff", "-", stdin="Đà 日本", env=legacy)
    assert shop.records("sessions")[0]["handoff"] == "Đà 日本"


def test_control_codes_in_a_note_do_not_reach_the_terminal(shop):
    shop.write("notes/START HERE.md", "Welcome\x1b]0;title\x07\n")
    assert not set(shop.hippo("context").stdout) & {"\x1b", "\x07"}


def test_demo_runs_the_loop_and_touches_nothing_of_the_persons(machine):
    machine.transcript("mine").human("why was a customer charged twice")
    scratch = machine.root / "tmp"
    scratch.mkdir()
    before = sorted(machine.root.rglob("*"))
    elsewhere = {"HIPPO_WORKSPACE": str(machine.project), "TMPDIR": str(scratch)}
    shown = machine.hippo("demo", env=elsewhere).stdout
    assert "1 applied; 0 model calls" in shown
    assert "back to its original bytes" in shown
    assert "charge_card → charge_order  fixed" in shown
    assert "which landed" in shown
    assert "hippo dashboard" in shown
    assert "session mine" not in shown
    assert sorted(machine.root.rglob("*")) == before


def test_demo_refuses_a_folder_that_is_in_use(machine):
    machine.write("README.md", "Mine")
    assert "not empty" in machine.hippo("demo", "--keep", ".", code=1).stderr
