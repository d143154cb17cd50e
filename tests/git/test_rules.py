"""What `hippo init` tells git, checked with git itself."""

import pytest

RULE_FILES = (".gitignore", ".gitattributes", ".hippo/.gitignore")


def ignored(machine, *paths):
    listed = machine.git("check-ignore", "-z", "--stdin", stdin="\0".join(paths), code=None)
    return listed.stdout.split("\0")[:-1]


def merged_by_hippo(machine, *paths):
    fields = machine.git("check-attr", "-z", "merge", "--", *paths).stdout.split("\0")
    return [path for path, value in zip(paths, fields[2::3], strict=True) if value == "hippo"]


def test_the_rules_are_written_before_there_is_a_repository(machine):
    said = machine.hippo("init").stdout
    assert ".gitattributes" in said
    assert machine.read(".gitignore") == "/notes/Session log.md\n.hippo-*.tmp\n"
    assert machine.read(".gitattributes") == "/notes/**/*.md merge=hippo\n"

    machine.git("init")
    folders = [f".hippo/{name}/x.json" for name in ("sessions", "snapshots", "reports", "local")]
    personal = [*folders, ".hippo/dream-state.json", "notes/Session log.md"]
    shared = [".hippo/hippo.toml", ".hippo/receipts/x.json", ".hippo/proposals/x.json"]
    assert ignored(machine, *personal, *shared, "notes/a.md") == personal


@pytest.mark.parametrize(
    ("folder", "lookalike"),
    [
        ("team notes", "team"),
        ("docs/[wip] *?", "docs/w ab"),
        ("[a]", "a"),
        ('#1 "Übung"!', "other"),
    ],
)
def test_a_folders_name_is_taken_literally(machine, folder, lookalike):
    machine.git("init")
    machine.hippo("init", "--notes-dir", folder)
    log = f"{folder}/Session log.md"
    assert ignored(machine, log, f"{lookalike}/Session log.md", f"sub/{log}") == [log]
    notes = [f"{folder}/a.md", f"{folder}/deep/er/a.md"]
    assert merged_by_hippo(machine, *notes, f"{lookalike}/a.md", f"{folder}/a.py") == notes


def test_notes_may_fill_the_workspace(machine):
    machine.git("init")
    machine.hippo("init", "--notes-dir", ".")
    assert ignored(machine, "Session log.md", "sub/Session log.md") == ["Session log.md"]
    assert merged_by_hippo(machine, "a.md", "sub/a.md", "a.py") == ["a.md", "sub/a.md"]


def test_only_missing_lines_are_added_in_the_files_own_style(machine):
    machine.write(".gitignore", b"# caf\xe9\r\n*.log")
    machine.write(".gitattributes", "\ufeff/notes/**/*.md merge=hippo \r\n")
    machine.write(".hippo/.gitignore", "\ufeffreports/\r\n\r\nmine\r\nsessions/\r\n")
    machine.hippo("init")
    written = [(machine.project / name).read_bytes() for name in RULE_FILES]
    assert written == [
        b"# caf\xe9\r\n*.log\r\n/notes/Session log.md\r\n.hippo-*.tmp\r\n",
        b"\xef\xbb\xbf/notes/**/*.md merge=hippo \r\n",
        b"\xef\xbb\xbfreports/\r\n\r\nmine\r\nsessions/\r\n"
        b"snapshots/\r\nlocal/\r\ncatalog/\r\ndream-state.json\r\n",
    ]
    assert ".gitignore" not in machine.hippo("init").stdout
    assert [(machine.project / name).read_bytes() for name in RULE_FILES] == written


def test_a_file_that_git_cannot_read_is_left_alone(machine):
    saved = "*.log\r\n".encode("utf-16")
    file = machine.write(".gitignore", saved)
    assert ".gitignore is UTF-16" in machine.hippo("init").stderr
    assert file.read_bytes() == saved
