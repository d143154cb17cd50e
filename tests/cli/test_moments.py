"""Which of an agent's events reach the plugins, and as what."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from hippo_cli.hook_marks import Marks
from support.moments import PLUGIN, later, moments_in, touch

TASK = "Round the ledger's amounts"
PLAN = "# Split the ledger\n\nOne file a year."


@pytest.fixture
def send(shop, install):
    """Sends an event and gives the moments in the answer. `send.loaded` tells if hippo loaded."""
    install("moments", PLUGIN)
    for name in ("billing.py", "api/billing.py", "rebilling.py", "api/Café menu.py", "other.py"):
        shop.write(name, "\n")

    def send(event, agent="claude-code", env=None, **fields):
        payload = json.dumps({"session_id": "s1", "cwd": str(shop.project), **fields})
        env = {"PYTHONPROFILEIMPORTTIME": "1", **(env or {})}
        ran = shop.hippo("hook", event, "--agent", agent, stdin=payload, env=env, code=None)
        assert "hippo hook:" not in ran.stderr
        assert "ermissionDecision" not in ran.stdout
        send.loaded, send.output = "pluggy" in ran.stderr, json.loads(ran.stdout or "{}")
        return moments_in(send.output)

    return send


def read(path, tool="Read"):
    return {"tool_name": tool, "tool_input": {"file_path": str(path)}}


def run(command, tool="Bash"):
    return {"tool_name": tool, "tool_input": {"command": command}}


def codex(command, tool="Bash"):
    return {"hook_event_name": "PostToolUse", "tool_use_id": "c1", **run(command, tool)}


def test_later_prompts_follow_up_unless_they_ask_nothing_new(send):
    assert send("prompt", prompt="Hi") == [{"hook": "context", "event": "prompt", "prompt": "Hi"}]
    for prompt in (TASK, "fix #12", "12", "push commit.go", "/review the ledger", "修复账本"):
        assert send("prompt", prompt=prompt) == [later(prompt)]
    notice = "<task-notification>\n<summary>Ledger</summary>\n</task-notification>"
    for prompt in ("Thanks! 👍", "Yes, commit and push.", "go on", "2", "/ship", "好的。", notice):
        assert not send("prompt", prompt=prompt) and not send.loaded
    assert send("prompt", prompt=f"{notice}\nWhy did that take so long?")


def test_a_later_prompt_that_was_killed_comes_with_the_next(send, shop):
    send("prompt", prompt="Hi")
    log = shop.transcript("s1").human("Hi").human(TASK).agent("Shall I?").human("yes").path
    assert not send("prompt", prompt=TASK, env={"TROUBLE": "1"})
    assert send("prompt", prompt="yes", transcript_path=str(log)) == [later("yes", missed=TASK)]
    assert not send("prompt", prompt="yes")


def test_an_accepted_plan_counts_as_a_prompt(send, shop):
    closing = "If you need specific details from before exiting plan mode, read the transcript."
    prompt = f"Implement the following plan:\n\n{PLAN}\n\n{closing}"
    assert send("prompt", prompt=prompt) == [{"hook": "context", "event": "prompt", "plan": PLAN}]

    item = {"type": "item_completed", "item": {"type": "Plan", "id": "p", "text": PLAN}}
    line = json.dumps({"type": "event_msg", "payload": item})
    rollout = shop.write(shop.home / ".codex/sessions/rollout.jsonl", line)
    shop.write(shop.home / ".codex/attachments/a1/approved-plan.md", PLAN)
    for prompt in (
        f"PLEASE IMPLEMENT THIS PLAN:\n{PLAN}",
        "Implement the plan.",
        "Read the plan at /old/.codex/attachments/a1/approved-plan.md and implement it.",
    ):
        moments = send("prompt", "codex", prompt=prompt, transcript_path=str(rollout))
        assert moments == [{"hook": "follow-up", "event": "prompt", "plan": PLAN}]


def test_a_watched_file_is_reported_once_for_each_agent_until_a_compaction(send, shop):
    send("session-start")
    file = read(shop.project / "billing.py")
    assert not send("file-touch", env={"TROUBLE": "1"}, **file)
    assert send("file-touch", **file) == [touch("billing.py")]
    assert send.output["hookSpecificOutput"]["hookEventName"] == "PostToolUse"
    for call in (file, run("cat billing.py"), read("rebilling.py"), run("git add api/billing.py")):
        assert not send("file-touch", **call) and not send.loaded
    assert send("file-touch", agent_id="a1", **file) == [touch("billing.py", parent="s1")]
    assert not send("file-touch", agent_id="a1", **file)
    send("session-start", source="resume")
    assert not send("file-touch", **file)
    send("session-start", source="compact")
    assert send("file-touch", **file)


def test_shell_reads_and_patches_are_touches(send, shop):
    send("session-start")
    patch = "*** Begin Patch\n*** Delete File: old/billing.py\n*** End Patch"
    for session, (call, names) in enumerate(
        [
            (codex("cd api && sed -n '1,9p' 'Café menu.py' | head"), ["Café menu.py"]),
            (codex("nl -ba other.py; echo X >> billing.py"), ["billing.py"]),
            (codex(patch, "apply_patch"), ["billing.py"]),
            (codex(f"cd api && apply_patch <<'END'\n{patch}\nEND"), ["billing.py"]),
            (codex("cat missing/billing.py; echo cat billing.py"), []),
        ]
    ):
        moments = send("tool-failure", "codex", session_id=f"c{session}", **call)
        assert moments == ([touch(*names)] if names else [])
        assert send.loaded == bool(names)


def test_one_answer_carries_a_failure_and_a_touch(send):
    send("session-start")
    call = run("cat billing.py && make", "run_shell_command")
    ended = {"hook_event_name": "AfterTool", "tool_response": {"llmContent": "No\nExit Code: 2"}}
    moments = send("tool-failure", "gemini", **call, **ended)
    assert moments == [{"failed": "cat billing.py && make"}, touch("billing.py")]


def test_a_worktrees_files_count_and_another_projects_do_not(send, shop, worktree):
    send("session-start")
    assert send("file-touch", cwd=str(worktree), **read(worktree / "billing.py"))
    assert send("file-touch", **read(worktree / "api/billing.py"))
    foreign = read(shop.write(shop.root / "elsewhere/billing.py", "\n"))
    assert not send("file-touch", **foreign)
    assert not send("file-touch", **foreign) and not send.loaded


def test_a_list_is_replaced_when_its_stamp_changes_and_holds_no_text(send, shop):
    send("session-start", env={"WATCHED": "./API/cafe\u0301 menu.py"})
    send("session-start", env={"WATCHED": "other.py"})
    assert not send("file-touch", **read("other.py"))
    assert send("file-touch", **read("api/Café menu.py"))
    send("session-start", env={"WATCHED": "other.py", "STAMP": "2"})
    assert send("file-touch", **read("other.py"))
    stored = [*shop.hippo_home.glob("cache/watched-1/*/*"), *shop.hippo_home.glob("prompted/*")]
    assert stored and not any(b"other" in file.read_bytes() for file in stored)
    shutil.rmtree(shop.hippo_home / "cache")
    send("session-start", env={"STAMP": "2"})
    assert send("file-touch", **read("billing.py"))


def test_a_compaction_brings_what_the_person_typed_even_if_its_hook_is_killed(send, shop):
    log = shop.transcript("s1").human(TASK).agent("Fine.").read("other.py", "x" * 5_000_000)
    log.human("Summary", isCompactSummary=True).human("No, never round down")
    start = {"transcript_path": str(log.path)}
    again = {"hook": "context", "event": "session-start", "compacted": True}
    again["said"] = [TASK, "No, never round down"]
    send("prompt", prompt=TASK)
    assert "compacted" not in send("session-start", source="resume", **start)[0]
    assert send("session-start", source="compact", **start) == [again]
    send("session-start", source="compact", env={"TROUBLE": "1"}, **start)
    assert send("prompt", prompt="yes", **start) == [again | {"prompt": "yes"}, later("yes")]
    assert not send("prompt", prompt="yes", **start)


def test_geminis_chat_tells_of_a_compression_once(send, shop):
    chat = shop.write(shop.home / ".gemini/tmp/shop/chats/session-1.jsonl", "")
    reply = "Got it. Thanks for the additional context!"

    def ask(prompt, *written):
        with chat.open("a") as file:
            for kind, text in written:
                message = {"id": f"m{file.tell()}", "type": kind, "content": [{"text": text}]}
                print(json.dumps(message, separators=(",", ":")), file=file)
        fields = {"hook_event_name": "BeforeAgent", "transcript_path": str(chat)}
        return send("prompt", "gemini", prompt=prompt, **fields)

    ask(TASK)
    assert not ask("yes", ("user", TASK), ("user", reply))
    summary = ("user", "<state_snapshot>Rounding</state_snapshot>")
    start, prompt = ask("go on", summary, ("gemini", reply), ("user", reply))
    assert (start["compacted"], start["said"], prompt) == (True, [TASK, reply], later("go on"))
    assert not ask("go on")


def test_an_excluded_session_gets_its_start_and_leaves_no_record(send, shop):
    private = shop.write("private/billing.py", "\n")
    shop.hippo("config", "set", "exclude", json.dumps([str(private.parent)]))
    assert send("session-start", cwd=str(private.parent))
    assert send("prompt", prompt="Hi")
    assert not send("prompt", prompt=TASK)
    assert not send("file-touch", agent_id="a1", **read("billing.py"))
    assert not send("file-touch", session_id="s2", **read(private))
    assert not list(shop.hippo_home.glob("told-*"))
    marks = [mark for mark in shop.hippo_home.glob("prompted/*") if mark.suffix != ".claims"]
    assert not any(mark.read_bytes() for mark in marks)


def test_an_installation_without_the_touch_hook_is_outdated(shop, doctor):
    shop.hippo("hooks", "install")
    file = shop.home / ".claude/settings.json"
    settings = json.loads(file.read_text())
    assert "Read" in settings["hooks"].pop("PostToolUse")[0]["matcher"].split("|")
    file.write_text(json.dumps(settings))
    assert "outdated; run `hippo hooks install" in doctor()["hooks"]
    assert "update  claude-code hooks" in shop.hippo("setup", "--dry-run").stdout
    shop.hippo("hooks", "install")
    assert doctor()["hooks"].startswith("ok")


OUTSIDE_AGENT = """
from pathlib import Path
from hippo_core.sources import HookCall
NAMES = {"session-start": "a", "prompt": "b", "tool-failure": "c", "session-end": "d"}
class Hooks:
    location, advice = Path("outside.txt"), ""
    def install(self, commands): return bool([NAMES[event] for event in commands])
    def parse(self, event, payload): return NAMES[event] and HookCall("s1", Path(payload["cwd"]))
    def render(self, event, text): return text
