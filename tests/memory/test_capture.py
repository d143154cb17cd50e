from concurrent.futures import ThreadPoolExecutor

import pytest

from hippo_core.app import Hippo
from hippo_core.failures import causes_in
from hippo_memory import failures
from hippo_memory.places import store_for
from support.failing import AGENTS, IMPORT, NO_MODULE, as_gemini, captured, fail

RED_PYTEST = """Exit code 1
=================== FAILURES ===================
    def test_error_is_shown():
        with pytest.raises(ValueError):
>       assert total([1, 2]) == 4
E       assert 3 == 4
tests/test_cart.py:7: AssertionError
FAILED tests/test_cart.py::test_total - assert 3 == 4
1 failed, 12 passed in 0.21s"""


def gist_of(error):
    return failures.gist_of(causes_in(error))


def store():
    app = Hippo()
    return store_for(app, app.workspace)


def test_every_agents_failure_becomes_one_memory_that_a_recurrence_keeps_fresh(shop):
    assert fail(shop, "codex") == ""
    [memory] = store().memories()
    assert memory.text == f"Tool 'exec_command' failed: {NO_MODULE}\nCall: {IMPORT}"
    assert (memory.reporter, memory.confidence, memory.half_life_days) == ("codex", "observed", 14)
    assert memory.tags == ("error", "codex", "exec_command")
    store().update(memory._replace(status="archived"))
    shop.env["HIPPO_NOW"] = "2026-06-01T12:00:00Z"
    fail(shop, "claude-code")
    fail(shop, **as_gemini(IMPORT, NO_MODULE))
    [again] = store().memories("active")
    assert (again.id, again.last_used.month, again.retrievals) == (memory.id, 6, 0)
    fail(shop, **as_gemini("make deploy", "fatal: the staging bucket is locked"))
    assert store().memories()[1].text == (
        "Tool 'run_shell_command' failed: fatal: the staging bucket is locked\nCall: make deploy"
    )


def test_concurrent_hooks_keep_five_a_session_and_each_error_once(shop):
    names = ["alpha", "alpha", "alpha", "beta", "gamma", "delta", "kappa", "sigma", "omega"]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: fail(shop, error=f"KeyError: no tenant {name}"), names))
    texts = [memory.text for memory in store().memories()]
    assert len(texts) == len(set(texts)) == 5
    fail(shop, session_id="next")
    assert len(store().memories()) == 6


def test_noise_hippos_own_failures_and_the_off_switch_store_nothing(shop):
    fail(shop, "gemini")
    fail(shop, tool_name="mcp__hippo__recall")
    fail(shop, tool_input={"command": "cd shop && hippo recall refunds"})
    fail(
        shop,
        **as_gemini("", NO_MODULE)
        | {"tool_name": "mcp_hippo_recall", "tool_response": {"error": {"message": NO_MODULE}}},
    )
    fail(shop, is_interrupt=True)
    fail(shop, error=["odd"], tool_input=7)
    shop.hippo("config", "set", "capture_errors", "false")
    fail(shop)
    assert not store().exists


def test_a_success_leaves_before_any_plugin_is_loaded(shop):
    for agent, name in [("codex", "PostToolUse-Bash"), ("gemini", "AfterTool-read_file")]:
        payload = captured(shop, AGENTS / agent / f"hooks/{name}.json")
        words, env = ("hook", "tool-failure", "--agent", agent), {"PYTHONPROFILEIMPORTTIME": "1"}
        ran = shop.hippo(*words, stdin=payload, env=env)
        assert ran.stdout == ""
        assert "hook_guard" in ran.stderr
        assert "pluggy" not in ran.stderr


def test_a_secret_that_the_cut_would_halve_is_redacted(shop):
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    error = f"fatal: {'x' * 470} {token}"
    fail(shop, error=error, tool_input={"command": f"deploy {'y' * 135} {token}"})
    [memory] = store().memories()
    assert "ghp_" not in memory.text
    assert memory.held_a_secret


@pytest.mark.parametrize(
    "error",
    [
        "Exit code 1",
        "Error",
        "Output: (empty)\nExit Code: 1\nProcess Group PGID: 7",
        "(Command exited with code 3)",
        "Exit code 2\nmake: *** [Makefile:4: all] Error 1",
        "Exit code 1\n1c1\n< one apple\n---\n> two apples\n< three pears\n< four plums",
        RED_PYTEST,
        "FAIL src/cart.test.js\n  ● total\n    Expected: 4\n    Received: 3\nTests: 1 failed",
        "--- FAIL: TestTotal (0.00s)\n    cart_test.go:9: got 3, want 4\nFAIL",
        "ENOENT: no such file or directory, open 'a.txt'",
        "EISDIR: illegal operation on a directory, read",
        "EACCES: permission denied",
        "EPERM: operation not permitted",
        "Error: connect ECONNREFUSED 127.0.0.1:5432",
        "read ECONNRESET",
        "page.goto: net::ERR_NAME_NOT_RESOLVED",
        "socket hang up",
        "Navigation timeout of 30000 ms exceeded",
        "Missing required parameter: path",
        "Local media path is not under an allowed directory: /a.png",
        "Browser timed out. Restart the OpenClaw gateway",
        "File not found: /shop/missing.md.",
        "File does not exist. Note: your current working directory is /shop.",
    ],
)
def test_these_teach_nothing(error):
    assert gist_of(error) is None


def test_a_test_run_that_says_something_keeps_just_that():
    broken = RED_PYTEST.replace("E       assert 3 == 4", f"E   {NO_MODULE}")
    assert gist_of(broken).text == NO_MODULE


def test_signatures_ignore_paths_numbers_ids_and_the_shell_but_not_names_or_codes():
    def same(first, second):
        return gist_of(first).signature == gist_of(second).signature

    assert same(
        "\x1b[31merror\x1b[0m: job 3f9a12bc77 cannot lock /tmp/a/db after 30s",
        "Exit code 1\r\nerror: job 0be4d1aa20 cannot lock C:\\work\\db after 5s",
    )
    assert same("/bin/bash: line 1: jq: command not found", "bash: jq: command not found")
    assert not same(NO_MODULE, NO_MODULE.replace("stripe", "paypal"))
    assert not same("a.ts(1,2): error TS2322: no good", "a.ts(1,2): error TS2345: no good")
    assert not same("Request failed with status code 403", "Request failed with status code 404")
