"""hippo's hook programs, run as Cline's CLI 3.0.65 runs them and with its payloads."""

import json
import shutil

import pytest

from support.contracts import CAPTURES
from support.moments import PLUGIN, later, moments_in, touch

ONE_SHOT, PLANNED, COMPACTED = "1798753597082_0nnys", "1798753723135_ku6mz", "1798753828375_hb8ip"


@pytest.fixture
def folder(machine):
    return machine.write(machine.home / ".cline/data/settings/providers.json", "{}").parents[2]


@pytest.fixture
def fire(shop, install, folder):
    install("moments", PLUGIN)
    shop.env["WATCHED"] = "cart.py"
    shop.write("cart.py", "")
    shutil.copytree(CAPTURES / "cline/sessions", folder / "data/sessions")
    shop.hippo("hooks", "install", "--agent", "cline")

    def fire(event, name, **changes):
        captured = (CAPTURES / f"cline/hooks/{name}.json").read_text()
        payload = json.loads(captured.replace("/tmp/demo/shop", str(shop.project))) | changes
        run = shop.run("sh", folder / f"hooks/{event}.sh", stdin=json.dumps(payload))
        answer = json.loads(run.stdout or "{}")
        assert not run.stderr and answer.keys() <= {"contextModification"}
        return moments_in(answer)

    return fire


@pytest.fixture
def before_call(fire, folder):
    """Fires the hook with the session as it was when the model made the call in this message."""

    def before_call(id, message, call=0):
        name = f"sessions/{id}/{id}.messages.json"
        messages = json.loads((CAPTURES / "cline" / name).read_text())["messages"][: message + 1]
        (folder / "data" / name).write_text(json.dumps({"messages": messages}))
        calls = [block for block in messages[-1]["content"] if block["type"] == "tool_use"]
        context = {"rootSessionId": id}
        return fire("PreToolUse", "first-call", sessionContext=context, tool_call=calls[call])

    return before_call


def test_a_prompts_context_comes_with_its_first_call_only(fire, before_call, shop):
    prompt = "Please round the total in [file: README.md]"
    assert before_call(ONE_SHOT, 1) == [{"hook": "context", "event": "prompt", "prompt": prompt}]
    assert (shop.hippo_home / f"told-cline-{ONE_SHOT}").exists()
    assert fire("PreToolUse", "later-call") == []


def test_an_accepted_plan_stands_for_a_prompt(before_call):
    before_call(PLANNED, 1)
    [moment] = before_call(PLANNED, 13)
    assert moment["plan"].startswith("Add a discount") and "prompt" not in moment


def test_the_start_block_comes_again_after_a_compaction(before_call, folder):
    summary = folder / f"data/sessions/{COMPACTED}/{COMPACTED}.compaction.json"
    aside = summary.rename(folder / "aside")
    assert len(before_call(COMPACTED, 1)) == 1
    assert before_call(COMPACTED, 1, call=1) == []
    aside.rename(summary)
    start, prompt = before_call(COMPACTED, 7)
    assert start["compacted"] and start["said"][:2] == ["list the files", "also keep the cents"]
    assert prompt == later("list the files again")
    summary.write_text(json.dumps({"updated_at": "2026-12-31T21:00:00Z"}))
    assert before_call(COMPACTED, 7) == [prompt]


def test_touches_and_failures(fire, before_call, shop):
    before_call(ONE_SHOT, 1)
    assert fire("PostToolUse", "read") == [
        {"failed": str(shop.project / "missing.py")},
        touch("cart.py"),
    ]
    assert touch("cart.py") not in fire("PostToolUse", "read")
    [failure] = fire("PostToolUse", "failed-command")
    assert failure["failed"].endswith("exit 3")
    assert fire("PostToolUse", "interrupted") == fire("PostToolUse", "commit") == []
    cat = {"name": "run_commands", "input": {"commands": ["ls", "cat cart.py"]}}
    own = touch("cart.py", parent=f"cline-{ONE_SHOT}")
    assert fire("PostToolUse", "sub-agent-call", tool_result=cat) == [own]


def test_the_end_of_a_run_starts_an_ingest_unless_it_is_a_sub_agents(fire, shop):
    log = shop.hippo_home / "logs/ingest.log"
    assert fire("TaskComplete", "complete", parent_agent_id="main") == [] and not log.exists()
    assert fire("TaskComplete", "complete") == [] and log.exists()


def test_idle_calls_load_no_plugin(fire, install):
    install("loud", "import sys; print('loaded', file=sys.stderr)")
    assert fire("PostToolUse", "commit") == fire("PreToolUse", "later-call") == []


def test_a_persons_programs_stay_and_undo_leaves_nothing(shop, folder):
    own = shop.write(folder / "hooks/PostToolUse.sh", "#!/bin/sh\necho mine\n")
    before = set(folder.rglob("*"))
    shop.hippo("hooks", "install")
    assert (folder / "hooks/PostToolUse.bash").exists()
    assert "already installed" in shop.hippo("hooks", "install", "--agent", "cline").stdout
    shop.hippo("hooks", "uninstall")
    assert (set(folder.rglob("*")), own.read_text()) == (before, "#!/bin/sh\necho mine\n")
    for ending in ("bash", "zsh"):
        shutil.copy(own, own.with_suffix(f".{ending}"))
    assert "free a name" in shop.hippo("hooks", "install", "--agent", "cline", code=1).stderr
    assert not (folder / "hippo-hooks.sh").exists()


def test_it_is_wired_only_where_cline_is(shop):
    shop.hippo("hooks", "install")
    assert not (shop.home / ".cline").exists()


def test_a_program_succeeds_without_hippo(shop, folder):
    shop.hippo("hooks", "install")
    script = folder / "hippo-hooks.sh"
    script.write_text(script.read_text().replace("prompt) ", "prompt) /gone"))
    run = shop.run("sh", folder / "hooks/PreToolUse.sh", stdin="{}")
    assert "/gone" in run.stderr and not run.stdout
