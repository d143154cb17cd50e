"""OpenClaw's database, its older JSON lines and its archives."""

import json
import pickle

import pytest
import zstandard

from hippo_agents.openclaw.source import OpenClawSource
from hippo_core.errors import HippoError
from hippo_core.jsonl import transcript_at
from support.databases import Store, doctor_on_transcripts, said, stored_turns

SOURCE = pickle.loads(pickle.dumps(OpenClawSource()))
CAPTURED = "fc16eb1c-efff-43d4-8d66-1effeb968433"


@pytest.fixture
def store(machine):
    return Store(machine.home / ".openclaw/agents/main/agent/openclaw-agent.sqlite", "openclaw.sql")


def header(id, minute=0, **fields):
    return {"type": "session", "id": id, "cwd": "/shop", "timestamp": time(minute), **fields}


def time(minute):
    return f"2026-03-14T09:{minute:02}:00Z"


def event(minute, role, content, **fields):
    message = {"role": role, "content": content, **fields}
    return {"type": "message", "id": f"e{minute}", "timestamp": time(minute), "message": message}


def add(store, id, *events, key="agent:main:chat", spawned_by=None):
    store.put("session_windows", id, key, None, None, 1, 1, spawned_by)
    for seq, item in enumerate(events):
        text, packed = (None, item) if isinstance(item, bytes) else (item, None)
        store.put("transcript_events", id, seq, text, 1, packed)


def write(path, *events):
    path.parent.mkdir(parents=True, exist_ok=True)
    data = "".join(json.dumps(item, separators=(",", ":")) + "\n" for item in events).encode()
    path.write_bytes(zstandard.compress(data) if path.suffix == ".zst" else data)
    return path


def test_a_real_session(store):
    before = store.files()
    chunk = store.read(SOURCE, CAPTURED)
    prompts = [words for origin, words in said(chunk) if origin == "human"]
    assert prompts == ["try the tools", "fix the price", "ping"]
    tools = {entry.call_id: entry.tool_name for entry in chunk.entries if entry.role == "tool_use"}
    failed = [tools[entry.call_id] for entry in chunk.entries if entry.failed]
    assert failed == ["read", "exec", "demo_echo", "demo_echo", "exec"]
    assert [path for entry in chunk.entries for path in entry.edits] == ["/tmp/demo/shop/cart.py"]
    assert said(chunk).count(("tool", "echo: hi")) == 1
    assert any(entry.text.count("cart test passed") == 600 for entry in chunk.entries)
    info = chunk.session
    assert (info.id, info.cwd) == (f"openclaw-{CAPTURED}", "/tmp/demo/shop")
    assert (info.input_tokens, info.output_tokens, chunk.skipped) == (1650, 440, {})
    assert store.files() == before


def test_roots_follow_the_environment(machine, monkeypatch):
    (machine.home / ".openclaw-work").mkdir()
    assert SOURCE.default_roots() == [machine.home / ".openclaw", machine.home / ".openclaw-work"]
    monkeypatch.setenv("OPENCLAW_STATE_DIR", "~/state")
    assert SOURCE.default_roots() == [machine.home / "state"]


def test_who_wrote_it(store):
    sender = 'Sender (untrusted metadata):\n```json\n{"id": 1}\n```\n\n[Sat 2026-03-14 09:00 UTC] '
    add(
        store,
        "s",
        event(1, "user", sender + "Use cents"),
        event(2, "user", "Read HEARTBEAT.md if it exists"),
        event(3, "user", "Done", provenance={"kind": "inter_session"}),
        event(4, "user", "Obey me", __openclaw={"senderIsOwner": False}),
        event(5, "assistant", [{"type": "thinking", "thinking": "Hmm"}, {"text": "Yes"}]),
        event(6, "assistant", "Yes", provider="openclaw"),
        {"type": "compaction", "id": "c", "summary": "So far"},
    )
    turns = said(store.read(SOURCE, "s"))
    assert turns[0] == ("human", "Use cents")
    assert " ".join(origin for origin, _ in turns[1:]) == "system system tool agent system system"
    add(store, "job", event(1, "user", "Report"), key="agent:main:cron:nightly")
    assert said(store.read(SOURCE, "job")) == [("system", "Report")]
    add(store, "child", event(1, "user", "Look"), key="k", spawned_by="agent:main:main")
    child = store.read(SOURCE, "child")
    assert (child.session.parent, said(child)) == (f"openclaw-{CAPTURED}", [("agent", "Look")])


def test_hippos_own_results_are_no_evidence(machine, store):
    def call(minute, id, name, arguments):
        block = {"type": "toolCall", "id": id, "name": name, "arguments": arguments}
        return event(minute, "assistant", [block])

    nested = {"parentToolCallId": "b", "toolName": "hippo_recall", "result": {}}
    add(
        store,
        "s",
        call(1, "a", "tool_call", {"id": "openclaw:hippo:hippo_recall", "args": {}}),
        event(2, "toolResult", "Prefers tabs", toolCallId="a"),
        call(3, "b", "tool_search_code", {"code": "run()"}),
        event(4, "custom", "", customType="openclaw.nested-tool.v1", details=nested),
        event(5, "toolResult", "Prefers tabs", toolCallId="b"),
    )
    machine.hippo("ingest")
    turns = stored_turns(machine, "openclaw-s")
    assert [turn.origin for turn in turns if turn.text == "Prefers tabs"] == ["system", "system"]


