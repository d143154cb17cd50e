import json
import shlex

from PIL import Image

from hippo_activity.days import Totals, daily
from hippo_core.app import Hippo
from hippo_core.history import erase_text
from support.dreaming import PAYMENTS, append, dream, script, work
from support.transcripts import ClaudeTranscript

REFUSED = "Exit code 1\nError: connection refused by db:{}"


def sub_agent(parent, start):
    path = parent.path.with_suffix("") / "subagents" / "agent-a1.jsonl"
    helper = ClaudeTranscript(path, parent.session, parent.cwd, start)
    helper.count = 1000
    return helper.human("Look into it", isSidechain=True)


def test_work_is_counted_once_in_local_days_and_follows_new_turns(machine):
    assert machine.json()[0]["date"] is None
    first = machine.transcript("s1", start="2026-03-13T09:00:00Z").human("Start").edit("a.py")
    first.at("2026-03-13T09:08:00Z").agent("Done.")
    first.at("2026-03-13T23:30:00Z").human("No, keep the name").agent("Kept.")
    second = machine.transcript("s2", start="2026-03-13T09:04:00Z").human("Meanwhile")
    second.edit("b.py", failed=True).at("2026-03-13T09:10:00Z").agent("Done.")
    sub_agent(first, "2026-03-13T09:01:00Z").edit("c.py")
    machine.hippo("ingest")

    [day] = machine.json()
    assert [day[key] for key in ("date", *Totals._fields)] == ["2026-03-13", 2, 13, 2, 1, 601]
    assert "2 sessions  10 min of work  2 edits  1 correction" in machine.hippo().stdout
    [tokyo] = machine.json("overview", env={"TZ": "JST-9"})
    assert (tokyo["date"], tokyo["sessions"], tokyo["work_seconds"]) == ("2026-03-14", 1, 1)

    for _ in range(2):
        for _ in range(60):
            first.edit("a.py")
        first.human("You broke the build")
        machine.hippo("ingest")
        idle, busy, today = daily(Hippo(), 3)
    assert busy.agents == {"claude-code": Totals(2, 255, 122, 3, 843)}
    assert (idle.agents, today.total.turns) == ({}, 0)
    for file in machine.hippo_home.glob("derived/*/*"):
        assert "a.py" not in file.read_text()
        file.write_text("{torn")
    assert daily(Hippo(), 3) == [idle, busy, today]


def test_the_overview_tells_what_dreams_changed(shop):
    work(shop)
    script(shop, {"when": "This is the pass", "reply": [append()]})
    dream(shop)
    [day] = shop.json()
    landed = {"changes": 1, "notes": [PAYMENTS], "held": 0, "unread": 1}
    assert day["dreaming"] == {"workspace": str(shop.project), **landed}
    assert day["next"][0] == "hippo review"
    assert f"1 change to {PAYMENTS}" in shop.hippo().stdout
    [applied] = [receipt for receipt in shop.records("receipts") if receipt["applied"]]
    shop.hippo("revert", applied["id"])
    assert f"change to {PAYMENTS}" not in shop.hippo().stdout
    assert shop.json()[0]["dreaming"]["changes"] == 0


def test_fleet_reads_new_turns_itself_and_never_waits(machine):
    machine.transcript("old", start="2026-03-12T09:00:00Z").human("Go").agent("Done.")
    machine.transcript("done").human("Go").agent("Done.")
    machine.transcript("asks").human("Go").agent("Which branch?")
    machine.transcript("limit").human("Go").agent("Usage limit reached", isApiErrorMessage=True)
    machine.transcript("quotes").human("Go").agent("I fixed the rate limit.")
    busy = machine.transcript("busy", start="2026-03-14T11:58:00Z").human("Go").edit("a.py")
    sub_agent(machine.transcript("leads").human("Go").agent("Started."), "2026-03-14T11:59:00Z")
    assert {member["session"]: member["state"] for member in machine.json("fleet")} == {
        "busy": "live",
        "leads": "live",
        "asks": "waiting",
        "limit": "limit",
        "done": "finished",
        "quotes": "finished",
    }
    busy.agent("Done.")
    with Hippo().index.writer(wait=0):
        assert "an ingest is running" in machine.hippo("fleet").stderr
    assert "waiting   busy" in machine.hippo("fleet").stdout


def test_failures_and_collisions_need_two_unrelated_sessions(machine):
    one = machine.transcript("one").human("Go").edit("shared.py").edit("own.py")
    one.tool("Bash", {"command": "make"}, REFUSED.format(5432), failed=True)
    one.at("2026-03-14T09:03:00Z").edit("handed.py")
    two = machine.transcript("two", start="2026-03-14T09:01:00Z").human("Go").edit("shared.py")
    two.tool("Bash", {"command": "make"}, REFUSED.format(5433), failed=True)
    helper = sub_agent(one, "2026-03-14T09:00:30Z").edit("own.py")
    for session in (one, helper):
        session.tool("Bash", {"command": "x"}, "x: command not found", failed=True)
    for session in (one, two):
        session.tool("Bash", {"command": "false"}, "Exit code 1", failed=True)
    machine.transcript("next", start="2026-03-14T09:04:00Z").human("Go").edit("handed.py")
    machine.hippo("ingest")
    assert [
        (i["kind"], i["session"], i["turn"], i["text"], [o["session"] for o in i["others"]])
        for i in machine.json("incidents")
    ] == [
        ("repeated-failure", "two", 4, "Error: connection refused by db:5433", ["one"]),
        ("collision", "two", 2, str(machine.project / "shared.py"), ["one"]),
    ]
    assert "also turn 6 of one" in machine.hippo("incidents").stdout
    later = {"HIPPO_NOW": "2026-03-15T12:00:00Z"}
    assert machine.json("incidents", "--days", "1", env=later) == []

    erase_text(Hippo(), lambda text: text.replace("refused", "[redacted]"))
    assert len(list(machine.hippo_home.glob("derived/*/*"))) == 2


