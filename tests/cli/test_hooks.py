import json
import shutil
import subprocess
import time

import pytest

from hippo_core.app import Hippo

TASK = "Payment retries give up after too few attempts"


def payload(machine, **fields):
    return json.dumps({"session_id": "s1", "cwd": str(machine.project), **fields})


def test_install_status_and_uninstall(machine):
    settings = machine.write(machine.home / ".claude/settings.json", '{\n  "theme": "dark"\n}\n')
    assert not machine.json("hooks", "status")[0]["installed"]
    assert "run `hippo init`" in machine.hippo("hooks", "install").stdout
    assert "already installed" in machine.hippo("hooks", "install").stdout
    assert machine.json("hooks", "status")[0]["events"] == [
        "session-start",
        "prompt",
        "file-touch",
        "tool-failure",
        "session-end",
    ]
    machine.hippo("hooks", "uninstall", "--agent", "claude-code")
    assert settings.read_text() == '{\n  "theme": "dark"\n}\n'


def test_hooks_run_from_a_path_with_a_space_and_doctor_notices_when_it_is_gone(shop, doctor):
    (folder := shop.root / "First Last").mkdir()
    shop.run(shutil.copy(shop.program, folder), "hooks", "install")
    settings = json.loads((shop.home / ".claude/settings.json").read_text())
    command = settings["hooks"]["SessionStart"][0]["hooks"][0]["command"]
    assert "First Last" in command
    assert "Start here" in shop.run("bash", "-c", command, stdin=payload(shop)).stdout
    assert doctor()["hooks"].startswith("ok")
    shutil.rmtree(folder)
    assert "run `hippo hooks install --agent claude-code`" in doctor(code=1)["hooks"]


def test_start_gives_the_required_parts_and_a_prompt_its_matches_once(shop, hook):
    opening = hook("session-start", source="startup")
    assert "Start here" in opening
    assert "--session s1" in opening
    assert hook("prompt", prompt=f"<task-notification>{TASK}") == ""
    matches = hook("prompt", prompt=TASK)
    assert "Retries: 3 attempts." in matches
    assert "Start here" not in matches
    assert hook("prompt", prompt=TASK) == ""
    assert hook("session-start", source="compact") == f"{opening}\n\n{matches}"
    assert hook("prompt", session="s2", prompt=TASK) == matches


def test_a_first_prompt_that_matches_nothing_gets_nothing(shop, hook):
    assert hook("prompt", prompt="Translate the onboarding emails") == ""


def test_hooks_act_only_inside_a_registered_workspace(shop, worktree, hook):
    clone = shutil.copytree(shop.project, shop.root / "clone")
    assert hook("session-start", cwd=clone) == ""
    assert hook("session-start", cwd=shop.home, env={"HIPPO_WORKSPACE": str(shop.project)}) == ""
    assert "Start here" in hook("session-start", cwd=shop.project / "notes")
    assert "Start here" in hook("session-start", cwd=worktree)


def test_the_end_starts_an_ingest_that_outlives_the_hook(shop, hook):
    shop.transcript("s1").human("Raise the retries").edit("notes/Payments.md")
    assert hook("session-end") == ""
    log = shop.hippo_home / "logs/ingest.log"
    for _ in range(600):
        if log.read_text():
            break
        time.sleep(0.1)
    assert "Indexed 3 new turns" in log.read_text()
    assert shop.records("sessions")[0]["notes_touched"] == ["notes/Payments.md"]


def test_a_hook_that_hippos_own_model_call_fires_does_nothing(shop):
    fire = ["sh", "-c", 'echo "$1" | "$0" hook session-start', str(shop.program), payload(shop)]
    assert "Start here" in shop.run(*fire).stdout
    model = shop.script_model({"run": fire, "reply": '{"ok": true}'})
    shop.hippo("doctor", "--model")
    assert [call["ran"] for call in model.calls] == [""]


