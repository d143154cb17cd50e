"""Whose words a rollout holds, with items and without."""

import json

import pytest

from hippo_agents.codex.source import CodexSource
from hippo_core.jsonl import transcript_at
from support.cursor_chats import TranscriptFile
from support.growing import read_while_growing
from support.rollouts import (
    THREAD,
    call,
    context,
    event,
    header,
    item,
    line,
    output,
    prompt,
    write_rollout,
)

PLAN = "# Split the stock table\n\n1. Add a column."
PARENT = "019a0000-1000-7000-8000-000000000001"


@pytest.fixture(params=["legacy", "paginated"])
def mode(request):
    return request.param


@pytest.fixture
def read(tmp_path, mode):
    def read(*records, **opening):
        path = write_rollout(tmp_path, header(history_mode=mode, **opening), *records)
        chunk = CodexSource().read(transcript_at(path), None)
        grown = read_while_growing(CodexSource(), path, path.with_stem(f"{path.stem}_2"), step=97)
        assert grown == (chunk.session, chunk.entries)
        assert not chunk.skipped
        return chunk

    return read


def typed(chunk):
    return [entry.text for entry in chunk.entries if entry.origin == "human"]


def plans(chunk):
    return [(entry.origin, entry.text) for entry in chunk.entries if entry.approved_plan]


def goal(objective, **more):
    return event("thread_goal_updated", goal={"objective": objective, **more})


@pytest.mark.parametrize(
    ("sent", "words"),
    [
        (
            "# Context from my IDE setup:\n\n## Open tabs:\n- a.py\n\n## My request:\nSort.\n",
            "Sort.",
        ),
        ("\n# Files mentioned by the user:\n\n## a: /a\n\n## My request for Codex:\nSee.", "See."),
        ("<page-notes-context>\nA shop\n</page-notes-context>\n## My request:\nShrink.", "Shrink."),
        (
            "# Diff comments:\n\n## Comment 1\nFile: a.py\nComment:\nToo slow\n\n"
            "## Comment 2\nFile: b.py\nComment:\nRename\n\n## My request:\n\n",
            "Too slow\n\nRename",
        ),
        (
            '# Response annotations:\n<response-annotations>\n[{"text": "Yours", "annotation": '
            '"Why?"}]\n</response-annotations>\n\n## My request:\nExplain.',
            "Explain.\n\nWhy?",
        ),
        ("<system_instruction>\nUse main.\n</system_instruction>\n\nAdd a cart.", "Add a cart."),
        ("<system_instruction>Use main.</system_instruction>", None),
        ("<heartbeat>\n<instructions>Look again</instructions>\n</heartbeat>", None),
        ("Automation: Nightly\nAutomation ID: n1\n\nList new bugs.", None),
        ("Review the code changes introduced by commit 1f. Provide prioritized findings.", None),
    ],
)
def test_what_a_client_adds_is_not_the_persons(read, sent, words):
    chunk = read(prompt(sent))
    expected = ("human", words) if words else ("system", sent)
    assert [(entry.origin, entry.text) for entry in chunk.entries] == [expected]


@pytest.mark.parametrize(
    "words",
    [
        "<error_log>\nDisk full\n</error_log>",
        "<task_instructions>Sort</task_instructions> and be quick\n",
        "What is <system_instruction>x</system_instruction> for?",
        "<system_instruction> never closes, why?",
        "# A bug\n\nIt hangs.\n\n## My request:\nFind out why.",
        "Review the code changes against the base branch 'main', but only the SQL.",
        "Implement the plan.",
    ],
)
def test_a_person_may_write_what_looks_like_it(read, words):
    assert typed(read(prompt(words))) == [words]


def test_context_of_an_unknown_kind_has_no_event_and_is_not_typed(read):
    added = context("<weather_report>\nRain\n</weather_report>")
    assert typed(read(added, prompt("Go."))) == ["Go."]


def test_a_message_sent_mid_turn_counts_once(read):
    working = [call("1", "update_plan"), output("1", "ok")]
    assert typed(read(prompt("Go."), working, prompt("Not that file."))) == [
        "Go.",
        "Not that file.",
    ]


