"""The OpenClaw plugin under plain Node, with a stand-in for OpenClaw and the real hippo."""

import json
import re
import shutil
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from support import moments

NODE = shutil.which("node")
PLUGIN = ".openclaw/extensions/hippo-memory"
TURN, END = ("before_prompt_build",), ("session_end",)
TOPICS = "ledger invoice refund coupon basket parcel tariff voucher payroll customs".split()  # noqa: SIM905

pytestmark = pytest.mark.skipif(not NODE, reason="The plugin needs `node`.")


@pytest.fixture
def host(shop):
    shop.hippo("hooks", "install", "--agent", "openclaw")
    shop.env["PATH"] = str(shop.root / "system")  # a gateway's PATH need not hold hippo

    def play(*steps, workspace=shop.project, cannot_detach=False, **settings):
        script = {
            "entry": str(shop.home / PLUGIN / "index.js"),
            "workspace": str(workspace),
            "cannotDetach": cannot_detach,
            "settings": settings,
            "steps": steps,
        }
        ran = shop.run(
            NODE, Path(__file__).with_name("openclaw_host.mjs"), stdin=json.dumps(script)
        )
        return SimpleNamespace(**json.loads(ran.stdout))

    return play


def failure(error, tool="deploy", session="s1"):
    return "after_tool_call", {"toolName": tool, "params": {}, "error": error}, session


def remember(text, **more):
    return "hippo_remember", {"text": text, **more}


def id_in(answer):
    return re.search(r"Remembered \[(.+?)\]", answer)[1]


def test_nine_tools_are_registered_as_the_manifest_declares(host, shop):
    [tools] = host(("tools",)).results
    manifest = json.loads(shop.read(shop.home / PLUGIN / "openclaw.plugin.json"))
    assert {
        tool["name"]: (list(tool["parameters"]["properties"]), tool["parameters"]["required"])
        for tool in tools
    } == {
        "hippo_recall": (["query", "budget"], ["query"]),
        "hippo_remember": (["text", "error", "pin", "tag"], ["text"]),
        "hippo_outcome": (["good"], ["good"]),
        "hippo_status": ([], []),
        "hippo_context": (["budget"], []),
        "hippo_conflicts": (["json"], []),
        "hippo_resolve": (["conflict_id", "keep", "forget"], ["conflict_id", "keep"]),
        "hippo_share": (["id", "force"], ["id"]),
        "hippo_peers": ([], []),
    }
    names = [tool["name"] for tool in tools]
    assert names == manifest["contracts"]["tools"]
    assert (
        [t["name"] for t in tools if t["optional"]] == list(manifest["toolMetadata"]) == names[3:]
    )


def test_tools_remember_recall_and_share_and_text_stays_text(host, shop):
    odd = '--help; $(touch pwned) "é" lamps'
    first = host(
        remember(odd, error=True, tag="--pin"),
        remember("Wicks come from Leeds", pin=True),
        ("hippo_recall", {"query": "--help lamps", "budget": 300.5}),
        ("hippo_outcome", {"good": True}),
        ("hippo_context", {}),
        ("hippo_status", {}),
        remember("no\0such"),
        ("hippo_share", {"id": "--auto"}),
    )
    kept, pinned, recalled, outcome, context, status, *refused = first.results
    memory = shop.json("inspect", id_in(kept))[0]
    assert (memory["text"], memory["pinned"]) == (odd, False)
    assert {"--pin", "error"} <= set(memory["tags"])
    assert shop.json("inspect", id_in(pinned))[0]["pinned"]
    assert odd in recalled and "Leeds" in context
    assert not outcome.startswith("FAILED") and memory["good"] == 1
    assert status == shop.hippo("status").stdout.strip()
    assert all(answer.startswith("FAILED") for answer in refused)
    assert not (shop.project / "pwned").exists()

    *shared, peers = host(
        ("hippo_share", {"id": id_in(pinned), "force": True}),
        ("hippo_share", {"id": "auto"}),
        ("hippo_peers", {}),
    ).results
    assert "FAILED" not in "".join(shared) and "shop" in peers


def test_a_conflict_is_listed_and_resolved(host, shop):
    right, _, _, listed = host(
        remember("The payment cache is always enabled in production"),
        remember("The payment cache is never enabled in production"),
        ("run", [str(shop.program), "sleep"]),
        ("hippo_conflicts", {"json": True}),
    ).results
    ruling = {"conflict_id": json.loads(listed)["id"], "keep": id_in(right), "forget": True}
    host(("hippo_resolve", ruling))
    assert [memory["id"] for memory in shop.json("memories")] == [id_in(right)]


