"""A chat in which Gemini CLI 0.72 ran `/compress` and `/chat resume`."""

from pathlib import Path

import pytest

from hippo_agents.gemini.source import GeminiSource
from hippo_core.jsonl import transcript_at
from support.growing import read_while_growing

[CHAT] = (Path(__file__).parent / "captures/gemini-rewritten").glob("session-*")
TYPED = ["alpha first", "delta second", "delta second", "echo third"]  # one was typed twice
SUMMARY = "<state_snapshot>short</state_snapshot>"
SOURCE = GeminiSource()


def typed(path):
    return [e.text for e in SOURCE.read(transcript_at(path), None).entries if e.origin == "human"]


def test_prompts_that_are_written_again_count_once_however_the_chat_is_read(tmp_path):
    assert typed(CHAT) == TYPED
    chunk = SOURCE.read(transcript_at(CHAT), None)
    assert sum(entry.origin == "agent" for entry in chunk.entries) == len(TYPED)
    assert read_while_growing(SOURCE, CHAT, tmp_path / CHAT.name) == (chunk.session, chunk.entries)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (SUMMARY, rf"Here it is:\n```xml\n{SUMMARY}\n```"),
        ('{"$patch":{"removeIds"', '{"$set":{"removeIds"'),
    ],
    ids=["a fenced summary", "no closing change"],
)
def test_only_the_copies_are_set_aside(tmp_path, old, new):
    lines = CHAT.read_text().replace(old, new).splitlines(keepends=True)
    (chat := tmp_path / CHAT.name).write_text("".join(lines))
    assert typed(chat) == TYPED


def test_a_replaced_history_needs_no_summary_to_be_known(tmp_path):
    lines = CHAT.read_text().splitlines(keepends=True)
    del lines[max(number for number, line in enumerate(lines) if "Got it." in line)]
    (chat := tmp_path / CHAT.name).write_text("".join(lines))
    assert typed(chat) == TYPED
