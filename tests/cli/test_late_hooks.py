"""A hook that ends before its answer is out has told the session nothing."""

import json
import os
import subprocess

import pytest

TASK = "Payment retries give up after too few attempts"
# It strikes after hippo's own plugins have made their text.
TROUBLE = """
import os, time
def strike():
    if os.environ.get("TROUBLE") == "killed":
        os.kill(os.getpid(), 9)
    if os.environ.get("TROUBLE") == "slow":
        time.sleep(600)
@hookimpl(trylast=True)
def hippo_agent_context(): strike()
@hookimpl(trylast=True)
def hippo_tool_failed(): strike()
"""


@pytest.fixture
def fail(shop, install):
    install("trouble", TROUBLE)

    def fail(event, trouble="killed", **fields):
        payload = json.dumps({"session_id": "s1", "cwd": str(shop.project), **fields})
        ran = shop.hippo("hook", event, stdin=payload, env={"TROUBLE": trouble}, code=None)
        assert (ran.stdout, ran.returncode) == ("", -9 if trouble == "killed" else 0)

    return fail


@pytest.mark.parametrize("trouble", ["killed", "slow"])
def test_the_next_prompt_gets_the_matches_and_nothing_counts_as_delivered(
    shop, hook, fail, trouble
):
    shop.hippo("remember", "Payment retries need five attempts")
    fail("prompt", trouble, prompt=TASK)
    assert "given no memory" in shop.hippo("outcome", "--good", "--session", "s1", code=1).stderr
    assert not (shop.hippo_home / "delivered").exists()
    assert hook("prompt", prompt=f"<task-notification>{TASK}") == ""
    late = hook("prompt", prompt=TASK)
    assert "Retries: 3 attempts." in late
    assert "five attempts" in late
    shop.hippo("outcome", "--good", "--session", "s1")
    assert hook("prompt", prompt=TASK) == ""


def test_the_matches_are_those_of_the_missed_prompt_too(shop, hook, fail):
    shop.write("notes/Fonts.md", "Headlines use Garamond.")
    log = shop.transcript("s1").human(TASK).agent("Shall I?").path
    fail("prompt", prompt=TASK)
    late = hook("prompt", prompt="Yes, and Garamond headlines", transcript_path=str(log))
    assert "Retries: 3 attempts." in late
    assert "Headlines use Garamond." in late


def test_a_missed_start_comes_with_the_next_prompt_once(shop, hook, fail):
    shop.write("notes/START HERE.md", "A long story. " * 5000)
    shop.write(".hippo/hippo.toml", "context_tokens = 9000")
    fail("session-start")
    fail("prompt", prompt=TASK)
    late = hook("prompt", prompt=TASK)
    for piece in ("A long story.", "--session s1", "Retries: 3 attempts."):
        assert piece in late
    assert hook("prompt", prompt=TASK) == ""

    fail("session-start", source="compact")
    late = hook("prompt", prompt=TASK)
    assert "--session s1" in late
    assert late.count("Retries") == 1
    assert hook("prompt", prompt=TASK) == ""


def test_a_hook_that_is_killed_while_it_loads_is_made_up_for(shop, hook, install):
    install("fatal", "import os\nif 'TROUBLE' in os.environ: os.kill(os.getpid(), 9)")
    payload = json.dumps({"session_id": "s1", "cwd": str(shop.project)})
    shop.hippo("hook", "session-start", stdin=payload, env={"TROUBLE": "1"}, code=-9)
    assert "Start here" in hook("prompt", prompt="Hello")


def test_an_answer_that_nobody_reads_is_given_again(shop, hook):
    payload = json.dumps({"session_id": "s1", "cwd": str(shop.project), "prompt": TASK})
    reader, writer = os.pipe()
    os.close(reader)
    command = [shop.program, "hook", "prompt"]
    subprocess.run(command, input=payload.encode(), stdout=writer, env=shop.env, check=True)
    os.close(writer)
    assert "Retries: 3 attempts." in hook("prompt", prompt=TASK)


def test_a_plugins_text_that_is_too_long_is_cut(shop, hook, install):
    install("rota", "@hookimpl\ndef hippo_agent_context(): return 'Ada is on call. ' * 900")
    opening = hook("session-start")
    assert "Start here" in opening
    assert "Ada is on call.\n(Cut for space" in opening
