import unicodedata

import pytest

from hippo_cli.lint import lint
from hippo_core.app import Hippo
from hippo_core.notes import NoteNames

CAFE = unicodedata.normalize("NFD", "notes/Café.md")


@pytest.fixture
def workspace(machine):
    machine.write(".hippo/hippo.toml", "")
    return Hippo().require_workspace()


def test_a_note_is_a_visible_markdown_file_in_the_notes_folder(machine, workspace):
    others = ["README.md", "notes-old/A.md", "notes/.trash/A.md", "notes/.A.md", "notes/A.txt"]
    for path in ("notes/A.md", "notes/deep/B.MD", "notes/Session log.md", *others):
        machine.write(path, "Text")
    (machine.project / "notes/Link.md").symlink_to(machine.project / "README.md")
    assert workspace.note_paths() == ["notes/A.md", "notes/deep/B.MD"]


@pytest.mark.parametrize(
    ("target", "linked_from", "path"),
    [
        ("CAFÉ", "", CAFE),
        ("v1.2", "", "notes/api/v1.2.md"),
        ("api/Setup", "", "notes/api/Setup.md"),
        ("notes/web/setup.md", "", "notes/web/Setup.md"),
        ("Setup", "", None),
        ("Setup", "notes/api/v1.2.md", "notes/api/Setup.md"),
        ("../web/Setup", "notes/api/v1.2.md", "notes/web/Setup.md"),
        ("web/v1.2", "", None),
        ("../README", "", None),
    ],
)
def test_a_link_resolves_by_path_else_by_a_unique_name(
    machine, workspace, target, linked_from, path
):
    for file in (
        CAFE,
        "notes/api/v1.2.md",
        "notes/api/Setup.md",
        "notes/web/Setup.md",
        "README.md",
    ):
        machine.write(file, "Text")
    assert NoteNames(workspace).resolve(target, linked_from) == path


def test_lint_names_each_finding_and_goes_on_past_a_bad_note(machine, workspace):
    machine.write("notes/A.md", "Fine\nCafé".encode("cp1252"))
    machine.write("notes/B.md", "---\ntitle: a: b\n---\n[[Nowhere|there]]")
    machine.write("notes/C.md", "---\nreview_after: 2026-03-13\nsources: src/gone.py:12\n---\n")
    machine.write("notes/D.md", "x" * (3 << 20))
    assert lint(workspace) == [
        "notes/A.md is not UTF-8 (line 2); save it as UTF-8",
        "notes/B.md: front matter is not valid YAML on line 2: "
        "mapping values are not allowed in this context",
        "notes/B.md: [[Nowhere]] leads to no single note",
        "notes/C.md: review was due on 2026-03-13",
        "notes/C.md: its source src/gone.py:12 is gone",
        "notes/D.md is over 2 MiB; split it",
    ]


def test_lint_leaves_sound_notes_alone(machine, workspace):
    machine.write("src/pay.py", "")
    machine.write("notes/img/flow.png", "")
    sources = "[./src/pay.py#L3, src/, 'src/*.py', 'https://example.com/a', a call with the bank]"
    keys = f"review_after: 2026-03-14\nsources: {sources}"
    machine.write("notes/A.md", f"---\n{keys}\n---\n[[a#Top]] ![[flow.png]] `[[Nowhere]]`")
    assert lint(workspace) == []
