"""Installing into each scheduler, and the offers in `setup` and `init`."""

import json
import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from support.schedulers import schedule, stand_in

# Read now: the `machine` fixture clears the environment.
ANALYZE = shutil.which("systemd-analyze")
REQUIRED = os.environ.get("HIPPO_REQUIRE_AGENTS") == "1"
PROGRAMS = {"launchd": "launchctl", "systemd": "systemctl", "cron": "crontab"}
FOREIGN = b"MAILTO=me\r\n\n# caf\xe9\n5 4 * * * backup 100\\% # hippo-schedule-other\n"
linux = pytest.mark.skipif(sys.platform == "darwin", reason="the usual scheduler there is launchd")


@pytest.fixture
def awkward(machine):
    """hippo and its data are in a folder whose name each format must quote."""
    folder = machine.root / 'O\'Neil "é" 50%h $HOME ${X} a=b & <c>'
    folder.mkdir()
    (folder / "hippo").symlink_to(machine.program)
    machine.program, machine.hippo_home = folder / "hippo", folder / "data"
    machine.env["HIPPO_HOME"] = str(machine.hippo_home)
    return machine


def launchd_job(machine):
    [file] = machine.home.glob("Library/LaunchAgents/*.plist")
    agent = plistlib.loads(file.read_bytes())
    assert (agent["Label"], agent["StartInterval"]) == (file.stem, 600)
    return agent["ProgramArguments"], agent["EnvironmentVariables"]


def systemd_job(machine):
    [file] = machine.home.glob(".config/systemd/user/*.service")
    unit = dict(line.split("=", 1) for line in file.read_text().splitlines() if "=" in line)
    command = re.sub(r"([%$])(.)", lambda m: m[1] if m[1] == m[2] else "?", unit["ExecStart"])
    [variable] = shlex.split(re.sub("%(.)", r"\1", unit["Environment"]))
    return shlex.split(command), dict([variable.split("=", 1)])


def cron_job(machine):
    line = (machine.root / "bin/crontab.table").read_text().removeprefix("*/10 * * * * ")
    return ["/bin/sh", "-c", re.split(r"(?<!\\)%", line)[0].replace(r"\%", "%")], {}


def job(machine):
    return machine.json("schedule", "status", code=None)[0]["job"]


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_exact_command_works_in_a_bare_environment(awkward, name):
    machine, control = awkward, stand_in(awkward, PROGRAMS[name])
    machine.transcript("old").human("Refunds need a second approver")
    moved = (machine.home / ".claude").rename(machine.home / "elsewhere")
    shell = {"CLAUDE_CONFIG_DIR": str(moved), "ANTHROPIC_API_KEY": "never-on-disk"}
    shell["COPILOT_HOME"] = str(machine.home / "copilot")
    install = ("schedule", "install", "--scheduler", name)
    assert "will not have ANTHROPIC_API_KEY" in machine.hippo(*install, env=shell).stdout
    assert "Nothing to change" in machine.hippo(*install, env=shell).stdout
    written = [file for file in machine.root.rglob("*") if file.is_file() and not file.is_symlink()]
    assert not [file for file in written if b"never-on-disk" in file.read_bytes()]

    read = {"launchd": launchd_job, "systemd": systemd_job, "cron": cron_job}[name]
    argv, variables = read(machine)
    job = json.loads((machine.hippo_home / "schedule/job.json").read_text())
    assert job["environment"]["COPILOT_HOME"] == shell["COPILOT_HOME"]
    bare = {"HOME": str(machine.home), **variables}
    subprocess.run(argv, env=bare, cwd="/", check=True, timeout=60)
    assert "Indexed 1 new turn" in (machine.hippo_home / "schedule/run.log").read_text()
    assert "last ran" in machine.hippo("schedule", "status").stdout

    control.with_suffix(".table" if name == "cron" else ".on").write_text("")
    assert "switched off" in machine.hippo("schedule", "status", code=1).stdout
    assert "Installed" in machine.hippo(*install).stdout
    assert "Removed" in machine.hippo("schedule", "uninstall").stdout
    assert "No schedule" in machine.hippo("schedule", "uninstall").stdout
    assert not list(machine.home.rglob("hippo-schedule*"))


