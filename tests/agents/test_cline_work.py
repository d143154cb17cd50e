"""Whether what Cline's and Roo Code's tasks wrote landed, and which lines are theirs."""

import json

import pytest

from hippo_core.work import Edit, edits_in
from support.cline_tasks import ROO, Task
from support.working import CART, VOUCHERS, begin, commit, listed

OLD = "    shipping = shipping_for(cart.address, cart.weight_in_grams)"
NEW = "    shipping = cheapest_carrier(cart.destination).quote(cart.parcels)"
PATH, CHANGED = "src/cart.py", CART.replace(OLD, NEW)
CLINES = f"------- SEARCH\n{OLD}\n=======\n{NEW}\n+++++++ REPLACE"
ROOS = f"<<<<<<< SEARCH\n:start_line:3\n-------\n{OLD}\n=======\n{NEW}\n>>>>>>> REPLACE"
FILES = "".join(
    f"<file>\n<path>{path}</path>\n<diff><content><![CDATA[\n{diff}\n]]></content></diff></file>"
    for path, diff in [("README.md", ROOS.replace(OLD, "# Shop").replace(NEW, "# A")), (PATH, ROOS)]
)
PROGRESS = "- [x] Find where the shipping is computed\n- [ ] Choose the cheapest of the carriers"
NUMBERED = "\n".join(f"{at} | {line}" for at, line in enumerate(CART.splitlines(), 1))
EDITS = {
    "replace_in_file": {"path": PATH, "diff": CLINES, "task_progress": PROGRESS},
    "apply_diff": {"path": PATH, "diff": ROOS.replace("\n", "\r\n")},
    "apply_diff of several files": {"args": FILES},
    "search_and_replace": {"path": PATH, "search": OLD, "replace": NEW},
    "search_and_replace of a list": {
        "path": PATH,
        "operations": json.dumps([{"search": OLD, "replace": NEW}]),
    },
    "insert_content": {"path": PATH, "content": NEW, "line": 3},
    "write_to_file": {"path": PATH, "content": CHANGED, "task_progress": PROGRESS},
    "write_file": {"path": PATH, "content": CHANGED, "line_count": 5},
}


@pytest.fixture
def task(machine):
    begin(machine)
    tasks = machine.home / f".config/Code/User/globalStorage/{ROO}/tasks"
    return Task(tasks, "1", "Ship more cheaply", machine.project, roo=True)


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_lands_and_only_its_lines_are_the_tasks(machine, task, edit):
    task.native("read_file", NUMBERED, path=PATH)
    task.tagged(edit.split()[0], "The content was saved.", **EDITS[edit])
    machine.hippo("ingest")
    assert listed(machine)["roo-1"]["landed"] is False
    commit(machine, {PATH: CHANGED, "README.md": "# A\n"})
    assert listed(machine)["roo-1"]["landed"] is True
    assert writers(machine, 3) == ["roo-1"]
    assert writers(machine, 2) == []


def test_each_replacement_of_a_call_has_its_line(machine, task):
    changes = {"retries = 3": "retries = 5", "weight_in_grams": "volume_in_litres"}
    edits = [{"new_text": new, "old_text": old} for old, new in changes.items()]
    task.native("search_and_replace", "The content was saved.", path=PATH, edits=edits)
    machine.hippo("ingest")
    changed = CART.replace("= 3", "= 5").replace("weight_in_grams", "volume_in_litres")
    commit(machine, {PATH: changed})
    assert [writers(machine, line) for line in (2, 3, 4)] == [[], ["roo-1"], ["roo-1"]]


def test_a_command_runs_in_the_folder_that_it_names(machine, task):
    for name, cwd in [("vouchers.py", "src"), ("top.py", None)]:
        command = f"cat > {name} <<'END'\n{VOUCHERS}END"
        task.native("execute_command", "Command executed.", command=command, cwd=cwd)
    machine.hippo("ingest")
    assert listed(machine)["roo-1"]["files"] == ["src/vouchers.py", "top.py"]


@pytest.mark.parametrize(
    ("call", "edit"),
    [
        ("/s/a.py\nnew_text: import os\ninsert_line: 1", Edit("/s/a.py", new="import os")),
        ("a.py\ncontent: x\n@@ y", Edit("/s/a.py", new="x\n@@ y", whole=True)),
    ],
)
def test_an_edits_text_is_all_that_it_wrote_and_no_more(call, edit):
    assert edits_in(call, ["/s/a.py"], "") == [edit]


def writers(machine, line):
    return [
        row["session"] for row in machine.json("why", PATH, "--line", str(line)) if row["session"]
    ]