class Source:
    def agent_hooks(self): return Hooks()
@hookimpl
def hippo_sources(): return [Provider("outside", "An agent", lambda settings: Source())]
"""


def test_an_agent_that_knows_no_touches_never_meets_one(send, shop, install):
    install("agent", OUTSIDE_AGENT)
    assert "installed" in shop.hippo("hooks", "install", "--agent", "outside").stdout
    send("session-start")
    assert not send("tool-failure", "outside", **read("billing.py"))


@pytest.mark.parametrize("order", [1, -1])
def test_of_two_entries_for_one_occasion_only_the_first_answers(send, shop, order):
    """Each entry is first at some event, and a compaction is still answered once."""

    def answers(event, **fields):
        payload = json.dumps({"session_id": "s1", "cwd": str(shop.project), **fields})
        entries = [("--agent", "claude-code"), ("--agent", "claude-code", "--from", "plugin")]
        entries = entries[:: order if event == "prompt" else -order]
        return [bool(shop.hippo("hook", event, *e, stdin=payload).stdout) for e in entries]

    assert answers("session-start", source="startup") == [True, False]
    assert answers("prompt", prompt=TASK) == [True, False]
    assert answers("prompt", prompt=TASK) == [True, False]
    assert answers("file-touch", tool_use_id="c1", **read("billing.py")) == [True, False]
    assert answers("session-start", source="compact") == [True, False]
    assert answers("prompt", prompt="Thanks") == [False, False]


def answering(shop, event, *entry, **fields):
    payload = json.dumps({"session_id": "s1", "cwd": str(shop.project), **fields})
    return bool(shop.hippo("hook", event, "--agent", "claude-code", *entry, stdin=payload).stdout)


def test_an_entry_that_is_gone_silences_no_other(send, shop):
    """As when `hippo setup` takes over from the plugin, in a running session or before a resume."""
    for turn, entry in enumerate([("--from", "plugin"), ()]):
        assert answering(shop, "prompt", *entry, prompt=TASK, prompt_id=f"p{turn}")
        assert answering(shop, "session-start", *entry, source="compact", prompt_id=f"p{turn}")
    assert answering(shop, "session-start", "--from", "plugin", source="resume")
    answering(shop, "session-end", "--from", "plugin")
    assert answering(shop, "session-start", source="resume")


def test_entries_that_start_together_answer_once_wherever_hippo_is(send, shop):
    other = shop.root / "other place/hippo"
    other.parent.mkdir()
    shutil.copy(shop.program, other)
    payload = json.dumps({"session_id": "s1", "cwd": str(shop.project), "prompt": TASK})

    def answer(program):
        return shop.run(program, "hook", "prompt", "--agent", "claude-code", stdin=payload).stdout

    with ThreadPoolExecutor() as pool:
        for _ in range(3):
            assert sorted(map(bool, pool.map(answer, [shop.program, other]))) == [False, True]


def test_a_claim_covers_one_coming_of_each_entry_and_lapses(machine, monkeypatch):
    monkeypatch.setenv("HIPPO_HOME", str(machine.hippo_home))

    def claims(entries, second):
        for tick, entry in enumerate(entries):
            monkeypatch.setattr("time.time_ns", lambda tick=tick: second * 10**9 + tick)
            yield entry if Marks("s1").claim("alike", entry) else "-"

    assert "".join(claims("aabbbaab", 1000)) == "aa--b-a-"
    assert "".join(claims("a", 1001)) + "".join(claims("b", 1020)) == "a-"
    assert "".join(claims("c", 1032)) == "c"


@pytest.mark.parametrize(
    ("agents", "fields", "form"),
    [
        (["claude-code", "cursor"], {"cursor_version": "2.4"}, "additional_context"),
        (["claude-code", "copilot"], {"sessionId": "s1", "timestamp": 1}, "additionalContext"),
        (
            ["claude-code", "copilot", "vscode"],
            {"hook_event_name": "UserPromptSubmit", "timestamp": "2026-03-14T12:00:00Z"},
            "hookSpecificOutput",
        ),
    ],
)
def test_several_agents_entries_answer_once_in_the_callers_form(send, shop, agents, fields, form):
    payload = json.dumps({"session_id": "s1", "cwd": str(shop.project), "prompt": TASK, **fields})

    def answer(agent):
        return shop.hippo("hook", "prompt", "--agent", agent, stdin=payload).stdout

    with ThreadPoolExecutor() as pool:
        for _ in range(2):
            [said] = filter(None, pool.map(answer, agents))
            assert list(json.loads(said)) == [form]
