"""The tasks of Roo Code and of Cline's older extension."""

import json
import shutil

import pytest

from hippo_agents.cline.source import ClineSource
from hippo_agents.roo.source import RooSource
from hippo_core.history import asks_hippo
from hippo_core.jsonl import transcript_at
from support.cline_tasks import CLINE, ROO, Task, text

ROO_RAN = "Command executed in terminal within working directory '/shop'. "


def read(task, source=None):
    return (source or ClineSource()).read(transcript_at(task.folder / "ui_messages.json"), None)


def test_a_conversation_is_put_together_from_both_files(tmp_path):
    task = Task(tmp_path, "1", "Round the total in @/cart.py")
    task.reply(
        "<thinking>Try <read_file></thinking>I have a question.\n"
        "<ask_followup_question><question>Which currency?</question></ask_followup_question>"
    )
    task.show({"question": "Which currency?", "selected": "Euro"}, ask="followup")
    task.send(text("[ask_followup_question for 'x'] Result:\n<answer>\nEuro\n</answer>"))
    switched = "[The user has switched to ACT MODE, so you may now proceed with the task.]"
    task.tagged("plan_mode_respond", switched, response="Round once")
    task.reply("<execute_command>\n<command>rm cart.py</command>\n</execute_command>")
    task.feedback("Keep that file")
    task.send(text("[execute_command for 'rm'] Result:"), text("The user denied this operation."))
    task.tagged("summarize_task", "This session is being continued", context="A summary")
    task.reply("<attempt_completion><result>It is rounded.")
    chunk = read(task)
    assert [(e.role, e.origin, e.text) for e in chunk.entries] == [
        ("user", "human", "Round the total in @/cart.py"),
        ("assistant", "agent", "I have a question."),
        ("assistant", "agent", "Which currency?"),
        ("user", "human", "Euro"),
        ("assistant", "agent", "Round once"),
        ("user", "agent", "Round once"),
        ("tool_use", "agent", "rm cart.py"),
        ("user", "human", "Keep that file"),
        ("tool_result", "system", "The user denied this operation."),
        ("assistant", "agent", "It is rounded."),
    ]
    assert chunk.entries[5].approved_plan
    info = chunk.session
    assert (info.id, info.cwd, info.input_tokens, info.output_tokens) == (
        "cline-1",
        "/shop",
        500,
        25,
    )


@pytest.mark.parametrize("form", [Task.tagged, Task.native])
@pytest.mark.parametrize(
    ("result", "outcome"),
    [
        ("Command executed.\nOutput:\nError: 0 found", ("tool", False)),
        (f"{ROO_RAN}Exit code: 0\nOutput:\nCommand failed with exit code 1.", ("tool", False)),
        ("Command failed with exit code 2.\nOutput:\nno rule", ("tool", True)),
        (f"{ROO_RAN}Command execution was not successful.\nExit code: 2", ("tool", True)),
        ('{"status":"approved","feedback":"Go"}\n\n{"status":"error"}', ("tool", True)),
        ("The tool execution failed with the following error:", ("tool", True)),
        ('{"status":"denied","feedback":"No"}', ("system", False)),
        ("Task was interrupted before this tool call could be completed.", ("system", False)),
    ],
)
def test_the_wording_tells_how_a_call_ended(tmp_path, form, result, outcome):
    task = form(Task(tmp_path, "1", "Build it"), "execute_command", result, command="make")
    _, _, ended = read(task).entries
    assert (ended.origin, ended.failed) == outcome


def test_files_and_hippos_own_tools(tmp_path):
    task = Task(tmp_path, "1", "Round the total", roo=True)
    task.tagged(
        "read_file", "…", args="<file><path>a.py</path></file><file><path>b.py</path></file>"
    )
    task.native("read_file", "…", files=[{"path": "c.py"}])
    task.tagged("write_to_file", "…", path="d.xml", content="<path>e.py</path>")
    task.tagged("use_mcp_tool", "…", server_name="hippo", tool_name="recall", arguments='{"q": 1}')
    task.native("mcp--hippo--recall", "…", q=1)
    task.show({"serverName": "hippo", "toolName": "recall"}, say="use_mcp_server")
    task.native("cX3f9a0mcp0recall", "…", q=1)
    calls = [entry for entry in read(task).entries if entry.role == "tool_use"]
    assert [(call.reads, call.edits) for call in calls[:3]] == [
        (("/shop/a.py", "/shop/b.py"), ()),
        (("/shop/c.py",), ()),
        ((), ("/shop/d.xml",)),
    ]
    assert [(asks_hippo(call), call.text) for call in calls[3:]] == [(True, "q: 1")] * 3


def test_a_subtask_of_roo_has_its_parent_and_no_persons_task(tmp_path):
    task = Task(tmp_path, "child", "Survey the modules", roo=True).feedback("Skip the tests")
    summary = {"workspace": "/other", "parentTaskId": "top"}
    (task.folder / "history_item.json").write_text(json.dumps(summary))
    chunk = read(task, RooSource())
    assert [entry.origin for entry in chunk.entries] == ["agent", "human"]
    assert (chunk.session.parent, chunk.session.cwd) == ("roo-top", "/other")
    assert not list(ClineSource().discover(tmp_path)) and list(RooSource().discover(tmp_path))


def test_with_several_folders_open_clines_list_names_the_project(tmp_path, machine):
    task = Task(tmp_path / "tasks", "1", "Round the total", "Primary: shop")
    listed = [{"id": "1", "cwdOnTaskInitialization": "/shop"}]
    machine.write(tmp_path / "state/taskHistory.json", json.dumps(listed))
    assert read(task).session.cwd == "/shop"


def test_condensing_and_a_second_editor_double_nothing(machine):
    tasks = machine.home / f".config/Cursor/User/globalStorage/{ROO}/tasks"
    task = Task(tasks, "a1", "Round the total", machine.project, roo=True)
    task.tagged("execute_command", "[main 1a2b3c4] Round it", command="git commit -am 'Round it'")
    task.reply("It is rounded.")
    shutil.copytree(tasks, machine.home / f".config/Code/User/globalStorage/{ROO}/tasks")
    machine.hippo("ingest")
    task.sent[1:3] = [task.sent[1] | {"content": "A summary", "isSummary": True}]
    task.feedback("Now the tax")
    machine.hippo("ingest")
    turns = machine.json("show", "session", "roo-a1")
    assert [turn["origin"] for turn in turns] == ["human", "agent", "tool", "agent", "human"]
    assert "1a2b3c4" in machine.hippo("recall", "round").stdout


def test_a_damaged_task_is_named_and_read_once_it_is_whole(machine):
    tasks = machine.home / f".config/Code/User/globalStorage/{CLINE}/tasks"
    Task(tasks, "1", "Round the total", machine.project)
    torn = Task(tasks, "2", "Now the tax", machine.project)
    (torn.folder / "api_conversation_history.json").write_text('[{"role": ')
    assert "not JSON" in machine.hippo("ingest").stderr
    assert [each["id"] for each in machine.json("sessions")] == ["cline-1"]
    torn.shown.append({"ts": None})
    torn.save()
    machine.hippo("ingest")
    assert len(machine.json("sessions")) == 2
