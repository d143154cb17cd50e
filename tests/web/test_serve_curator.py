"""An agent with a curator key answers in place of the model."""

import asyncio
import json

import pytest

from hippo_core.errors import HippoError
from hippo_facts import agent_run
from hippo_mcp.toolbox import Toolbox
from hippo_web.serving.confinement import ConfinedHippo
from support.curating import CONFIRM, claims, inbox, mentions, sent, summary
from support.serving import connected, new_key, serving, signed_in

NUMBER = "XK4471903"
ANSWERS = {
    "Task: mentions": mentions("", {"name": "Passport"})["reply"],
    "Task: claims": claims("", ("passport", "number", NUMBER, True))["reply"],
    "Task: summary": summary("A travel document.")["reply"],
}


@pytest.fixture
def home(shop):
    shop.hippo("secrets", "keygen")
    shop.hippo("remember", "--secret", f"My passport has the number {NUMBER}")
    return shop


async def finish(agent, step):
    while step["state"] != "done":
        if step["state"] == "working":
            step = json.loads(await agent.call("sleep_status"))
            continue
        (question,) = step["questions"]
        (value,) = (value for task, value in ANSWERS.items() if task in question["system"])
        answers = [{"question_id": question["question_id"], "value": value}]
        step = json.loads(await agent.call("sleep_answer", run=step["run"], answers=answers))
    return step


def test_the_agent_answers_and_the_hosts_model_reviews(home):
    reviewer = home.script_model(CONFIRM)
    home.transcript("elsewhere", cwd=home.root).human(f"Book it with {NUMBER} please")
    key, second_key = new_key(home, "night", "curate"), new_key(home, "day", "curate")

    async def work(origin):
        async with connected(origin, key) as agent, connected(origin, second_key) as second:
            assert "remember" not in await agent.tools()
            step = json.loads(await agent.call("sleep_start", model="some-model"))
            run = step["run"]
            assert NUMBER in step["questions"][0]["prompt"]

            wrong = [{"question_id": "q1", "value": {"mentions": [{"name": 7}]}}]
            assert "shape" in await agent.call("sleep_answer", run=run, answers=wrong, fails=True)
            assert "is curating" in await second.call("sleep_start", model="m", fails=True)
            assert "night's" in await second.call("sleep_skip", run=run, reason="", fails=True)
            assert json.loads(await second.call("sleep_status"))["state"] == "taken"
            return await finish(agent, step)

    with serving(home) as origin:
        assert [each["status"] for each in asyncio.run(work(origin))["episodes"]] == ["filed"]
    assert NUMBER in home.hippo("secrets", "show", "passport").stdout and not inbox(home)
    assert sent(reviewer) == sent(reviewer, "Review one proposed change") != []
    assert "Book it with [redacted]" in home.hippo("recall", "book").stdout


def test_without_a_model_the_change_waits_for_a_person_and_no_key_approves_it(home):
    key = new_key(home, "night", "curate")

    async def work(origin):
        async with connected(origin, key) as agent:
            return await finish(agent, json.loads(await agent.call("sleep_start", model="m")))

    with serving(home) as origin, signed_in(origin, key) as client:
        step = asyncio.run(work(origin))
        assert [each["status"] for each in step["episodes"]] == ["held"]
        review = client.get("/review").text
        assert "passport" in review and NUMBER not in review + client.get("/inbox").text
        for address in ("/review/approve", "/review/revert", "/conflicts/disputes"):
            assert client.post(address).status_code == 403
        assert len(inbox(home)) == 1
        home.hippo("review", "--approve", home.json("review")[0]["id"])
        assert [each["status"] for each in asyncio.run(work(origin))["episodes"]] == ["filed"]
    assert NUMBER in home.hippo("secrets", "show", "passport").stdout


def test_skipping_aborting_and_a_lapsed_lease_lose_nothing(home, monkeypatch):
    toolbox = Toolbox(ConfinedHippo(home.project, "night"), ("read", "curate"))

    def call(name, **arguments):
        return json.loads(toolbox.call(name, arguments, cwd=home.project, agent="night"))

    skipped = call("sleep_skip", run=call("sleep_start", model="m")["run"], reason=NUMBER)
    assert skipped["episodes"][0]["details"] == ["night skipped it; sleep again"]
    holders = [
        f for f in home.project.rglob("*") if f.is_file() and NUMBER.encode() in f.read_bytes()
    ]
    assert holders == inbox(home)

    aborted = call("sleep_abort", run=call("sleep_start", model="m")["run"])
    assert (aborted["state"], aborted["episodes"][0]["status"]) == ("done", "waiting")

    monkeypatch.setattr(agent_run, "LEASE_SECONDS", 0)
    lapsed = call("sleep_start", model="m")
    while lapsed["state"] != "done":
        lapsed = call("sleep_status")
    with pytest.raises(HippoError, match="lease ran out"):
        call("sleep_answer", run=lapsed["run"], answers=[{"question_id": "q1", "value": {}}])
    assert call("sleep_status")["inbox"] == 1