def test_of_a_review_only_typed_instructions_are_the_persons(read, mode):
    def review(target, sent):
        forwarded = prompt(sent)[1:]
        if mode == "legacy":
            entered = event("entered_review_mode", target=target)
            return [entered, *forwarded, event("exited_review_mode")]
        return [item("EnteredReviewMode", target=target), *forwarded, item("ExitedReviewMode")]

    chunk = read(
        review({"type": "baseBranch", "branch": "main"}, "Compare it with main."),
        review({"type": "custom", "instructions": "Mind the locks"}, "Mind the locks"),
        prompt("Fix them."),
    )
    assert typed(chunk) == ["Mind the locks", "Fix them."]


def test_each_goal_counts_once_and_the_agents_is_not_the_persons(read):
    script = {"type": "custom_tool_call", "call_id": "2", "name": "exec"}
    chunk = read(
        goal("Halve the build time"),
        goal("Halve the build time", tokensUsed=9),
        [call("1", "create_goal", objective="Tidy up"), output("1", "{}"), goal("Tidy up")],
        line("response_item", **script, input="await tools.create_goal({objective})"),
        [goal("Sweep"), output("2", "Script completed")],
        [*prompt("/goal Ship it"), goal("Ship it")],
        [goal("Rest"), *prompt("Rest")],
    )
    assert typed(chunk) == ["Halve the build time", "/goal Ship it", "Rest"]
    said = [e.text for e in chunk.entries if (e.role, e.origin) == ("user", "agent")]
    assert said == ["Tidy up", "Sweep"]
    assert "Halve" not in json.dumps(chunk.cursor)


def test_a_fork_repeats_neither_the_goal_nor_older_turns(read):
    chunk = read(
        [event("task_started", turn_id=PARENT.replace("1000", "1001")), *prompt("Before.")],
        [event("task_started", turn_id=THREAD.replace("2000", "2001")), *prompt("After.")],
        goal("Inherited", createdAt=1),
        goal("Edited", createdAt=1),
        forked_from_id=PARENT,
    )
    assert typed(chunk) == ["After.", "Edited"]


def test_answers_are_the_persons_and_a_secret_one_is_nowhere(read):
    questions = [{"id": "where"}, {"id": "when"}, {"id": "pin", "isSecret": True}]
    answers = {
        "where": {"answers": ["None of the above", "user_note: In the cellar"]},
        "when": {"answers": ["Weekly"]},
        "pin": {"answers": ["plum-tree"]},
    }
    later = json.dumps([{"question": "Which port?", "answer": "The old one"}])
    chunk = read(
        call("1", "request_user_input", questions=questions),
        output("1", json.dumps({"answers": answers})),
        line("retained_context", type="verified_answer", questions=[{"answer": "plum-tree"}]),
        prompt(f"<send_user_message_question_reply>\n{later}\n</send_user_message_question_reply>"),
    )
    assert typed(chunk) == ["In the cellar\nWeekly", "The old one"]
    assert all(entry.tool_name for entry in chunk.entries if entry.origin == "human")
    assert "plum-tree" not in repr(chunk)


def test_an_accepted_plan_is_the_agents_text(read):
    accepted = read(item("Plan", text=PLAN), event("task_complete"), prompt("Implement the plan."))
    assert (typed(accepted), plans(accepted)) == ([], [("agent", PLAN)])
    inline = read(prompt(f"PLEASE IMPLEMENT THIS PLAN:\n{PLAN}"))
    assert (typed(inline), plans(inline)) == ([], [("agent", PLAN)])
    declined = read(item("Plan", text=PLAN), prompt("No, keep one table."))
    assert (typed(declined), plans(declined)) == (["No, keep one table."], [])


