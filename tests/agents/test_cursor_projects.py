"""A chat in Cursor's editor has its folder wherever that is recorded, so `exclude` holds."""

import json

import pytest

from hippo_agents.cursor.source import CursorSource
from support.cursor_chats import EditorChat, TranscriptFile, editor_store
from support.databases import Store

SOURCE = CursorSource()
CONTAINER = f"dev-container+{b'/shop'.hex()}"


@pytest.fixture
def store(machine):
    return editor_store(machine.home)


def window(machine, store, text):
    folder = store.path.parents[1] / "workspaceStorage/ab12"
    machine.write(folder / "workspace.json", text)
    return folder


def read(machine):
    [found] = SOURCE.discover(machine.home / ".config/Cursor/User/globalStorage")
    return SOURCE.read(found, None)


@pytest.mark.parametrize(
    "listed",
    [
        {"agentLocation": {"environment": {"uri": {"fsPath": "/shop"}}}},
        {"trackedGitRepos": [{"repoPath": "/shop"}]},
        {"workspaceIdentifier": {"uri": {"fsPath": "/workspaces/app", "authority": CONTAINER}}},
    ],
)
def test_the_list_names_the_folder(machine, store, listed):
    store.put("composerHeaders", "c1", listed)
    EditorChat(store, "c1").human("Go").tool("read_file_v2", {"targetFile": "a.py"})
    chunk = read(machine)
    assert (chunk.session.cwd, chunk.entries[1].reads) == ("/shop", ("/shop/a.py",))


def test_of_several_folders_the_first_is_the_project(machine, store):
    listing = machine.root / "both.code-workspace"
    listing.write_text('{"folders": [{"path": "café menu"}, {"path": "till"}]}', "utf-8")
    window(machine, store, json.dumps({"workspace": listing.as_uri()}))
    store.run("ALTER TABLE composerHeaders ADD workspaceId TEXT")
    store.put("composerHeaders", "c1", {}, "ab12")
    EditorChat(store, "c1").human("Go")
    assert read(machine).session.cwd == str(machine.root / "café menu")


@pytest.mark.parametrize("name", ["workspace.json", "state.vscdb"])
def test_chats_wait_while_their_folder_cannot_be_read(machine, store, name):
    folder = window(machine, store, '{"folder": "file:///shop"}')
    listed = {"allComposers": [{"composerId": "c1"}, {"composerId": "c2"}]}
    Store(folder / "state.vscdb", "cursor_editor.sql").put(
        "ItemTable", "composer.composerData", listed
    )
    for id, cwd in (("c1", None), ("c2", None), ("c3", "/till")):
        EditorChat(store, id, cwd).human(f"Go, {id}")
    whole = (folder / name).read_bytes()
    (folder / name).write_bytes(whole[: len(whole) // 2])
    assert machine.hippo("ingest").stderr.count(f"ab12/{name}") == 1
    assert [session["id"] for session in machine.json("sessions")] == ["cursor-c3"]
    (folder / name).write_bytes(whole)
    assert not machine.hippo("ingest").stderr
    assert sorted(s["cwd"] for s in machine.json("sessions")) == ["/shop", "/shop", "/till"]


@pytest.mark.parametrize("excluded_first", [True, False])
def test_a_transcript_of_a_deleted_folder_is_excluded_by_its_dashed_name(machine, excluded_first):
    private = machine.root / "Café menu"
    TranscriptFile(machine.home, "a", private / "api").human("Price the espresso")
    TranscriptFile(machine.home, "b", machine.root / "Cafeteria").human("Price the soup")
    if not excluded_first:
        machine.hippo("ingest")
    machine.hippo("config", "set", "exclude", json.dumps([str(private)]))
    machine.hippo("ingest")
    assert [session["id"] for session in machine.json("sessions")] == ["cursor-b"]
