"""Whose words a prompt or a call's result holds."""

import pytest

from hippo_claude.source import ClaudeSource
from support.claude_reading import entries, said

WRAPPER = "<system_instruction>\nName the branch after the task.\n</system_instruction>"
NOTICE = "<task-notification>\n<status>done</status>\n</task-notification>"
PLAN = "# Retire the fax gateway\n\nDrain it first."
ACCEPTED = (
    f"Implement the following plan:\n\n{PLAN}\n\n\nIf you need specific details from before "
    "exiting plan mode, read the full transcript at: /old.jsonl"
)
REFUSED = "The user doesn't want to proceed with this tool use. To go on, the user said:\n"


def command(name, arguments):
    return (
        f"<command-message>{name}</command-message>\n<command-name>/{name}</command-name>\n"
        f"<command-args>{arguments}</command-args>"
    )


def heard_by_hook(prompt):
    payload = {"session_id": "s1", "cwd": "/shop", "prompt": prompt}
    return ClaudeSource().agent_hooks().parse("prompt", payload).prompt


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        (f"\n{WRAPPER}\n\n{WRAPPER.replace('_', '-')}\n\nFix the till", "Fix the till"),
        (f"Fix the till\n{WRAPPER}", "Fix the till"),
        (f"Fix\r\n{WRAPPER}\r\nthe till", "Fix\nthe till"),
        (f"{WRAPPER} {WRAPPER}\n", None),
        (
            command("triage", "keep <b>\nand </command-args>"),
            "/triage keep <b>\nand </command-args>",
        ),
        (command("triage", " "), None),
        ("/triage", None),
        ("<local-command-stdout>cut sho", None),
        ("[Image #2]", None),
        (f"{NOTICE}\nIts output is in: /tmp/my tasks/1.output", None),
        ("<deploy-watcher-event id='4'>green</deploy-watcher-event>", None),
        ('{"task_id": "b1", "description": "Lint", "task_type": "local_bash"}', None),
        ("Operation stopped by hook: no deploys today", None),
        ("UserPromptSubmit operation blocked by hook:\nno secrets", None),
        ("SubagentStop hook feedback:\nrun the tests", None),
        (ACCEPTED, None),
        (f"{ACCEPTED}\n\nUser feedback on this plan: after lunch", "after lunch"),
    ],
)
def test_the_reader_and_the_hook_keep_only_what_was_typed(log, written, typed):
    assert said(log.human(written)) == ([typed] if typed else [])
    assert heard_by_hook(written) == typed


@pytest.mark.parametrize(
    "typed",
    [
        f"{NOTICE}\nWhy did I get this?",
        f"{NOTICE}\nnote: till.py never ran",
        f"{command('triage', 'all')}\nis what the log shows",
        "<command-name> turns up in our logs",
        f"Parse this:\n```\n{WRAPPER}\n```\nand print it",
        "<task>Fix the till</task>",
        "<price-tag>4</price-tag> renders twice",
        "Stop hook feedback is too noisy",
        "Implement the following plan:\n\n# Mine\n\n1. Fix the till",
        "/var/log is full",
        '{"task_id": 4}',
    ],
)
def test_a_person_may_quote_anything(log, typed):
    assert said(log.human(typed)) == [typed]
    assert heard_by_hook(typed) == typed


@pytest.mark.parametrize("pasted", [NOTICE, ACCEPTED, "Operation stopped by hook: why"])
def test_what_is_marked_as_typed_is_a_persons(log, pasted):
    assert said(log.human(pasted, promptSource="typed")) == [pasted]


def test_teammates_are_agents_and_their_status_is_noise(log):
    for body in ("The till rounds down.", '{"type": "idle_notification"}'):
        log.human(f'<teammate-message teammate_id="qa">\n{body}\n</teammate-message>')
    assert [entry.origin for entry in entries(log)] == ["agent", "system"]


@pytest.mark.parametrize("marks", [{}, {"planContent": PLAN, "origin": {"kind": "automatic"}}])
def test_an_accepted_plan_is_the_agents_and_names_the_task(machine, log, marks):
    [plan] = entries(log.human(ACCEPTED, **marks))
    assert (plan.origin, plan.text, plan.approved_plan) == ("agent", PLAN, True)
    log.human("Keep the logs")
    machine.hippo("ingest")
    assert machine.json("sessions")[0]["task"] == "Retire the fax gateway"


def test_only_a_plan_that_a_person_approved_is_marked(log):
    log.tool("ExitPlanMode", {"plan": "# First"}, f"{REFUSED}too big", failed=True)
    log.tool("ExitPlanMode", {}, "Approved", toolUseResult={"plan": "# Own", "isAgent": True})
    log.tool("ExitPlanMode", {"plan": "# Draft"}, "Approved", toolUseResult={"plan": PLAN})
    assert [entry.text for entry in entries(log) if entry.approved_plan] == [PLAN]


def test_a_setting_is_typed_but_is_not_the_task(machine, log):
    log.human(command("model", "opus")).human(command("triage", "41"))
    assert said(log) == ["/model opus", "/triage 41"]
    machine.hippo("ingest")
    assert machine.json("sessions")[0]["task"] == "/triage 41"


@pytest.mark.parametrize(
    ("result", "reason"),
    [
        (f"{REFUSED}not on Fridays\n\nor Mondays", "not on Fridays\n\nor Mondays"),
        (f"{REFUSED}ask Ines\n\nNote: The user's next message may matter.", "ask Ines"),
        ("Permission for this tool use was denied. The user said:\nask Ines", "ask Ines"),
        (
            f"{REFUSED}The user wants to talk.\n  Ask first.\n\n  Questions asked:\n"
            '- "Which?"\n  Answer: the old one\n- "When?"\n  (No answer provided)',
            "the old one",
        ),
        ("The user doesn't want to proceed with this tool use.", None),
        ("Exit code 1\nthe user said:\nnothing", None),
    ],
)
def test_only_the_reason_for_a_rejection_is_human(log, result, reason):
    found = entries(log.tool("Bash", {"command": "make deploy"}, result, failed=True))
    replies = [(entry.text, entry.tool_name) for entry in found if entry.origin == "human"]
    assert replies == ([(reason, "Bash")] if reason else [])


def test_a_file_that_holds_a_refusal_or_answers_is_not_human(log):
    log.read("a.txt", f"{REFUSED}no").tool("Quiz", {}, "ok", toolUseResult={"answers": {"Q": "A"}})
    assert said(log) == []


@pytest.mark.parametrize(
    ("tool", "result", "outcome"),
    [
        ("AskUserQuestion", "Answered", {"answers": {"Which?": 'the "old" one', "When?": ["May"]}}),
        (
            "AskUserQuestion",
            "Answered \ud83d",
            {
                "answers": {"Which?": 'the "old" one'},
                "annotations": {"Which?": {"notes": "May", "preview": "x = 1"}},
            },
        ),
        ("AskUserQuestion", 'Answered: "Which?"="the "old" one", "When?"="May". Go on.', None),
        ("mcp__host__AskUserQuestion", 'User responses:\n1. the "old" one\n2. May', None),
    ],
)
def test_answers_are_human_and_questions_are_not(log, tool, result, outcome):
    log.tool(tool, {"questions": [{"question": "Which?"}]}, result, toolUseResult=outcome)
    assert said(log) == ['the "old" one\nMay']
    assert said(log, "agent") == ["question: Which?"]
