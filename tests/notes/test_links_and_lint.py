import unicodedata

import pytest

from hippo_cli.lint import lint
from hippo_core.app import Hippo
from hippo_core.notes import NoteNames, link_targets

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


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ('[a](My%20plan.md#top "Title") [b](<Our plan.md>)', ["My plan.md", "Our plan.md"]),
        (
            "[a](Plan_(old).md) [`b`](/x/B.md:12) [![c](c.png)](C)",
            ["Plan_(old).md", "/x/B.md", "C"],
        ),
        ("[a][One] [`b`]\r\n\r\n[one]: A.md\r\n[`b`]: <B.md> 'T'\r\n[c]: C.md", ["A.md", "B.md"]),
        ("- item\n\n    [over two\n    lines](A.md)", ["A.md"]),
        ("`[a](A.md)` \\[b](B.md) <!-- [c](C.md) -->\n\n    [d](D.md)\n```\n[e](E.md)", []),
        ("[a](https://x.test/A.md) [b](//x.test/B.md) [c](#top) [d](d.py) [e](%00.md)", []),
        ("A footnote[^1]\n\n[^1]: A.md", []),
    ],
)
def test_markdown_links_are_found_as_markdown_reads_them(text, targets):
    assert link_targets(text) == targets


@pytest.mark.parametrize(
    ("target", "linked_from", "path"),
    [
        ("./Rota", "notes/team/A.md", "notes/team/Rota.md"),
        ("../Rota", "notes/team/A.md", "notes/Rota.md"),
        ("/Rota", "notes/team/A.md", "notes/Rota.md"),
        ("/notes/team/Rota.md", "notes/A.md", "notes/team/Rota.md"),
        ("Rota.md", "notes/team/A.md", "notes/team/Rota.md"),
        ("./README", "notes/A.md", None),
        ("README.md", "", None),
        ("team/README.md", "", "notes/team/README.md"),
    ],
)
def test_a_path_leads_from_the_note_or_the_root(machine, workspace, target, linked_from, path):
    for file in ("notes/Rota.md", "notes/team/Rota.md", "notes/team/README.md", "README.md"):
        machine.write(file, "Text")
    assert NoteNames(workspace).resolve(target, linked_from) == path


def test_lint_reports_only_markdown_links_that_lead_nowhere(machine, workspace):
    for file in ("README.md", "src/pay.py", "notes/img/a b.png", ".github/Guide.md"):
        machine.write(file, "Text")
    good = "../README.md ../src/pay.py#L3 img/a%20b.png ../.github/Guide.md /a.png ../../B.md"
    links = (f"[x]({place})" for place in (*good.split(), "Gone.md", "img/gone.png"))
    machine.write("notes/A.md", " ".join(links))
    assert lint(workspace) == [
        "notes/A.md: the link to Gone.md leads to no single note",
        "notes/A.md: the link to img/gone.png leads to no single file",
    ]


def test_check_passes_templates_and_no_other_note(shop):
    settings = {
        "notes/.obsidian/templates.json": '\ufeff{"folder": "Forms/"}',
        "notes/.obsidian/daily-notes.json": '{"folder": "Days", "template": "Day"}',
        "notes/.obsidian/zk-prefixer.json": "{cut",
        ".obsidian/plugins/templater-obsidian/data.json": '{"templates_folder": "notes/Moulds"}',
    }
    for path, text in settings.items():
        shop.write(path, text)
    for name in ("Forms/Call", "Day", "Moulds/deep/Week", "_templates/Month", "Days/Monday"):
        shop.write(f"notes/{name}.md", "---\nmade: {{date}} {{time}}\n---\n[[<% tp.file.title %>]]")
    found = {row["path"] for row in shop.json("check", code=1)}
    assert {path for path in found if path.startswith("notes/")} == {"notes/Days/Monday.md"}


def test_a_handoff_is_filed_under_the_note_of_a_markdown_link(shop):
    handoff = (
        "Refunds now wait a day, as [the payments note][pay] explains.\n\n"
        "See [the long page about payments](Payments.md).\n\n"
        f"[pay]: <{shop.project}/notes/Payments.md>"
    )
    shop.transcript("s1").human("When do refunds go out?").agent(handoff)
    shop.hippo("session", "end", "--session", "s1", "--handoff", "-", stdin=handoff)
    shop.hippo("dream", "--offline")
    filed = shop.read("notes/Payments.md")
    assert "Refunds now wait a day" in filed and "the long page" not in filed
