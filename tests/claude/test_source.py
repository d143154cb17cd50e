"""Finding and reading transcripts, as they grow, break and change between versions."""

import json
import pickle
import sys
import tracemalloc

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hippo_claude.source import ClaudeSource
from hippo_core.jsonl import transcript_at

SOURCE = pickle.loads(pickle.dumps(ClaudeSource()))
OLD, NEW = "aaaaaaaa-aaaa-4aaa-8aaa-aaaaaaaaaaaa", "bbbbbbbb-bbbb-4bbb-8bbb-bbbbbbbbbbbb"
REMINDER = "<system-reminder>\nMind the todo list.\n</system-reminder>"


def read(log, after=None):
    cursor = json.loads(json.dumps(after.cursor)) if after else None
    return SOURCE.read(transcript_at(log.path), cursor)


def read_all(log):
    chunks = [read(log)]
    while chunks[-1].more:
        chunks.append(read(log, chunks[-1]))
    return chunks


def texts(*chunks):
    return [entry.text for chunk in chunks for entry in chunk.entries]


def test_the_default_root_follows_claude_config_dir(machine, monkeypatch):
    assert SOURCE.default_roots() == [machine.home / ".claude/projects"]
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(machine.root / "work"))
    assert SOURCE.default_roots() == [machine.root / "work/projects"]


@pytest.mark.parametrize("root", ["c", "c/projects", "c/projects/-shop"])
def test_discovery_finds_only_transcripts(machine, root):
    wanted = ["projects/-shop/a b.jsonl", "projects/-shop/s/subagents/agent-1.jsonl"]
    others = [
        "history.jsonl",
        "plugins/cache/sample.jsonl",
        "projects/-shop/rollout-2026-03-14T09-00-00-1.jsonl",
        "projects/-shop/s/subagents/agent-1.meta.json",
        "projects/-shop/s/subagents/agent-acompact-2.jsonl",
        "projects/-shop/s/subagents/workflows/w1/journal.jsonl",
        "projects/-shop/s/tool-results/rows.jsonl",
    ]
    files = [machine.write(f"c/{name}", "{}\n") for name in wanted + others]
    (files[0].parent / "dangling.jsonl").symlink_to("gone")
    (files[0].parent / "loop").symlink_to(files[0].parent)
    assert [found.path for found in SOURCE.discover(machine.project / root)] == files[:2]


def test_hooks_do_not_load_the_parser(machine):
    script = (
        "import sys, hippo_claude.plugin as plugin;"
        "plugin.hippo_sources()[0].create({}).agent_hooks(); print('msgspec' in sys.modules)"
    )
    assert machine.run(sys.executable, "-c", script).stdout == "False\n"


def test_a_minimal_transcript_under_any_name(log):
    turn = {"type": "user", "sessionId": "demo", "message": {"content": "ok"}}
    log.raw(b'{"synthetic": true}\n' + (json.dumps(turn) + "\n").encode() * 2)
    chunk = read(log)
    assert (chunk.session.id, texts(chunk), chunk.skipped) == ("demo", ["ok", "ok"], {})
    assert chunk.entries[0].key != chunk.entries[1].key


def test_files_that_name_no_session_stay_apart(machine):
    for folder in "ab":
        machine.write(f"{folder}/chat.jsonl", '{"type": "user", "message": {"content": "hi"}}\n')
    assert len({SOURCE.read(t, None).session.id for t in SOURCE.discover(machine.project)}) == 2


def test_copied_records_that_keep_their_old_session_id_mark_a_fork(machine):
    session = read(machine.transcript(NEW).human("before", sessionId=OLD).human("after")).session
    assert (session.id, session.forked_from) == (NEW, OLD)


def test_an_older_sub_agent_lies_beside_its_parent(machine):
    chunk = read(machine.transcript("agent-1f2e").human("Survey", sessionId=OLD, isSidechain=True))
    assert (chunk.session.id, chunk.session.parent) == ("agent-1f2e", OLD)
    assert (chunk.session.forked_from, chunk.entries[0].origin) == (None, "agent")