def test_systemd_accepts_the_units(awkward):
    if not ANALYZE:
        (pytest.fail if REQUIRED else pytest.skip)("systemd-analyze is missing; install systemd")
    stand_in(awkward, "systemctl")
    awkward.hippo("schedule", "install", "--scheduler", "systemd")
    units = sorted(awkward.home.glob(".config/systemd/user/*"))
    env = {"XDG_RUNTIME_DIR": str(awkward.root), "SYSTEMD_LOG_LEVEL": "debug"}
    verify = (ANALYZE, "--user", "--man=no", "verify", *units)
    assert len(units) == 2
    assert "hippo" not in awkward.run(*verify, env=env | {"SYSTEMD_LOG_LEVEL": "info"}).stderr
    assert f"HIPPO_HOME={awkward.hippo_home}\n" in awkward.run(*verify, env=env).stdout


def test_foreign_lines_survive_changes_failures_and_a_move(machine):
    table = stand_in(machine, "crontab").with_suffix(".table")
    table.write_bytes(FOREIGN)
    schedule(machine, "--no-dream")
    machine.hippo("config", "set", "ingest_interval_minutes", "90")
    assert "has changed" in machine.hippo("schedule", "status").stdout
    schedule(machine)
    both = table.read_bytes()
    assert re.fullmatch(rb"0 \* \* \* \* HIPPO_HOME=.*\n", both.removeprefix(FOREIGN))
    assert job(machine)["dream"] is False

    stand_in(machine, "crontab", '[ "$1" = -l ] && echo "Permission denied" >&2 && exit 1')
    assert "Permission denied" in machine.hippo("schedule", "install", code=1).stderr
    stand_in(machine, "crontab")
    move = ("schedule", "install", "--scheduler", "systemd")
    stand_in(machine, "systemctl", '[ "$2" = enable ] && exit 1')
    machine.hippo(*move, code=1)
    assert (table.read_bytes(), job(machine)["scheduler"]) == (both, "cron")
    assert not list(machine.home.rglob("*.timer"))
    stand_in(machine, "systemctl")
    machine.hippo(*move)
    assert table.read_bytes() == FOREIGN


def test_a_key_that_the_job_will_lack_is_named(machine):
    machine.hippo_home.mkdir()
    (machine.hippo_home / "config.toml").write_text(
        'model = "openai"\n[models.openai]\nmodel = "m"\n'
        'base_url = "http://127.0.0.1:1/v1"\napi_key_env = "MY_PASS"\n'
    )
    said = schedule(machine, env={"MY_PASS": "abcdef"})
    assert "will fail as things stand: the variable MY_PASS" in said
    assert "50 calls a run" in said


@linux
def test_setup_needs_no_scheduler_and_spends_nothing_unasked(machine):
    machine.hippo("setup", "--yes")
    assert "no scheduler" in machine.hippo("schedule", "install", code=1).stderr
    stand_in(machine, "systemctl", "exit 1")
    table = stand_in(machine, "crontab").with_suffix(".table")
    machine.hippo("setup", "--yes", "--no-schedule")
    machine.hippo("init")
    assert not table.exists()
    shown = machine.hippo("setup", "--yes").stdout
    assert "It calls no model" in shown
    assert "Restart" not in shown
    assert job(machine)["dream"] is False
    machine.write(".hippo/dream-state.json", '{"last_success": "2026-03-01T00:00:00Z"}')
    assert "overdue" not in machine.hippo("context").stdout
    machine.hippo("setup", "--undo", "--yes")
    assert table.read_text() == ""
    assert "dreaming is overdue" in machine.hippo("context").stdout


@linux
@pytest.mark.parametrize(
    ("command", "keys", "dream"),
    [
        ("init", b"y\ny\n", True),
        ("init", b"\n\n", False),
        ("init", b"n\n", None),
        ("init --no-schedule", b"y\ny\n", None),
        ("setup", b"y\ny\n", True),
    ],
)
def test_at_a_terminal_the_cost_comes_before_the_question(machine, command, keys, dream):
    stand_in(machine, "crontab")
    machine.script_model()
    keyboard, terminal = os.openpty()
    with open(keyboard, "r+b", buffering=0) as ours, open(terminal, "r+b", buffering=0) as theirs:
        ours.write(keys)
        argv = [machine.program, *command.split()]
        subprocess.run(argv, stdin=theirs, stdout=theirs, stderr=theirs, check=True, timeout=60)
        theirs.write(b"THE END")
        shown = b""
        while b"THE END" not in shown:
            shown += ours.read(4096)
    assert (job(machine) or {}).get("dream") is dream
    asked = re.search(rb"(?s)paid by whichever.*500,000 tokens.*Dream each night", shown)
    assert bool(asked) == (dream is not None)