@pytest.mark.parametrize(
    ("args", "stdin"),
    [
        ([], "{}"),
        (["--nope"], "{}"),
        (["pre-compact"], '{"hook_event_name": "PreCompact"}'),
        (["session-start"], ""),
        (["session-start"], "not JSON"),
        (["session-start"], "[]"),
        (["session-start"], '{"session_id": 5, "cwd": []}'),
        (["prompt", "--agent"], '{"session_id": "s", "cwd": "\\u0000"}'),
        (["session-start", "--agent", "nope"], '{"session_id": "s"}'),
        (["tool-failure"], '{"session_id": "s"}'),
    ],
)
def test_a_hook_exits_0_in_silence_whatever_it_is_given(machine, args, stdin):
    machine.write(".hippo/hippo.toml", "")
    machine.write(machine.hippo_home / "config.toml", f'workspaces = ["{machine.project}"]')
    assert machine.hippo("hook", *args, stdin=stdin).stdout == ""


@pytest.mark.parametrize("broken", ["../home/.hippo/config.toml", ".hippo/hippo.toml"])
def test_broken_settings_do_not_fail_the_agent(shop, broken):
    shop.write(broken, "= nonsense")
    ran = shop.hippo("hook", "session-start", stdin=payload(shop))
    assert ran.stdout == ""
    assert "not valid" in ran.stderr


@pytest.mark.parametrize("sent", [True, False])
def test_a_hook_does_not_wait_for_its_input_to_close(shop, sent):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([shop.program, "hook", "session-start"], env=shop.env, **pipes) as hook:
        hook.stdin.write(payload(shop).encode() * sent)
        hook.stdin.flush()
        assert hook.wait(timeout=60) == 0
        assert (b"Start here" in hook.stdout.read()) == sent


def test_a_hook_does_not_wait_for_an_ingest(shop, hook):
    shop.transcript("old").human("Payment retries need five attempts")
    shop.hippo("ingest")
    with Hippo().index.writer(wait=0):
        assert "Session old" in hook("prompt", prompt=TASK)


def test_a_hook_that_hangs_is_ended_by_its_deadline(shop, install, hook):
    install("slow", "import time; time.sleep(600)")
    assert hook("session-start") == ""


@pytest.mark.parametrize("name", ["Policy", "支払いの規則"])
def test_output_stays_short_and_counts_what_it_leaves_out(shop, hook, name):
    paths = [f"notes/{name} {number} for the whole team.md" for number in range(300)]
    for number, path in enumerate(paths):
        shop.write(path, f"Rule {number}: payment retries get few attempts.")
    shop.write(".hippo/hippo.toml", f"context_tokens = 90000\nrequired_notes = {paths}")
    opening = hook("session-start")
    assert "Start here" in opening
    assert "--session s1" in opening
    # The list of the notes' subjects finds no room either.
    assert f"{301 - opening.count(name)} items omitted" in opening
    matches = hook("prompt", prompt=TASK)
    assert matches.count("\nNote ") == 5
    assert "omitted" in matches


@pytest.mark.parametrize("story", ["A long story. ", "長い話。"])
def test_an_entry_note_that_is_too_long_is_cut(shop, hook, doctor, story):
    shop.write("notes/START HERE.md", story * 5000)
    opening = hook("session-start")
    assert f"{story.strip()}\n(Cut for space; the rest is in notes/START HERE.md.)" in opening
    assert "--session s1" in opening
    assert "cut to 1500 tokens" in doctor()["notes"]


def test_one_agents_damaged_settings_stop_no_other_agent(shop):
    damaged = [
        shop.write(shop.home / name, "{") for name in (".codex/hooks.json", ".cursor/hooks.json")
    ]
    (shop.home / ".qwen").mkdir()
    for verb, state in (
        ("install", "installed"),
        ("status", "installed"),
        ("uninstall", "removed"),
    ):
        ran = shop.hippo("hooks", verb, code=1)
        assert f"qwen: {state}" in ran.stdout
        assert [ran.stderr.count(str(file)) for file in damaged] == [1, 1]
    said = [row["detail"] for row in shop.json("doctor", code=1) if row["check"] == "hooks"]
    assert all(str(file) in str(said) for file in damaged)
