import json
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hippo_core.app import Hippo
from hippo_core.history import ingest
from support.stored_bytes import everything_in

TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


def turns(machine, session, *keys):
    shown = machine.json("show", "session", session)
    return [tuple(turn[key] for key in keys) if keys[1:] else turn[keys[0]] for turn in shown]


def test_turns_are_numbered_in_file_order_and_say_who_wrote_them(machine):
    log = machine.transcript("s1").human("Run the tests").agent("Running.")
    log.tool("Bash", {"command": "pytest"}, "Exit code 1", failed=True)
    assert machine.json("ingest")[0]["turns"] == 4
    assert turns(machine, "s", "ordinal", "role", "origin", "tool_name", "failed") == [
        (0, "user", "human", None, False),
        (1, "assistant", "agent", None, False),
        (2, "tool_use", "agent", "Bash", False),
        (3, "tool_result", "tool", "Bash", True),
    ]
    [session] = machine.json("sessions")
    assert (session["id"], session["agent"], session["parent"]) == ("s1", "claude-code", None)
    assert (session["started"], session["turns"]) == ("2026-03-14T09:00:01Z", 4)
    assert session["project"] == str(machine.project)
    assert "Nothing new" in machine.hippo("ingest").stdout


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(cuts=st.lists(st.integers(0, 2000), max_size=3))
def test_ingesting_in_pieces_equals_ingesting_at_once(machine, cuts):
    shutil.rmtree(machine.hippo_home, ignore_errors=True)
    log = machine.transcript("s1")
    log.path.unlink(missing_ok=True)
    log.human("one").tool("Bash", {"command": "hippo recall x"}, "echo").tool("Read", {}).agent(
        "two"
    )
    whole = log.path.read_bytes()
    for cut in [*sorted(cuts), len(whole)]:
        log.path.write_bytes(whole[:cut])
        ingest(Hippo())
    assert [(turn.origin, turn.tool_name) for turn in Hippo().index.turns("s1")] == [
        ("human", None),
        *[("system", "Bash")] * 2,
        ("agent", "Read"),
        ("tool", "Read"),
        ("agent", None),
    ]


def test_a_full_ingest_keeps_sessions_whose_transcript_is_gone(machine):
    machine.transcript("old").human("The warehouse closes at six")
    machine.transcript("new").human("Something else")
    machine.hippo("ingest")
    machine.transcript("old").path.unlink()
    assert machine.json("ingest", "--full")[0]["turns"] == 0
    assert [hit["session"] for hit in machine.json("recall", "warehouse")] == ["old"]


def test_broken_unicode_is_cleaned_once(machine):
    log = machine.transcript("s1")
    log.raw(log.line("user", "a\udcb2 b\ud83d c\0 LINE d").replace(b"LINE", "\u2028".encode()))
    machine.hippo("ingest")
    assert turns(machine, "s1", "text") == ["a\ufffd b\ufffd c\ufffd \u2028 d"]


def test_a_secret_reaches_no_file_even_where_long_text_is_cut(shop):
    log = shop.transcript("s1").human(f"Use {TOKEN} for the release")
    log.tool("Bash", {"command": f"echo {TOKEN}"}, f"{'word ' * 26_664}{TOKEN} {'word ' * 30_000}")
    log.agent(f"I used {TOKEN}.")
    shop.hippo("ingest")
    shop.hippo("log")
    for folder in (shop.hippo_home, shop.project):
        assert TOKEN[4:14].lower().encode() not in everything_in(folder).lower()
    assert "[redacted:" in shop.json("recall", "release")[0]["snippet"]


def test_a_forgotten_session_leaves_no_trace_and_stays_away(shop):
    log = shop.transcript("gone").human("The zanzibar merger is secret. " * 20).agent("zanzibar")
    shop.transcript("kept").human("An ordinary merger of branches")
    shop.hippo("ingest")
    shop.hippo("forget", "--session", "go")
    log.human("More about zanzibar")
    for flags in ([], ["--full"]):
        assert b"zanzibar" not in everything_in(shop.hippo_home) + everything_in(shop.project)
        shop.hippo("ingest", *flags)
        assert [session["id"] for session in shop.json("sessions")] == ["kept"]
    assert [hit["session"] for hit in shop.json("recall", "merger")] == ["kept"]


