"""OpenCode's database, as it grows, forks and breaks."""

import pickle
import shutil

import pytest

from hippo_agents.opencode.source import OpenCodeSource
from support.databases import Store, doctor_on_transcripts, said, stored_turns

SOURCE = pickle.loads(pickle.dumps(OpenCodeSource()))
CAPTURED = "ses_d51e51217ffe23RnW0qyEmEYm3"
LATER = 1_798_300_000_000
USER, OPEN = {"role": "user"}, {"role": "assistant"}
DONE = OPEN | {"time": {"completed": 1}, "tokens": {"input": 7, "output": 2, "reasoning": 1}}


@pytest.fixture
def store(machine):
    store = Store(machine.home / ".local/share/opencode/opencode.db", "opencode.sql")
    store.put("session", "s", None, "/shop", "New session - today", LATER, LATER)
    return store


def say(store, at, message, *parts, session="s", updated=0):
    id, times = f"msg_{session}{at}", (LATER + at, LATER + at + updated)
    store.put("message", id, session, *times, message)
    for number, part in enumerate(parts):
        store.put("part", f"{id}_{number}", id, session, *times, part)


def text(words, **fields):
    return {"type": "text", "text": words, **fields}


def tool(name, given, status="completed", **state):
    return {"type": "tool", "tool": name, "state": {"status": status, "input": given, **state}}


def test_each_message_has_the_folder_that_it_records(store):
    say(store, 1, USER, text("Go"))
    say(store, 2, DONE | {"path": {"cwd": "/clients"}}, tool("read", {"filePath": "a"}, output="x"))
    entries = store.read(SOURCE, "s").entries
    assert [entry.cwd for entry in entries] == ["/shop", "/clients", "/clients"]
    assert entries[1].reads == ("/clients/a",)


def test_a_real_session(store):
    before = store.files()
    chunk = store.read(SOURCE, CAPTURED)
    prompts = [words for origin, words in said(chunk) if origin == "human"]
    assert prompts == ["OpenCode: update the note on stock.", "And the backoff?"]
    assert [entry.text[:14] for entry in chunk.entries if entry.failed] == [
        "ls: cannot acc",
        "File not found",
    ]
    assert [p for entry in chunk.entries for p in entry.edits] == ["/tmp/demo/shop/notes/stock.md"]
    assert chunk.entries[2].reads == ("/tmp/demo/shop/notes/payments.md",)
    assert "Read the note first." not in str(said(chunk))
    info = chunk.session
    assert (info.id, info.cwd, info.forked_from) == (f"opencode-{CAPTURED}", "/tmp/demo/shop", None)
    assert (info.input_tokens, info.output_tokens, chunk.skipped) == (900, 240, {})
    assert store.read(SOURCE, CAPTURED, chunk).entries == []
    assert store.files() == before


def test_roots_follow_the_environment(machine, store, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(machine.root / "data"))
    assert SOURCE.default_roots() == [machine.root / "data/opencode"]
    moved = store.path.rename(machine.project / "my #1?.sqlite")
    monkeypatch.setenv("OPENCODE_DB", str(moved))
    assert [found.part for found in SOURCE.discover(SOURCE.default_roots()[1])] == [CAPTURED, "s"]


def test_who_wrote_it(machine, store):
    say(store, 1, USER, text("Called Read", synthetic=True), text('say "hi" \ud83d'))
    patch = {"patchText": "*** Begin Patch\n*** Update File: a.py\n*** Move to: b.py\n"}
    refusal = "The user rejected permission to use this specific tool call."
    calls = [
        tool("hippo_recall", {"query": "tabs"}, output="Prefers tabs"),
        tool("apply_patch", patch, output="Patched"),
        tool("edit", {"filePath": "c.py"}, "error", error=refusal),
    ]
    say(store, 2, DONE, *calls)
    say(store, 3, USER, {"type": "compaction"})
    say(store, 4, DONE | {"summary": True}, text("So far"))
    assert store.read(SOURCE, "s").entries[4].edits == ("/shop/a.py", "/shop/b.py")
    machine.hippo("ingest")
    turns = stored_turns(machine, "opencode-s")
    origins = "system human system system agent tool agent system system"
    assert [turn.origin for turn in turns] == origins.split()
    assert not any(turn.failed for turn in turns)


