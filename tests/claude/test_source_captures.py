"""Transcripts that Claude Code 2.1 wrote against a mock model, trimmed."""

import json
import shutil
from pathlib import Path

import pytest

from hippo_claude.source import ClaudeSource

CAPTURES = Path(__file__).parent / "captures"
ORIGINAL = "22222222-2222-4222-8222-222222222222"
FORK = "33333333-3333-4333-8333-333333333333"


@pytest.fixture
def chunks():
    source = ClaudeSource()
    read = [source.read(transcript, None) for transcript in source.discover(CAPTURES)]
    return {chunk.session.id[:4]: chunk for chunk in read}


def test_only_what_a_person_typed_is_human(chunks):
    retries = ["Raise the payment retries to five and note it.", "And the backoff?"]
    typed = {id: [e.text for e in c.entries if e.origin == "human"] for id, c in chunks.items()}
    assert typed == {
        "1111": ["What currency does the shop use?"],
        "2222": [*retries, "What is left to do?"],
        "3333": [*retries, "Try a fixed delay instead."],
        "4444": ["Delegate a survey of the cart module."],
        "agen": [],
        "465a": [],
        "5555": ["Print the order log."],
        "6666": [
            "What currency does the shop use?",
            "Wait for the queue to drain.",
            "Also remember the warehouse closes at six.",
            "Wait for the queue again.",
            "Check @notes/payments.md for typos.",
            "ERR400 please",
        ],
    }


@pytest.mark.parametrize("text", ["HOOKCTX", "The shop prices in euros.", "I should read the note"])
def test_thinking_and_hook_context_are_left_out(chunks, text):
    assert any(text in file.read_text() for file in CAPTURES.rglob("*.jsonl"))
    assert not [e for chunk in chunks.values() for e in chunk.entries if text in e.text]


def test_every_record_is_known(chunks):
    assert not [chunk.skipped for chunk in chunks.values() if chunk.skipped]


def test_calls_are_readable_and_name_their_files(chunks):
    calls = [entry for entry in chunks["2222"].entries if entry.role == "tool_use"]
    read, edit, write, bash = calls[:4]
    assert (read.reads, read.edits) == (("/tmp/demo/shop/notes/payments.md",), ())
    assert (edit.reads, edit.edits) == ((), ("/tmp/demo/shop/notes/payments.md",))
    assert write.edits == ("/tmp/demo/shop/notes/deploy.md",)
    assert bash.text == "python3 -c 'import stripe_gateway'\ndescription: Import the gateway"
    failures = {entry.call_id for entry in chunks["2222"].entries if entry.failed}
    assert [call.tool_name for call in calls if call.call_id in failures] == [
        "Bash",
        "Edit",
        "Read",
    ]


def test_interrupts_and_api_errors_belong_to_the_harness(chunks):
    entries = chunks["6666"].entries
    assert not any(entry.failed for entry in entries)
    for opening in ("The user doesn't want", "[Request interrupted", "API Error", "<bash-stdout>"):
        assert [e.origin for e in entries if e.text.startswith(opening)] == ["system"]


def test_large_output_is_read_past_its_preview(chunks):
    [result] = [entry for entry in chunks["5555"].entries if entry.role == "tool_result"]
    assert "order 140 shipped" in result.text
    assert "persisted-output" not in result.text


def test_sessions_describe_themselves(chunks):
    chat = chunks["1111"].session
    assert (chat.cwd, chat.branch) == ("/tmp/demo/shop", "main")
    assert (chat.input_tokens, chat.output_tokens) == (150, 40)
    assert chunks["6666"].session.title == "queue check"
    helper = chunks["agen"]
    assert helper.session.id == "agent-acf62954933132b42"
    assert helper.session.parent == chunks["4444"].session.id
    assert (helper.entries[0].role, helper.entries[0].origin) == ("user", "agent")


def test_a_fork_shares_keys_with_its_original_but_not_its_tokens(chunks):
    original, fork = chunks["2222"], chunks["3333"]
    assert (original.session.forked_from, fork.session.forked_from) == (None, ORIGINAL)
    assert len({e.key for e in fork.entries} - {e.key for e in original.entries}) == 2
    assert fork.session.output_tokens == 40


def test_cursors_hold_no_conversation(chunks):
    stored = json.dumps([chunk.cursor for chunk in chunks.values()])
    assert not [word for word in ("currency", "retries", "queue") if word in stored]


@pytest.mark.parametrize("order", [(ORIGINAL, FORK), (FORK, ORIGINAL)], ids=["fork-last", "first"])
def test_recall_finds_forked_history_once(machine, order):
    folder = machine.home / ".claude/projects/-shop"
    folder.mkdir(parents=True)
    for session in order:
        shutil.copy(CAPTURES / f"projects/-tmp-demo-shop/{session}.jsonl", folder)
        machine.hippo("ingest")
    copied = machine.json("recall", '"Raise the payment retries"')
    assert [(hit["session"], hit["ordinal"]) for hit in copied] == [(ORIGINAL, 0)]
    assert [hit["session"] for hit in machine.json("recall", '"Try a fixed delay"')] == [FORK]