@pytest.mark.parametrize(
    "text",
    [
        "<command-message>review</command-message>",
        "<local-command-stdout>ok</local-command-stdout>",
        "<task-notification>done</task-notification>",
        "<ide_opened_file>cart.py</ide_opened_file>",
        "This session is being continued from a previous conversation.",
        REMINDER,
    ],
)
def test_older_versions_mark_harness_text_by_its_opening(log, text):
    assert [entry.origin for entry in read(log.human(text)).entries] == ["system"]


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        (f"{REMINDER}\n{REMINDER}\nFix it", "Fix it"),
        (f"Fix it {REMINDER}\n", "Fix it"),
        (f"Fix it\n{REMINDER}\nnow", "Fix it\nnow"),
        ("<ide_selection>total()</ide_selection> Fix it", "Fix it"),
        ("Why is <system-reminder>x</system-reminder> shown?", None),
        ("<system-reminder> is never closed here", None),
    ],
)
def test_reminders_are_stripped_unless_quoted(log, written, typed):
    [entry] = read(log.human(written)).entries
    assert (entry.origin, entry.text) == ("human", typed or written)


def test_results_lose_reminders_and_images(log):
    image = {"type": "image", "source": {"data": "AAAA"}}
    log.tool("Read", {}, f"1\tx = 1\n\n{REMINDER}\n")
    log.tool("Shot", {}, [image, {"type": "text", "text": "saved"}])
    assert texts(read(log))[1::2] == ["1\tx = 1", "saved"]


def test_a_queued_notification_is_not_a_person(log):
    queued = {"type": "queued_command", "prompt": "done", "commandMode": "task-notification"}
    log.raw(json.dumps({"type": "attachment", "attachment": queued}).encode())
    assert [entry.origin for entry in read(log).entries] == ["system"]


def test_nested_arguments_become_lines_and_paths_absolute(log):
    edits = [{"old_string": 'a "b"', "new_string": "c\nd", "replace_all": True}]
    log.tool("MultiEdit", {"edits": edits, "file_path": "src/../cart.py"})
    log.tool("NotebookEdit", {"notebook_path": "/data/sales.ipynb"})
    multi, _, notebook, _ = read(log).entries
    assert multi.text == 'src/../cart.py\nold_string: a "b"\nnew_string: c\nd\nreplace_all: true'
    assert (multi.edits, notebook.edits) == ((str(log.cwd / "cart.py"),), ("/data/sales.ipynb",))


def test_a_refused_edit_neither_fails_nor_succeeds(log):
    refusal = "The user doesn't want to proceed with this tool use. Then the user said:\nuse cents"
    result = read(log.edit("cart.py", output=refusal, failed=True)).entries[1]
    assert (result.failed, result.call_id, result.origin) == (False, None, "system")


def test_a_given_title_outranks_generated_ones(log):
    generated = b'{"type": "ai-title", "aiTitle": "Generated"}\n'
    first = read(log.raw(generated))
    second = read(log.raw(b'{"type": "custom-title", "customTitle": "Mine"}\n'), first)
    third = read(log.raw(generated), second)
    assert [chunk.session.title for chunk in (first, second, third)] == ["Generated", "Mine", None]


def test_usage_counts_once_and_the_first_folder_holds_across_reads(log):
    chunk = None
    for id, written in [("m1", 1), ("m1", 1), ("m2", 5), ("m1", 40)]:
        usage = {"input_tokens": 100, "cache_read_input_tokens": 10, "output_tokens": written}
        log.agent("", message={"id": id, "content": "hm", "usage": usage}, cwd=f"/in/{written}")
        chunk = read(log, chunk)
    session = chunk.session
    assert (session.input_tokens, session.output_tokens, session.cwd) == (220, 45, "/in/1")


def test_unusable_lines_are_counted_between_good_turns(log):
    deep = b'{"type": "user", "toolUseResult": ' + b"[" * 2**20 + b"]" * 2**20 + b"}\n"
    log.human("one").raw(b'{"type":"future"}\n[]\nnull\n{"type":"progress"}\n{"cut\n\0\0\n' + deep)
    chunk = read(log.human("two"))
    assert texts(chunk) == ["one", "two"]
    assert chunk.skipped == {
        "unknown bookkeeping future": 1,
        "malformed record": 2,
        "not JSON": 2,
        "nested too deeply": 1,
    }


