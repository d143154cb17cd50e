import pytest

from hippo_core.models import (
    ModelAuthError,
    ModelContextError,
    ModelQuotaError,
    ModelUnavailableError,
    Reply,
    Request,
)
from hippo_models.command import CommandBackend
from support.scripted import ScriptedProgram

REQUEST = Request("Be {brief}; $HOME.", "Say {system_prompt}.")


@pytest.fixture
def program(machine):
    return ScriptedProgram(machine.root / "bin/model")


def backend(*args):
    return CommandBackend({"command": ["model", *args]})


def test_the_system_text_replaces_its_placeholder(program):
    backend("--system={system_prompt}", "{other}").complete(REQUEST)
    [call] = program.calls
    assert call["args"] == ["--system=Be {brief}; $HOME.", "{other}"]
    assert call["prompt"] == REQUEST.prompt


def test_without_a_placeholder_the_system_text_comes_first(program):
    backend().complete(REQUEST)
    assert program.calls[0]["prompt"] == f"{REQUEST.system}\n\n{REQUEST.prompt}"


@pytest.mark.parametrize(
    ("printed", "reply"),
    [
        ("Plain words.", Reply("Plain words.")),
        ('[{"note": "a.md"}]', Reply('[{"note": "a.md"}]')),
        ('{"verdict": "confirm"}', Reply('{"verdict": "confirm"}')),
        ('\ufeff{"result": "[]"}\r\n', Reply("[]")),
        ({"result": [{"note": "é.md"}]}, Reply('[{"note": "é.md"}]')),
        ({"result": "a", "usage": {"input_tokens": 7, "output_tokens": 2}}, Reply("a", 7, 2)),
        ({"result": "a", "usage": {"input_tokens": None, "output_tokens": -2}}, Reply("a")),
        ({"result": "a", "usage": "unknown", "is_error": False}, Reply("a")),
        ([{"type": "system"}, {"type": "result", "result": "a"}], Reply("a")),
    ],
)
def test_the_reply_is_stdout_or_its_result(program, printed, reply):
    program.script({"reply": printed, "stderr": "loading"})
    assert backend().complete(REQUEST) == reply


@pytest.mark.parametrize(
    ("rule", "error", "words"),
    [
        ({"reply": {"result": "Not logged in", "is_error": True}}, ModelAuthError, "Not logged in"),
        ({"reply": {"is_error": True, "api_error_status": 429}}, ModelQuotaError, "limit"),
        ({"stderr": "Rate limit exceeded", "exit": 1}, ModelQuotaError, "Rate limit exceeded"),
        ({"stderr": "out of\nmemory\n", "exit": 3}, ModelUnavailableError, "out of memory"),
        ({"reply": "", "exit": 3}, ModelUnavailableError, "exit code 3"),
        ({"reply": {"result": "[]"}, "exit": 1}, ModelUnavailableError, "no reply"),
    ],
)
def test_a_failure_is_a_typed_error(program, rule, error, words):
    program.script(rule)
    with pytest.raises(error, match=words):
        backend().complete(REQUEST)


LOG = "loading: context length = 4096\n" * 50
TOO_LONG = {
    "claude": {"reply": {"is_error": True, "result": "Prompt is too long"}},
    "claude, with the reply's room": {
        "reply": "API Error: 400 input length and `max_tokens` exceed context limit: 9 + 2 > 10"
    },
    "claude, by bytes": {"reply": {"is_error": True, "api_error_status": 413, "result": "No."}},
    "codex": {"stderr": "user\nOur quota.\nERROR: Codex ran out of room in the context window."},
    "codex --json": {
        "stderr": "warning: no sandbox",
        "reply": '{"type":"turn.failed","error":{"message":"input exceeds the context window"}}',
    },
    "codex, by characters": {"stderr": "Error: Input exceeds the maximum length of 9 characters."},
    "ollama": {"stderr": "Error: the input length exceeds the context length"},
    "llama.cpp": {"stderr": f"{LOG}main: prompt is too long (9 tokens, max 4)\ncleaning up\n"},
    "llm": {"stderr": "Error: This model's maximum context length is 4097 tokens."},
}


