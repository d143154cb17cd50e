"""How a model program is started and ended, seen through the command backend."""

import getpass
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from hippo_core.models import ModelTimeoutError, ModelUnavailableError, Request
from hippo_models.command import CommandBackend
from support.scripted import ScriptedProgram

REQUEST = Request("", "ping")


def complete(*command, request=REQUEST, **settings):
    return CommandBackend({"command": [str(part) for part in command], **settings}).complete(
        request
    )


@pytest.fixture
def program(machine):
    return ScriptedProgram(machine.root / "bin/model", {"reply": "pong"})


@pytest.fixture
def lifeline(machine):
    """A named pipe, which reads as ended once every process that holds it is gone."""
    path = machine.root / "lifeline"
    os.mkfifo(path)
    return path


def with_a_child(lifeline, then):
    """A script whose child ignores polite signals, and says so if it lives to the end."""
    child = "(trap '' TERM INT HUP; echo started; sleep 20; echo survived)"
    return ["sh", "-c", f"{child} > {lifeline} & {then}"]


def test_each_call_has_a_new_empty_folder_and_the_mark(program):
    complete("model")
    complete("model")
    first, second = program.calls
    assert Path(first["cwd"]).name.startswith("hippo-call-")
    assert first["cwd"] != second["cwd"]
    assert first["files"] == []
    assert first["env"]["HIPPO_CHILD"] == "1"
    assert not Path(first["cwd"]).exists()


def test_a_bare_environment_gets_the_users_name(program, monkeypatch):
    complete("model")
    monkeypatch.delenv("USER")
    complete("model")
    kept, filled = ((call["env"]["USER"], call["env"]["LOGNAME"]) for call in program.calls)
    assert kept == ("dev", "dev")
    assert filled == (getpass.getuser(), getpass.getuser())


def test_a_large_prompt_goes_in_and_out_as_utf8():
    prompt = "Đà 日本\r\n" * 150_000
    assert complete("cat", request=Request("", prompt)).text == prompt


def test_a_program_need_not_read_its_prompt():
    assert complete("sh", "-c", "echo hi", request=Request("", "x" * 1_000_000)).text == "hi\n"


def test_a_timeout_ends_the_whole_group(lifeline):
    with open(os.open(lifeline, os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        with pytest.raises(ModelTimeoutError, match=r"0\.5 s.*models\.command\.timeout"):
            complete(*with_a_child(lifeline, "wait"), timeout=0.5)
        os.set_blocking(pipe.fileno(), True)
        assert "survived" not in pipe.read()


def test_a_child_left_behind_neither_delays_the_reply_nor_survives(lifeline):
    with open(os.open(lifeline, os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        assert complete(*with_a_child(lifeline, "sleep 0.2; echo pong")).text == "pong\n"
        os.set_blocking(pipe.fileno(), True)
        assert "survived" not in pipe.read()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_stopping_hippo_ends_the_whole_group(lifeline, number):
    caller = (
        "import signal, sys\n"
        # A runner in the background passes this on as ignored.
        "signal.signal(signal.SIGHUP, signal.SIG_DFL)\n"
        "from hippo_core.models import Request\n"
        "from hippo_models.command import CommandBackend\n"
        "CommandBackend({'command': sys.argv[1:]}).complete(Request('', ''))"
    )
    argv = [sys.executable, "-c", caller, *with_a_child(lifeline, "wait")]
    with subprocess.Popen(argv) as hippo, open(lifeline) as pipe:
        assert pipe.readline() == "started\n"
        hippo.send_signal(number)
        assert pipe.read() == ""
    assert hippo.returncode != 0


def test_endless_output_is_cut_short():
    with pytest.raises(ModelUnavailableError, match="more than 16 MB"):
        complete(sys.executable, "-c", "while True: print('y' * 100_000)")


def test_a_missing_program_names_the_setting():
    with pytest.raises(ModelUnavailableError, match=r"'absent' was not found.*model_command"):
        complete("absent")


def test_a_file_that_is_no_program_is_reported(machine):
    script = machine.write("script", "no interpreter line")
    script.chmod(0o755)
    with pytest.raises(ModelUnavailableError, match="could not be started"):
        complete(script)


def test_a_clone_cannot_supply_the_program(machine, monkeypatch):
    planted = ScriptedProgram(machine.project / "model")
    monkeypatch.setenv("PATH", f".::{machine.env['PATH']}")
    with pytest.raises(ModelUnavailableError, match="relative path"):
        complete("./model")
    with pytest.raises(ModelUnavailableError, match="not found"):
        complete("model")
    assert planted.calls == []


def test_a_path_may_start_at_home(machine):
    ScriptedProgram(machine.home / "bin/model", {"reply": "pong"})
    assert complete("~/bin/model").text == "pong"


def test_a_stop_while_the_program_starts_ends_it_too(monkeypatch):
    started, start = [], subprocess.Popen

    def interrupted(*args, **options):
        started.append(start(*args, **options))
        signal.raise_signal(signal.SIGINT)
        return started[0]

    monkeypatch.setattr(subprocess, "Popen", interrupted)
    with pytest.raises(KeyboardInterrupt):
        complete(sys.executable, "-c", "import time; time.sleep(20)")
    assert started[0].poll() == -signal.SIGKILL
