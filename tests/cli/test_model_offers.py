"""What `hippo setup` and `hippo doctor` find where no model is set up."""

import json
import os
import subprocess
import tomllib

import pytest

from support.scripted import ScriptedProgram

WEIGHTS = {"layers": [{"mediaType": "application/vnd.ollama.image.model"}]}


@pytest.fixture
def programs(machine):
    """Codex is logged in, Gemini CLI is not, and Ollama has one model that chats here."""
    login = {"auth_mode": "chatgpt", "tokens": {"access_token": "dummy"}}
    machine.write(machine.home / ".codex/auth.json", json.dumps(login))
    library = machine.home / ".ollama/models/manifests/registry.ollama.ai/library"
    for name, manifest in (("qwen3/8b", WEIGHTS), ("an-embed/1", WEIGHTS), ("big/cloud", {})):
        machine.write(library / name, json.dumps(manifest))
    return [ScriptedProgram(machine.root / "bin" / name) for name in ("codex", "gemini", "ollama")]


def settings(machine):
    file = machine.hippo_home / "config.toml"
    return tomllib.loads(file.read_text()) if file.exists() else {}


def answering(machine, typed):
    keyboard, terminal = os.openpty()
    with open(keyboard, "wb", buffering=0) as keys, open(terminal, "rb") as stdin:
        keys.write(typed.encode())
        command = [machine.program, "setup", "--no-schedule"]
        options = {"env": machine.env, "cwd": machine.project, "text": True, "timeout": 60}
        return subprocess.check_output(command, stdin=stdin, **options)


def test_yes_names_what_was_found_and_chooses_nothing(machine, programs):
    for said in (machine.hippo("setup", "--yes").stdout, machine.hippo("doctor").stdout):
        said = " ".join(said.split())
        assert "ChatGPT login, which sends redacted sessions and notes to OpenAI" in said
        assert "`hippo config set model codex`" in said
        assert "run `gemini` and sign in with Google" in said
        assert "models.openai.model qwen3:8b" in said
        assert "an-embed" not in said and "big:cloud" not in said
    assert "model" not in settings(machine)
    assert not any(program.calls for program in programs)


def test_on_a_terminal_a_number_chooses_and_enter_does_not(machine, programs):
    assert "2. qwen3:8b in Ollama" in answering(machine, "y\n\n")
    assert "model" not in settings(machine)
    answering(machine, "y\n2\n")
    assert settings(machine)["model"] == "openai"
    assert "qwen3:8b" in machine.hippo("doctor").stdout
    assert "Found" not in answering(machine, "y\n")


def test_nothing_is_offered_beside_a_default_that_works(machine, programs):
    ScriptedProgram(machine.root / "bin/claude")
    assert "Found" not in machine.hippo("setup", "--yes").stdout


def test_a_server_that_is_half_set_up_is_left_alone(machine, programs):
    machine.hippo("config", "set", "models.openai.base_url", "http://localhost:1234/v1")
    assert "Ollama" not in machine.hippo("setup", "--yes").stdout


def test_with_nothing_found_doctor_names_the_backends(machine):
    said = " ".join(machine.hippo("doctor").stdout.split())
    assert "model NAME` chooses among claude, codex, command, gemini, openai" in said