def test_running_parts_are_stored_once_when_they_finish(machine, store):
    def ingest():
        machine.hippo("ingest")
        return [turn.text for turn in stored_turns(machine, "opencode-s")]

    say(store, 1, USER, text("Test it"))
    say(store, 2, OPEN, text("Run", time={"start": 1}))
    assert ingest() == ["Test it"]
    spoken, command = text("Running", time={"start": 1, "end": 2}), {"command": "make"}
    say(store, 2, OPEN, spoken, tool("bash", command, "running"), updated=1)
    say(store, 3, USER, text("Queued"))
    assert ingest() == ["Test it", "Running", "make"]
    say(store, 2, DONE, spoken, tool("bash", command, output="ok"), updated=2)
    say(store, 4, OPEN, tool("bash", {"command": "crash"}, "running"))
    say(store, 5, DONE, text("Back"))
    assert ingest() == ["Test it", "Running", "make", "ok", "Queued", "crash", "Back"]


def test_forks_and_sub_agents(machine, store):
    store.put("session", "fork", None, "/shop", "Cents (fork #1)", LATER + 10, LATER + 10)
    store.put("session", "child", "s", "/shop", "Look", LATER + 20, LATER + 20)
    for session in ("s", "fork"):
        say(store, 1, USER, text("Use cents"), session=session)
        say(store, 2, DONE, text("Done"), session=session)
    say(store, 11, DONE, text("Or euros"), session="fork")
    say(store, 21, USER, text("Look around"), session="child")
    machine.hippo("ingest")
    found = {row["id"]: row for row in machine.json("sessions")}
    fork = found["opencode-fork"]
    assert (fork["forked_from"], fork["input_tokens"], fork["output_tokens"]) == (
        "opencode-s",
        7,
        3,
    )
    assert [turn.copied for turn in stored_turns(machine, "opencode-fork")] == [True, True, False]
    assert found["opencode-child"]["parent"] == "opencode-s"
    assert said(store.read(SOURCE, "child")) == [("agent", "Look around")]


def test_a_long_session_comes_in_chunks(store):
    for at in range(3):
        say(store, at, DONE, text(f"{at}" * 3_000_000))
    first = store.read(SOURCE, "s")
    second = store.read(SOURCE, "s", first)
    assert [(len(c.entries), c.more) for c in (first, second)] == [(2, True), (1, False)]
    assert second.session.input_tokens == 21


def test_rows_in_a_live_log_are_seen_and_nothing_is_written(machine, store):
    say(store, 1, USER, text("Before"))
    with store.connect() as agent:
        agent.execute("UPDATE part SET data = replace(data, 'Before', 'In the log')")
        agent.executescript("BEGIN; UPDATE part SET data = 'uncommitted'")
        before = store.files()
        machine.hippo("ingest")
        assert store.files() == before
        crashed = shutil.copytree(store.path.parent, machine.root / "crashed")
    assert [turn.text for turn in stored_turns(machine, "opencode-s")] == ["In the log"]

    store.path, contents = crashed / "opencode.db", {f: f.read_bytes() for f in crashed.iterdir()}
    assert said(store.read(SOURCE, "s")) == [("human", "In the log")]
    assert {file: file.read_bytes() for file in crashed.iterdir()} == contents
    (crashed / "opencode.db-shm").unlink()
    assert "half-written" in next(SOURCE.discover(crashed)).problem


def test_doctor_names_what_was_skipped(machine, store):
    say(store, 1, DONE, {"type": "hologram"}, '{"type": "te', "[]", text("Kept"))
    other = store.path.with_name("opencode-dev.db")
    other.write_bytes(store.path.read_bytes()[:5000])
    [report] = machine.json("ingest")
    assert (report["skipped"], report["failed"], report["sessions"]) == (3, 1, 2)
    row = doctor_on_transcripts(machine)
    assert "3 unusable records skipped (unknown record: 1, not JSON: 1, malformed record: 1)" in row
    assert "opencode-dev.db: the database is damaged or half-written" in row
    other.unlink()

    with store.connect() as agent:
        agent.executescript("PRAGMA journal_mode = DELETE; BEGIN EXCLUSIVE")
        assert "the database is locked" in doctor_on_transcripts(machine)
    store.run("ALTER TABLE message RENAME data TO body; UPDATE session SET time_updated = 1")
    machine.hippo("ingest")
    assert "cannot read 2 sessions in" in (row := doctor_on_transcripts(machine))
    assert "newer or unknown schema" in row
    store.run("ALTER TABLE message RENAME body TO data")
    machine.hippo("ingest")
    assert doctor_on_transcripts(machine).startswith("ok 2 found and read, with 3 unusable")