def test_context_is_fetched_once_a_session_and_returned_every_turn(host, shop):
    shop.hippo("remember", "Lamps ship on Fridays")
    steps = TURN, remember("Wicks come from Leeds"), TURN, (*TURN, {}, "s2"), END, TURN
    first, _, second, other, _, after_new = host(*steps).results
    assert "Lamps ship on Fridays" in first and second == first
    assert "Leeds" in other and "Leeds" in after_new
    assert "Consider checking" in host(TURN, framing="suggest").results[0]
    assert len(host(TURN, budget=20).results[0] or "") <= 80 < len(first)
    assert host(TURN, autoContext=False).results == [None]


def test_a_failure_is_logged_and_never_injected_and_root_picks_the_workspace(host, shop):
    shop.hippo("remember", "Lamps ship on Fridays")
    shop.hippo("config", "unset", "workspace")
    lost = host(TURN, workspace=shop.home)
    assert lost.results == [None] and "hippo init" in lost.warnings[0]
    for root in (str(shop.project), f"{shop.project}/.hippo/", "~/../shop"):
        assert "Fridays" in host(TURN, workspace=shop.home, root=root).results[0]
    gone = host(TURN, failure("quota is spent"), END, root="missing")
    assert gone.results == [None] * 3 and "check the setting root" in gone.warnings[0]


def test_errors_are_captured_without_noise_repeats_or_floods(host, shop):
    host(failure("the ledger is locked"), autoLearn=False)
    details = {"exitCode": 3, "aggregated": "checksum mismatch in row 7"}
    host(
        ("after_tool_call", {"toolName": "exec", "result": {"details": {"exitCode": 0}}}),
        failure("connect ECONNREFUSED"),
        failure("query is required", "hippo_recall"),
        failure("query is required", "tool_call"),
        ("after_tool_call", {"toolName": "exec", "result": {"details": details}}),
        *(failure(f"the {topic} is malformed") for topic in ["ledger", *TOPICS[:5]]),
        failure("the tariff has expired", session="s2"),
    )
    texts = [memory["text"] for memory in shop.json("memories")]
    expected = ["checksum mismatch", *TOPICS[:4], "tariff"]
    assert len(texts) == 6 and all(any(word in text for text in texts) for word in expected)


def test_prompts_touches_and_a_compaction_are_answered_in_the_system_prompt(host, shop, install):
    install("moments", moments.PLUGIN)
    shop.write("billing.py", "\n")
    said = {"type": "message", "id": "m1", "message": {"role": "user", "content": "Never round"}}
    log = [{"type": "session", "version": 3, "id": "s1"}, said]
    shop.write(
        shop.home / ".openclaw/agents/main/sessions/s1.jsonl", "\n".join(map(json.dumps, log))
    )
    *_, before, _, after = host(
        (*TURN, {"prompt": "Never round"}),
        ("after_tool_call", {"toolName": "read", "params": {"path": "billing.py"}}),
        (*TURN, {"prompt": "Read HEARTBEAT.md"}),
        (*TURN, {"prompt": "Close the ledger"}),
        ("after_compaction", {"compactedCount": 4}),
        (*TURN, {"prompt": "yes"}),
    ).results
    expected = [moments.touch("billing.py"), moments.later("Close the ledger")]
    assert moments.moments_in(before)[1:] == expected
    start, _ = moments.moments_in(after)
    assert start["compacted"] and start["said"] == ["Never round"]
    assert after.count("Start here") == 1


def has_slept(shop):
    return bool(shop.json("status")[0]["last_sleep"])


def test_sleep_is_detached_once_a_session_has_made_ten_memories(host, shop):
    nine = [remember(f"Ask {topic} desk {number}") for number, topic in enumerate(TOPICS[:9])]
    assert not host(*nine, END, autoSleep=True).detached
    assert not host(failure("the customs form is malformed"), END).detached, "it is off by default"
    assert not has_slept(shop)
    assert len(host(END, END, (*END, {}, "s2"), autoSleep=True).detached) == 1
    deadline = time.monotonic() + 60
    while not has_slept(shop):
        assert time.monotonic() < deadline

    before = shop.json("status")[0]["last_sleep"]
    shop.env["HIPPO_NOW"] = "2026-03-15T12:00:00Z"
    assert not host(END, autoSleep=True, cannot_detach=True).warnings
    assert shop.json("status")[0]["last_sleep"] > before, "it sleeps inline instead"


def test_recall_keeps_to_the_agents_project_unless_it_is_widened(shop, host):
    shop.transcript("own").human("The tariff for lamps is four percent")
    shop.transcript("other", shop.root / "diary").human("My tariff dispute is private")
    shop.hippo("ingest")
    recall = ("hippo_recall", {"query": "tariff"})
    found = str(host(recall))
    assert "four percent" in found and "private" not in found
    assert "private" in str(host(recall, allProjects=True))