def test_broken_unicode_loses_no_turn(log):
    log.human("a\udcb2 b\ud83d c\0").tool("Bash", {"command": "x\ud83d", "\ud83d": 1}, "y\ud83d")
    log.raw(log.line("user", "d@e#f").replace(b"@", "\u2028".encode()).replace(b"#", b"\xff"))
    assert texts(read(log)) == [
        "a\udcb2 b\ud83d c\0",
        "x\ud83d\n\ud83d: 1",
        "y\ud83d",
        "d\u2028e\ufffdf",
    ]


@pytest.mark.parametrize(
    "odd",
    [
        {"timestamp": 1773478800, "cwd": ["a"], "uuid": 7, "origin": "human", "isMeta": {}},
        {"timestamp": "yesterday"},
        {"message": "kept"},
        {"message": {"content": {"type": "text", "text": "kept"}, "usage": "none"}},
        {"message": {"content": [None, "kept", {"type": "text", "text": 3}]}},
    ],
)
def test_odd_field_types_lose_no_turn(log, odd):
    assert [(e.text, e.origin) for e in read(log.human("kept", **odd)).entries] == [
        ("kept", "human")
    ]


def test_half_a_line_waits_for_its_end(log):
    line = log.line("user", "whole")
    half = read(log.raw(line[:60]))
    assert (texts(half), half.skipped, half.more) == ([], {}, False)
    assert texts(read(log.raw(line[60:]), half)) == ["whole"]


def test_a_last_line_without_a_newline_is_read_once(log):
    first = read(log.raw(log.line("user", "one").rstrip()))
    second = read(log.raw(b"\r\n").human("two"), first)
    assert (texts(first), texts(second), second.skipped) == (["one"], ["two"], {})


@pytest.mark.parametrize("rewritten", [["one"], ["one", "TWO"], ["one", "2", "three", "four"]])
def test_a_rewritten_file_is_read_again_with_the_same_keys(machine, log, rewritten):
    before = read(log.human("one").human("two"))
    log.path.unlink()
    log = machine.transcript("s1")
    for text in rewritten:
        log.human(text)
    after = read(log, before)
    assert texts(after) == rewritten
    assert after.entries[0].key == before.entries[0].key


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    bom=st.sampled_from([b"", b"\xef\xbb\xbf"]),
    ending=st.sampled_from([b"\n", b"\r\n", b"\n\n", b"\r\n \r\n"]),
    cuts=st.lists(st.integers(0, 4) | st.integers(0, 260), max_size=8),
)
def test_how_a_file_is_saved_and_when_it_is_read_change_nothing(log, bom, ending, cuts):
    turns = [{"type": "user", "sessionId": "s", "message": {"content": t}} for t in "é}日"]
    lines = [json.dumps(turn, ensure_ascii=False).encode() for turn in turns]
    log.path.write_bytes(b"\n".join(lines) + b"\n")
    clean = read(log).entries
    data, chunk, entries = bom + ending.join(lines), None, []
    for size in [*sorted(cuts), len(data)]:
        log.path.write_bytes(data[:size])
        chunk = read(log, chunk)
        entries += chunk.entries
        assert not chunk.skipped
    assert entries == clean


def test_a_huge_file_is_streamed_and_an_oversized_line_never_held(log):
    image = [
        {"type": "image", "source": {"data": "A" * (1 << 20)}},
        {"type": "text", "text": "see"},
    ]
    for _ in range(20):
        log.human(image)
    log.human("A" * (33 << 20)).human("next")
    tracemalloc.start()
    try:
        chunks = read_all(log)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert texts(*chunks) == ["see"] * 20 + ["next"]
    assert [chunk.skipped for chunk in chunks if chunk.skipped] == [{"line over 32 MiB": 1}]
    assert peak < 12 << 20


def test_ingest_keeps_each_turn_once_through_damage_growth_and_shortening(machine, log):
    log.human("odd \udcb2 \ud83d \0 \u2028 zebra").raw(b'{"type":"future"}\n[]\nnull\n')
    short, line = log.path.read_bytes(), log.line("user", "finished later")
    for content in (short + line[:50], short + line, short):
        log.path.write_bytes(content)
        machine.hippo("ingest")
    first, second = machine.json("show", "session", "s1")
    assert first["text"].endswith("zebra")
    assert (second["ordinal"], second["text"]) == (1, "finished later")