@pytest.mark.parametrize("rule", TOO_LONG.values(), ids=TOO_LONG)
def test_a_prompt_that_is_too_long_is_told_from_other_failures(program, rule):
    program.script({**rule, "exit": 1})
    with pytest.raises(ModelContextError, match="context_window"):
        backend().complete(REQUEST)


@pytest.mark.parametrize(
    ("stderr", "error"),
    [
        (f"{LOG}error: the weights are missing", ModelUnavailableError),
        (f"{LOG}Killed", ModelUnavailableError),
        ("user\nWhy is the prompt too long?\nERROR: 401 Unauthorized", ModelAuthError),
        ("Error: rate limit exceeded for this context window", ModelQuotaError),
    ],
)
def test_a_logged_window_or_an_echoed_prompt_is_no_overflow(program, stderr, error):
    program.script({"stderr": stderr, "exit": 1})
    with pytest.raises(error):
        backend().complete(REQUEST)


def test_an_error_is_one_short_line_without_keys(program, monkeypatch):
    monkeypatch.setenv("VENDOR_KEY", "marmalade-jar")
    issued = "sk-ant-api03-" + "Zx9Qw7" * 8
    noise = "\x1b[31mframe\n" * 500
    program.script({"stderr": f"{noise} bad {issued} marmalade-jar tangerine-peel", "exit": 1})
    with pytest.raises(ModelUnavailableError) as failure:
        backend("--key=tangerine-peel").complete(REQUEST)
    message = str(failure.value)
    assert "bad" in message
    assert message.isprintable()
    assert len(message) < 500
    assert not any(key in message for key in ("Zx9Qw7", "marmalade", "tangerine"))


@pytest.mark.parametrize(
    ("argv", "shown"),
    [
        (["ollama", "run", "llama3.2:3b"], "ollama run llama3.2:3b"),
        (["llm", "-m", "small", "-s", "{system_prompt}"], "llm -m small -s {system_prompt}"),
        (["llm", "--model=small", "--key=hunter2"], "llm --model=small --key=…"),
        (["llm", "--api-key", "hunter2", "-khunter2"], "llm --api-key … …"),
        (["env", "KEY=hunter2", "llm", "0123456789abcdef0123"], "env … llm …"),
        (["sh", "-c", "llm --key hunter2 HOME/x"], "sh -c …"),
        (["ask", "https://me:hunter2@example.com/v1"], "ask …"),
        (["HOME/bin/python", "HOME/ask.py", "HOME", "--cache=HOME/x"], "python ask.py … --cache=…"),
    ],
)
def test_the_description_holds_no_key_and_no_home_path(machine, argv, shown):
    (machine.home / "ask.py").touch()
    command = [arg.replace("HOME", str(machine.home)) for arg in argv]
    assert CommandBackend({"command": command}).describe() == shown


def test_the_account_is_named_without_a_call(program):
    assert "model" in backend().account()
    assert program.calls == []
    with pytest.raises(ModelUnavailableError, match="not found"):
        CommandBackend({"command": ["absent"]}).account()


def test_the_backend_needs_a_command():
    with pytest.raises(ModelUnavailableError, match="model_command"):
        CommandBackend({})


def test_a_dream_that_times_out_says_so_and_frees_its_lock(shop):
    shop.transcript("s1").human("Payments retry 5 times now.").edit("notes/Payments.md")
    model = shop.script_model({"sleep": 60})
    shop.hippo("config", "set", "models.command.timeout", "0.3")
    del shop.env["USER"]
    failed = shop.hippo("dream", code=2)
    assert "timed out" in failed.stdout + failed.stderr

    model.script({"reply": []})
    shop.hippo("config", "unset", "models.command.timeout")
    shop.hippo("dream")
    assert model.calls[-1]["env"]["LOGNAME"]