def test_xray_follows_a_note_from_delivery_to_use_until_the_session_is_forgotten(shop):
    shop.write("notes/Other.md", "# Other\n")
    payload = {"session_id": "s1", "cwd": str(shop.project), "prompt": "payments retries attempts"}
    early = {"HIPPO_NOW": "2026-03-14T09:00:00Z"}
    for event in ("session-start", "prompt"):
        shop.hippo("hook", event, stdin=json.dumps(payload), env=early)
    session = shop.transcript("s1").human("payments retries attempts")
    session.tool("Bash", {"command": "hippo recall cents"}, shop.hippo("recall", "cents").stdout)
    session.read("notes/Payments.md", "Retries").read("notes/Other.md", "Other").read("a.md", "")
    usage = {"input_tokens": 100, "cache_read_input_tokens": 20, "output_tokens": 7}
    for text in ("See", "[[payments]]"):
        message = {"id": "m1", "usage": usage, "content": [{"type": "text", "text": text}]}
        session.agent(text, message=message)
    shop.hippo("ingest")

    [seen] = shop.json("xray", "s")
    given = {(part["by"], part["kind"], part["ref"]) for part in seen["given"]}
    assert {("session-start", "session", "s1"), ("prompt", "note", "notes/Payments.md")} <= given
    [lookup] = seen["recalled"]
    assert (lookup["turn"], lookup["found"]) == (1, [{"kind": "note", "ref": "notes/Payments.md"}])
    assert [(use["note"], use["action"], use["offered"]) for use in seen["used"]] == [
        ("notes/Payments.md", "read", True),
        ("notes/Other.md", "read", False),
        ("notes/Payments.md", "link", True),
    ]
    assert "120 in  7 out" in shop.hippo("xray", "s1").stdout

    [context] = shop.json("context")
    assert shop.json("xray", context["session"])[0]["given"][0]["by"] == "context"
    for id in ("s1", context["session"]):
        shop.hippo("forget", "--session", id)
    assert [*shop.hippo_home.glob("derived/*/*"), *shop.hippo_home.glob("delivered/*/*")] == []
    assert "no session has an id" in shop.hippo("xray", "s1", code=1).stderr


def test_resume_keeps_shell_characters_as_text_and_reopens_a_sub_agents_parent(machine):
    id, folder = "s 1;$(touch x)'", machine.root / "it's `a` $HOME"
    folder.mkdir()
    parent = (
        machine.transcript(id, cwd=folder).human("Add refunds").edit("a.py").agent("Half done.")
    )
    sub_agent(parent, "2026-03-14T09:01:00Z")
    machine.transcript("--yolo").human("Go")
    machine.hippo("ingest")
    claude = machine.write("../bin/claude", '#!/bin/sh\nprintf "%s\\n" "$PWD" "$@"\n')
    claude.chmod(0o755)

    [found] = machine.json("resume", "agent-a1")
    ran = machine.run("sh", "-c", found["command"]).stdout
    assert ran.splitlines() == [str(folder), "--resume", id]
    for words in ("Add refunds", "It edited: a.py", "Half done.", shlex.quote(id)):
        assert words in found["handoff"]
    assert found["command"] in machine.hippo("resume", "s 1").stdout
    assert "No command reopens" in machine.hippo("resume", "--", "--yolo").stdout
    for agent, command in (
        ("codex", "codex resume 7"),
        ("gemini", "gemini --resume 7"),
        ("opencode", "opencode --session 7"),
    ):
        assert Hippo().source(agent).resume_command(f"{agent}-7") == command.split()


def test_the_card_depends_on_no_name_and_has_no_metadata(machine):
    assert "hippo ingest" in machine.hippo("card", code=1).stderr
    assert "end --out in .png" in machine.hippo("card", "--out", "notes.md", code=1).stderr
    pictures = []
    for name in ("apollo", "gemini"):
        session = machine.transcript(name, cwd=machine.root / name).human(name).edit(name)
        machine.hippo("ingest")
        [card] = machine.json("card", "--week", "--out", f"{name}.png")
        assert (card["first"], card["last"], card["edits"]) == ("2026-03-08", "2026-03-14", 1)
        pictures.append((machine.project / card["file"]).read_bytes())
        machine.hippo("card")
        machine.hippo("forget", "--session", session.session)
    assert pictures[0] == pictures[1]
    with Image.open(machine.project / "hippo-card.png") as image:
        image.load()
        assert (image.format, image.size, image.info) == ("PNG", (1200, 675), {})


def test_a_handoff_has_the_turns_since_the_last_ingest(shop):
    session = shop.transcript("s1").human("Mend the refunds").agent("I will start with the ledger.")
    shop.hippo("ingest")
    session.agent("The ledger is mended; vouchers are next.")
    assert "vouchers are next" in shop.hippo("resume", "s1").stdout
