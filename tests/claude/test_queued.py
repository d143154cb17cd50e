"""Messages that are sent while the agent works."""

import json

import pytest

from hippo_claude.source import ClaudeSource
from hippo_core.jsonl import transcript_at
from hippo_core.testing.scratch import scratch_machine
from support.claude_reading import said

STEPS = {
    "send": lambda log, text: log.record("queue-operation", operation="enqueue", content=text),
    "remove": lambda log, text: log.record("queue-operation", operation="remove", content=text),
    "pop": lambda log, text: log.record("queue-operation", operation="popAll", content=text),
    "dequeue": lambda log, _: log.record("queue-operation", operation="dequeue"),
    "attach": lambda log, text: log.record(
        "attachment", attachment={"type": "queued_command", "prompt": text}
    ),
    "prompt": lambda log, text: log.human(text),
    "template": lambda log, text: log.human(text, isMeta=True),
    "work": lambda log, _: log.tool("Bash", {"command": "make"}),
    "rest": lambda log, _: log.record("system", subtype="turn_duration"),
}
TAGGED = "<command-name>/git:ship</command-name><command-args>today</command-args>"
NOTICE = "<task-notification>done</task-notification>"
STORIES = {
    "send wait; work; remove; work": ["wait"],
    "send wait; remove wait": ["wait"],
    "send wait": ["wait"],
    "send; remove wait; work": ["wait"],
    "send wait; remove; work; work; attach wait": ["wait"],
    "send wait; work; dequeue; prompt wait": ["wait"],
    "send wait; send wait; remove; remove; work": ["wait", "wait"],
    "send wait; send wait; remove; attach wait; work; dequeue; prompt wait": ["wait", "wait"],
    "send wait; remove; work; prompt wait": ["wait", "wait"],
    "send wait; remove; work; rest; send wait; dequeue; prompt wait": ["wait", "wait"],
    f"send {NOTICE}; send wait; remove; work; dequeue; prompt wait": ["wait"],
    "send wait; pop wait; work; prompt wait here": ["wait here"],
    "send wait; send go; pop; work": [],
    "send wait; send go; dequeue; dequeue; prompt wait\ngo": ["wait\ngo"],
    f"send /ship  today; dequeue; prompt {TAGGED}": ["/git:ship today"],
    "send ls; dequeue; prompt <bash-input>ls</bash-input>": [],
    "send poll; dequeue; template poll": [],
    f"send /model; send {NOTICE}; remove; remove; work": [],
    "rest; send wait; dequeue; work": ["wait"],
}


def play(log, story):
    log.human("Start")
    for step in story.split("; "):
        name, _, text = step.partition(" ")
        STEPS[name](log, text or None)
    return log


def stored(lines, sizes):
    """The turns after an ingest at each of these numbers of lines."""
    with scratch_machine() as scratch:
        scratch.transcripts.mkdir(exist_ok=True)
        for size in sizes:
            (scratch.transcripts / "s1.jsonl").write_bytes(b"".join(lines[:size]))
            scratch.ingest()
        return [(turn.origin, turn.text) for turn in scratch.app.index.turns("s1")]


@pytest.mark.parametrize("story", STORIES)
def test_each_message_is_one_human_turn_whenever_an_ingest_falls(log, story):
    lines = play(log, story).path.read_bytes().splitlines(keepends=True)
    at_once = stored(lines, [len(lines)])
    assert [text for origin, text in at_once if origin == "human"] == ["Start", *STORIES[story]]
    assert stored(lines, range(1, len(lines) + 1)) == at_once


def test_the_prompt_of_an_idle_agent_has_no_queued_copy(log):
    assert said(play(log, "rest; send wait; dequeue; prompt wait; work"), "system") == []


def test_search_finds_a_delivered_message_once_and_the_cursor_lacks_it(machine, log):
    play(log, "send mind the walnuts")
    machine.hippo("ingest")
    assert "walnuts" not in json.dumps(ClaudeSource().read(transcript_at(log.path), None).cursor)
    assert [hit["ordinal"] for hit in machine.json("recall", "walnuts")] == [1]
    log.human("mind the walnuts")
    machine.hippo("ingest")
    assert [hit["ordinal"] for hit in machine.json("recall", "walnuts")] == [2]


def test_a_forks_copy_of_the_queue_counts_once(machine, log):
    play(log, "send mind the walnuts; remove; work")
    machine.hippo("ingest")
    copy = log.path.read_bytes().replace(b'"sessionId": "s1"', b'"sessionId": "s2"')
    machine.transcript("s2").raw(copy).human("And the pecans")
    machine.hippo("ingest")
    assert [hit["session"] for hit in machine.json("recall", "walnuts")] == ["s1"]