def test_a_saved_plan_or_goal_is_read_from_codexs_own_folder_only(read, tmp_path):
    sent = [
        *prompt("Read the approved plan at /old/attachments/a1/approved-plan.md and implement it."),
        goal("Read the Codex goal objective file at /old/attachments/a1/goal-objective.md first."),
    ]
    assert [entry.origin for entry in read(sent).entries] == ["system", "system"]
    saved = tmp_path / ".codex/attachments/a1"
    saved.mkdir(parents=True)
    (saved / "approved-plan.md").write_text(PLAN.replace("\n", "\r\n"), encoding="utf-8-sig")
    (saved / "goal-objective.md").write_text("A very long goal\n")
    chunk = read(sent)
    assert (typed(chunk), plans(chunk)) == (["A very long goal"], [("agent", PLAN)])


@pytest.mark.parametrize(
    ("original", "exists", "counted"),
    [
        ("projects/-shop/s.jsonl", True, []),
        ("projects/-shop/s.jsonl", False, ["Use pence."]),
        ("projects/shop/agent-transcripts/s.jsonl", True, []),
        ("projects/shop/agent-transcripts/s.jsonl", False, ["Use pence."]),
        ("projects/shop/agent-transcripts/s.txt", True, ["Use pence."]),
    ],
)
def test_an_import_counts_unless_hippo_reads_its_original(
    read, tmp_path, original, exists, counted
):
    source = tmp_path / original
    source.parent.mkdir(parents=True)
    if exists:
        source.touch()
    ledger = tmp_path / ".codex/external_agent_session_imports.json"
    ledger.parent.mkdir()
    record = {"source_path": str(source), "imported_thread_id": THREAD}
    ledger.write_text(json.dumps({"records": [None, record]}))
    chunk = read(
        [event("task_started", turn_id="external-import-turn-1"), *prompt("Use pence.")],
        event("agent_message", message="<EXTERNAL SESSION IMPORTED>"),
        [event("task_started", turn_id="own"), *prompt("Now round them.")],
    )
    assert [entry.text for entry in chunk.entries if entry.origin != "system"] == [
        *counted,
        "Now round them.",
    ]


@pytest.mark.parametrize("session", ["till", "cursor-till"])
@pytest.mark.parametrize(("forgotten", "left"), [(False, "Use pence."), (True, "[forgotten]")])
def test_an_import_of_a_stored_session_does_not_count_once_its_transcript_is_gone(
    machine, session, forgotten, left
):
    if session == "till":
        source = machine.transcript("till").human("Use pence.").path
    else:
        source = TranscriptFile(machine.home, "till", machine.project).human("Use pence.").path
    machine.hippo("ingest")
    if forgotten:
        machine.hippo("forget", "--session", session)
    source.unlink()
    own = [event("task_started", turn_id="own"), *prompt("Now round them.")]
    write_rollout(
        machine.home,
        header(),
        [event("task_started", turn_id="external-import-turn-1"), *prompt("Use pence.")],
        [record | {"timestamp": "2025-10-01T09:05:00.000Z"} for record in own],
    )
    record = {"source_path": str(source), "imported_thread_id": THREAD}
    ledger = machine.home / ".codex/external_agent_session_imports.json"
    ledger.write_text(json.dumps({"records": [record]}))
    machine.hippo("ingest")
    turns = machine.json("show", "session", f"codex-{THREAD}")
    expected = [("system", left), ("human", "Now round them.")]
    assert [(turn["origin"], turn["text"]) for turn in turns] == expected


def test_who_started_the_thread_decides_whose_its_prompts_are(read):
    own = read(prompt("Go."), parent_thread_id=THREAD, forked_from_id=THREAD)
    assert (own.session.parent, own.session.forked_from, typed(own)) == (None, None, ["Go."])
    assert not typed(read(prompt("Go."), goal("Finish"), parent_thread_id=PARENT))
    assert not typed(read(prompt("Go."), originator="Claude Code"))


def test_bookkeeping_gives_nothing_but_a_title(read):
    kinds = ("collab_waiting_end", "collab_agent_spawn_end", "dynamic_tool_call_request")
    chunk = read(*map(event, kinds), event("thread_name_updated", thread_name="Stock"))
    assert (chunk.entries, chunk.session.title) == ([], "Stock")
