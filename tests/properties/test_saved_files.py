"""Files as people and Windows save them give the clean result or a message with the cause."""

import shutil
import unicodedata

import pytest

from hippo_cli.initialising import init_workspace
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.history import ingest
from hippo_core.notes import NoteNames, front_matter, read_note
from hippo_facts.checks import check_notes
from hippo_facts.entity import parse_entity
from hippo_facts.splicing import put
from hippo_packs.checking import check
from hippo_packs.contents import content_hash, read_folder
from hippo_recall.recall import recall
from support.machine import REPOSITORY

NOTE = "---\ntype: item\nfacts:\n  colour:\tred\n---\n# Till\n\nThe café opens at six.\n"
READABLE = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "all of Notepad": lambda text: text.rstrip().replace("\n", "\r\n").encode("utf-8-sig"),
    "NFD": lambda text: unicodedata.normalize("NFD", text).encode(),
}
FOREIGN = {
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 without a BOM": lambda text: text.replace("é", "e").encode("utf-16-le"),
    "cp1252": lambda text: text.encode("cp1252", "replace"),
}


@pytest.fixture
def workspace(machine):
    init_workspace(Hippo(), machine.project)
    return Hippo().require_workspace()


@pytest.mark.parametrize("way", READABLE)
def test_notes_and_settings_read_the_same(machine, workspace, way):
    save = READABLE[way]
    path = save("notes/items/Café.MD").decode("utf-8-sig")
    machine.write(path, save(NOTE))
    machine.write("notes/_hippo/config.yaml", save("version: 1\n"))
    # TOML forbids a CR alone.
    settings = "# Café\nentry_note = 'notes\\items\\Till.md'\n"
    machine.write(".hippo/hippo.toml", settings if way == "CR" else save(settings))
    workspace = Hippo().require_workspace()
    assert workspace.settings.entry_note == "notes/items/Till.md"
    names = NoteNames(workspace)
    assert {names.resolve(name) for name in ("café", "items/Café.md", "items\\Café")} == {path}
    note = read_note(workspace, path)
    assert (note.title, front_matter(note).type) == ("Till", "item")
    facts = parse_entity(put(note, ["facts", "size"], "four"), "item").facts
    assert {name: fact.value for name, fact in facts.items()} == {"colour": "red", "size": "four"}
    assert [row.status for row in check_notes(workspace)] == ["ok"]
    assert path in repr(recall(Hippo(), "café opens"))


@pytest.mark.parametrize("way", FOREIGN)
def test_another_encoding_is_named(machine, workspace, way):
    save = FOREIGN[way]
    machine.write("notes/Till.md", save(NOTE))
    with pytest.raises(HippoError, match=r"Till\.md.*save it as UTF-8"):
        read_note(workspace, "notes/Till.md")
    machine.write(".hippo/hippo.toml", save("# Café, 5 €\n"))
    with pytest.raises(HippoError, match=r"hippo\.toml.*save it as UTF-8"):
        Hippo().require_workspace()


def test_a_pack_is_the_same_pack(machine):
    folder = shutil.copytree(REPOSITORY / "packs/adr-status", machine.root / "adr-status")
    files = read_folder(folder).files
    for way in ("BOM", "CRLF", "CR", "all of Notepad", "UTF-16"):
        for path, text in files.items():
            (folder / path).write_bytes((READABLE | FOREIGN)[way](text))
        pack = check(read_folder(folder))
        assert any("save it as UTF-8" in e.problem for e in pack.errors) == (way == "UTF-16")
        assert way == "UTF-16" or not pack.errors
        assert way not in ("BOM", "CRLF", "CR") or content_hash(pack.files) == content_hash(files)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be"])
def test_a_transcript_that_powershell_copied_is_named(machine, encoding):
    log = machine.transcript("s1").human("The café opens at six").agent("Noted.").path
    log.write_bytes(log.read_text().encode(encoding))
    warnings = []
    report = ingest(Hippo(None, warnings.append))
    assert "UTF-16" in f"{warnings} {report}"
    log.write_bytes(log.read_bytes().decode(encoding).encode())
    assert ingest(Hippo()).turns == 2