@pytest.fixture
def project(store, machine):
    folder = machine.root / "kiosk"
    (folder / ".opencode").mkdir(parents=True)
    store.put("session", "s", None, str(folder / "api"), "Kiosk", LATER, LATER)
    return folder


@pytest.mark.parametrize(
    ("template", "sent", "words"),
    [
        (
            "Explain $ARGUMENTS to a newcomer.",
            "Explain the tax\ntable to a newcomer.",
            "the tax\ntable",
        ),
        ("Write a test for: $ARGUMENTS", "Write a test for:", None),
        ("Put into $2 the file named $1", "Put into src the file named a.py", "a.py src"),
        ("Bump these packages: $1 $2", "Bump these packages:", None),
        ("$ARGUMENTS\n\nAnswer in one line only.", "Answer in one line only.", None),
        ("Run all of the tests.", "Run all of the tests.", None),
        ("Run all of the tests.", "Run all of the tests.\n\nbut not e2e", "but not e2e"),
        ("Given !`git log`, now sum up $1", "Given a1 Tax, now sum up May", "May"),
        ("Describe this diff:\n!`git diff`", "Describe this diff:\n+a\n\n+b", None),
    ],
)
def test_of_a_command_only_the_arguments_are_typed(store, project, template, sent, words):
    file = project / ".opencode/commands/team/it.md"
    file.parent.mkdir(parents=True)
    saved = f"---\ndescription: It\n---\n\n{template}\n"
    file.write_text(saved.replace("\n", "\r\n"), encoding="utf-8-sig")
    say(store, 1, USER, text(sent))
    assert said(store.read(SOURCE, "s")) == [("system", sent)] + [("human", words)] * bool(words)


def test_commands_come_from_settings_and_skills_and_spare_other_prompts(store, project, machine):
    commands = '{a: {template: "Draft the notes of $1"}, b: {template: "$ARGUMENTS"}, c: 1}'
    machine.write(
        machine.home / ".config/opencode/opencode.jsonc", f"// mine\n{{command: {commands}}}"
    )
    machine.write(project / "opencode.json", '{"command": {"template"')
    machine.write(
        project / ".claude/skills/ship/SKILL.md", "---\nname: ship\n---\nTag it, then push it."
    )
    review = (
        "You are a code reviewer. Your job is hard.\n\n---\n\nInput: tax\n\n---\n\n## Steps\nLook."
    )
    prompts = (
        "Draft the notes of May",
        "Tag it, then push it.\n\nv2",
        "Tag it, then push it. Now!",
    )
    say(store, 1, USER, *map(text, prompts), {"type": "subtask", "prompt": review})
    typed = [words for origin, words in said(store.read(SOURCE, "s")) if origin == "human"]
    assert typed == ["May", "v2", "Tag it, then push it. Now!", "tax"]


def test_reasons_and_answers_are_the_persons_and_a_plan_is_the_agents(store, project, machine):
    machine.write(project / ".opencode/plans/1-owl.md", "# Count stock\n")
    refusal = "The user rejected permission to use this with the following feedback: Not\nthere"
    answers = {"answers": [["Disk", "Mail"], [], ["Weekly"]]}
    declined = tool("write", {"filePath": "a.py"}, "error", error=refusal)
    say(store, 1, DONE, declined, tool("question", {}, output="Answered", metadata=answers))
    notice = "The plan at .opencode/plans/1-owl.md has been approved, you can go on"
    say(store, 2, USER, text(notice, synthetic=True))
    entries = store.read(SOURCE, "s").entries
    assert [(e.origin, e.tool_name, e.text) for e in entries if e.role == "user"] == [
        ("human", "write", "Not\nthere"),
        ("human", "question", "Disk\nMail\nWeekly"),
        ("system", None, notice),
        ("agent", None, "# Count stock"),
    ]
    assert entries[-1].approved_plan


def test_no_session_is_its_own_parent(store):
    store.put("session", "s", "s", "/shop", "Loop", LATER, LATER)
    assert store.read(SOURCE, "s").session.parent is None