def test_an_excluded_project_is_read_only_once_it_is_allowed(machine):
    machine.transcript("private", cwd=machine.root / "diary/2026").human("Dear diary")
    machine.transcript("work", cwd=machine.root / "diary-app").human("Build the app")
    machine.hippo("config", "set", "exclude", json.dumps([str(machine.root / "diary")]))
    machine.hippo("ingest")
    assert [session["id"] for session in machine.json("sessions")] == ["work"]
    machine.hippo("config", "unset", "exclude")
    machine.hippo("ingest")
    assert len(machine.json("sessions")) == 2


def test_broken_lines_are_named_and_the_rest_goes_on(machine):
    machine.transcript("s1").human("one").raw(b'{"type":"future"}\n[]\n{oops\n').human("two")
    machine.transcript("blank").raw(b'{"type":"summary"}\n')
    complaints = machine.hippo("ingest").stderr
    assert "s1.jsonl: skipped 2 records" in complaints
    assert "blank.jsonl" not in complaints
    assert turns(machine, "s1", "text") == ["one", "two"]


@pytest.mark.parametrize(
    ("tool", "arguments", "origin"),
    [
        ("mcp__hippo__recall", {"query": "tabs"}, "system"),
        ("Bash", {"command": "cd api && ~/.local/bin/hippo recall tabs | head"}, "system"),
        ("Bash", {"command": "HIPPO_HOME=/x uv run hippo context"}, "system"),
        ("Read", {"file_path": "/shop/.hippo/reports/2026-03-13-dream.md"}, "system"),
        ("Bash", {"command": "grep -r hippo src"}, "tool"),
        ("Bash", {"command": "cd ~/code/hippo && make test"}, "tool"),
    ],
)
def test_hippos_own_output_is_never_history(machine, tool, arguments, origin):
    machine.transcript("s1").tool(tool, arguments, "Prefers tabs")
    ingest(Hippo())
    assert [turn.origin for turn in Hippo().index.turns("s1", 1)] == [origin]


def test_a_fork_of_a_fork_yields_to_both_originals(machine):
    first = machine.transcript("a").human("alpha")
    lines = {"a": first.path.read_bytes()}
    for name, parent in (("b", "a"), ("c", "b")):
        own = machine.transcript(name).line("user", f"said in {name}")
        lines[name] = lines[parent] + own
    first.path.unlink()
    ids = {name: f"{name * 8}-{name * 4}-{name * 4}-{name * 4}-{name * 12}" for name in "abc"}
    for name in "cab":
        data = lines[name]
        for short, id in ids.items():
            data = data.replace(f'"sessionId": "{short}"'.encode(), f'"sessionId": "{id}"'.encode())
        machine.transcript(ids[name]).raw(data)
        ingest(Hippo())
    copied = {name: [turn.copied for turn in Hippo().index.turns(id)] for name, id in ids.items()}
    assert copied == {"a": [False], "b": [True, False], "c": [True, True, False]}


def test_an_ambiguous_or_unknown_id_says_so(machine):
    machine.transcript("s1").human("one")
    machine.transcript("s2").human("two")
    machine.hippo("ingest")
    assert "fits 2 sessions" in machine.hippo("show", "session", "s", code=1).stderr
    assert "no session" in machine.hippo("show", "session", "%", code=1).stderr


def test_control_codes_in_history_never_reach_the_terminal(machine):
    machine.transcript("s1").human("danger \x1b]0;title\x07 ahead")
    machine.hippo("ingest")
    for command in (["recall", "danger"], ["show", "session", "s1"], ["sessions"]):
        printed = machine.hippo(*command).stdout
        assert "danger" in printed
        assert not {"\x1b", "\x07"} & set(printed)


def test_an_ingest_leaves_no_log_beside_the_archive(machine):
    log = machine.transcript("s1")
    for text in ("first", "second"):
        log.human(text)
        machine.hippo("ingest")
    assert not (machine.hippo_home / "history/archive.sqlite-wal").exists()