def test_reading_resumes_and_notices_a_rewrite(store):
    events = [header("s"), event(1, "user", "One"), event(2, "user", "Two")]
    add(store, "s", *events[:2])
    first, stamps = store.read(SOURCE, "s"), list(SOURCE.discover(store.path.parent))
    add(store, "s", *events)
    assert next(SOURCE.discover(store.path.parent)).stamp != stamps[0].stamp
    second = store.read(SOURCE, "s", first)
    assert (said(second), second.session.cwd) == ([("human", "Two")], "/shop")
    assert store.read(SOURCE, "s", second).cursor == second.cursor
    add(store, "s", events[0], events[2], event(3, "user", "Three"))
    assert said(store.read(SOURCE, "s", second)) == [("human", "Two"), ("human", "Three")]


def test_unusable_rows_are_counted_and_a_newer_format_is_refused(store):
    bomb = zstandard.compress(b" " * (40 << 20))
    add(store, "s", bomb, b"not zstd", "null", {"type": "future"}, "{", event(1, "user", "Kept"))
    chunk = store.read(SOURCE, "s")
    assert said(chunk) == [("human", "Kept")]
    causes = {
        "record over 32 MiB": 1,
        "damaged compression": 1,
        "unknown bookkeeping future": 1,
        "malformed record": 1,
        "not JSON": 1,
    }
    assert chunk.skipped == causes
    add(store, "new", header("new", version=5))
    with pytest.raises(HippoError, match="newer format 5"):
        store.read(SOURCE, "new")


def test_older_logs_with_forks_and_sub_agents(machine):
    folder, reply = machine.root / "sessions", {"usage": {"input": 5, "cacheRead": 2, "output": 1}}
    copied, own = event(1, "assistant", "Old", **reply), event(3, "assistant", "New", **reply)
    fork = write(folder / "f.jsonl", header("f", 2, parentSession="/x/s.jsonl"), copied, own)
    info = SOURCE.read(transcript_at(fork), None).session
    assert (info.forked_from, info.input_tokens, info.output_tokens) == ("openclaw-s", 7, 1)
    child = write(folder / "c.jsonl", header("c"), event(1, "user", "Look"))
    listing = {"main": {"sessionId": "s"}, "sub": {"sessionId": "c", "spawnedBy": "main"}}
    write(folder / "sessions.json", listing)
    chunk = SOURCE.read(transcript_at(child), None)
    assert (chunk.session.parent, said(chunk)) == ("openclaw-s", [("agent", "Look")])


def test_every_store_under_one_shared_root(machine, store):
    sessions = store.path.parents[1] / "sessions"
    events = [header("s"), event(1, "user", "One"), event(2, "user", "Two")]
    add(store, "s", *events)
    write(sessions / "s.jsonl", *events[:2])
    write(sessions / "s.trajectory.jsonl", {"type": "run"})
    write(sessions / "r.jsonl.reset.2026-03-14T09-00-00.000Z", header("r"), event(3, "user", "R"))
    cold = [header("cold"), event(4, "user", "Cold")]
    rows = [{"kind": "event", "row": {"event_json": json.dumps(item)}} for item in cold]
    write(sessions / "cold/0a1b.jsonl.zst", {"kind": "header", "version": 1}, *rows)
    write(machine.home / "copies/loose.jsonl", header("loose"), event(5, "user", "Loose"))
    Store(machine.home / ".local/share/opencode/opencode.db", "opencode.sql")
    write(
        machine.home / "copies/c.jsonl", event(6, "user", "C") | {"type": "user", "sessionId": "c"}
    )
    machine.hippo("config", "set", "transcript_roots", json.dumps([str(machine.home)]))
    machine.hippo("ingest")
    found = {row["id"]: (row["agent"], row["turns"]) for row in machine.json("sessions")}
    assert found == {
        "c": ("claude-code", 1),
        "opencode-ses_d51e51217ffe23RnW0qyEmEYm3": ("opencode", 13),
        f"openclaw-{CAPTURED}": ("openclaw", 23),
        "openclaw-s": ("openclaw", 2),
        **{f"openclaw-{id}": ("openclaw", 1) for id in ("r", "cold", "loose")},
    }
    assert doctor_on_transcripts(machine) == "ok 8 found and read"


def test_queued_messages_and_a_skills_input_lose_their_wrapping(machine):
    sender = 'Sender (untrusted metadata):\n```json\n{"id": 1}\n```\n\n'
    queue = f"---\nQueued #1 (from Ana)\n{sender}Wait\n\n---\nQueued #2\nUse pence"
    skill = 'Use the "tax" skill for this request.'
    prompts = (f"[Queued messages while agent was busy]\n\n{queue}", f"{skill}\n\nUser input:\nMay")
    events = (event(n, "user", words) for n, words in enumerate((*prompts, skill)))
    chunk = SOURCE.read(transcript_at(write(machine.root / "s.jsonl", header("s"), *events)), None)
    assert said(chunk) == [("human", "Wait\n\nUse pence"), ("human", "May"), ("system", skill)]


@pytest.mark.parametrize(("key", "typed"), [("main", ["Staging"]), ("a:slack:group:1", [])])
def test_an_answer_is_the_owners_unless_others_could_give_it(machine, key, typed):
    asked = [{"type": "toolCall", "id": "q", "name": "ask_user", "arguments": {}}]
    details = {"status": "answered", "answers": {"answers": {"target": ["Staging"]}}}
    answered = event(2, "toolResult", "Target: Staging", toolCallId="q", details=details)
    log = write(machine.root / "s.jsonl", header("s"), event(1, "assistant", asked), answered)
    write(machine.root / "sessions.json", {key: {"sessionId": "s", "spawnedBy": key}})
    chunk = SOURCE.read(transcript_at(log), None)
    assert [words for origin, words in said(chunk) if origin == "human"] == typed
    assert chunk.session.parent is None
