"""Whichever tool Cursor or VS Code edits with, `why` finds the line and the work has landed."""

import json

import pytest

from support import working
from support.cursor_chats import CliChat, EditorChat, editor_store
from support.vscode import Chat, call, uri
from support.working import CART

OLD = "    retries = 3"
NEW = "    retries = retries_allowed_by(cart.payment_gateway, at_most=LARGEST_RETRY_COUNT)"
AFTER, FILE = CART.replace(OLD, NEW), "src/cart.py"
SKETCH = f"    # ... existing code ...\n{NEW}\n// ...existing code..."
PATCH = f"*** Begin Patch\n*** Update File: {FILE}\n@@\n-{OLD}\n+{NEW}\n*** End Patch"
DIFF = {"diff": {"chunks": [{"diffString": f"  def total_of(cart):\n- {OLD}\n+ {NEW}"}]}}
SNAPSHOTS = {"beforeContentId": "composer.content.a", "afterContentId": "composer.content.b"}
REPLACED = {"old_string": OLD, "new_string": NEW}


@pytest.fixture
def repo(machine):
    machine.env["VSCODE_APPDATA"] = str(machine.root / "applications")
    return working.begin(machine)


def assert_traced(repo, session, files=(FILE,)):
    working.commit(repo, {FILE: AFTER})
    work = working.work(repo, session)
    assert (work["files"], work["landed"]) == ([*files], True)
    assert [row["session"] for row in repo.json("why", FILE, "--line", "4")] == [session]
    assert [row["session"] for row in repo.json("why", FILE, "--line", "2")] == [None]
    assert "existing code" not in repo.hippo("show", "session", session).stdout


@pytest.mark.parametrize(
    ("tool", "given", "result"),
    [
        ("edit_file_v2", "", SNAPSHOTS),
        ("search_replace", "", DIFF),
        ("edit_file", json.dumps({"target_file": FILE, "code_edit": SKETCH}), None),
        ("MultiEdit", json.dumps({"file_path": FILE, "edits": [REPLACED]}), None),
        ("apply_patch", PATCH, None),
    ],
    ids=["snapshots", "diff", "sketch", "several", "patch"],
)
def test_cursors_editor(repo, tool, given, result):
    store = editor_store(repo.home)
    store.put("cursorDiskKV", "composer.content.a", CART)
    store.put("cursorDiskKV", "composer.content.b", AFTER.encode())
    chat = EditorChat(store, "c1", repo.project).human("Retry more often")
    chat.tool(tool, {"relativeWorkspacePath": FILE}, result, rawArgs=given)
    assert_traced(repo, "cursor-c1")


def test_cursors_cli(repo):
    chat = CliChat(repo.home, "c1", repo.project).human("Retry more often")
    chat.tool("EditNotebook", {"target_notebook": FILE, "cell_idx": 0, **REPLACED}, "Edited")
    assert_traced(repo, "cursor-c1")


def test_a_file_that_cursor_deleted(repo):
    CliChat(repo.home, "c1", repo.project).human("Drop it").tool("Delete", {"path": FILE}, "Gone")
    chat = EditorChat(editor_store(repo.home), "c2", repo.project).human("Drop it")
    chat.tool("delete_file", {"relativeWorkspacePath": "README.md"})
    working.commit(repo, {FILE: None, "README.md": None})
    assert [working.work(repo, id)["landed"] for id in ("cursor-c1", "cursor-c2")] == [True, True]


@pytest.fixture
def chat(repo):
    return Chat(repo.root / "applications/Code/User", folder=repo.project.as_uri()).ask("Retry")


@pytest.mark.parametrize(
    ("tool", "name"), [("insert_edit_into_file", "code"), ("edit_notebook_file", "newCode")]
)
def test_a_sketch_in_vs_code(repo, chat, tool, name):
    chat.end("Done.", call("a", tool, "Edited", filePath=FILE, **{name: SKETCH}))
    assert_traced(repo, "vscode-c1")


def test_replacements_in_several_files(repo, chat):
    replacements = [
        {"filePath": "README.md", "oldString": "# Shop", "newString": "# The shop"},
        {"filePath": FILE, "oldString": CART, "newString": AFTER},
    ]
    chat.end("Done.", call("a", "multi_replace_string_in_file", "Ok", replacements=replacements))
    repo.write(repo.project / "README.md", "# The shop\n")
    assert_traced(repo, "vscode-c1", ["README.md", FILE])


def test_an_edit_that_only_the_chat_shows(repo, chat):
    edit = {"kind": "textEditGroup", "uri": uri(repo.project / FILE)}
    chat.stream(edit | {"edits": [[]]}, edit | {"edits": [[{"text": f"\n{NEW}"}], []]}).cancel()
    assert_traced(repo, "vscode-c1")
