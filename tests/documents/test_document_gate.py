"""Documents in the gate: held for a person, corrected and never grown, one file behind links."""

import pytest

from hippo_core.app import Hippo
from hippo_core.gate import Gate, Submission, submit_texts
from support.documenting import GUIDE, RULES, change, documented, held, submit


@pytest.fixture
def docs(shop):
    return documented(shop)


def test_a_models_change_to_a_document_waits_and_can_be_traced_and_undone(docs):
    id = held(docs, change(docs, "CLAUDE.md", "Branch from `trunk`.", "Branch from `main`."))
    assert docs.read("CLAUDE.md") == RULES
    receipt = docs.hippo("review", "--approve", id).stdout.split()[-1].rstrip(".")
    assert "Branch from `main`." in docs.read("CLAUDE.md")
    assert docs.read(f".hippo/snapshots/{id}/CLAUDE.md") == RULES
    assert "CLAUDE.md" in docs.hippo("show", "receipt", receipt).stdout
    assert "not a note" not in docs.hippo("check").stdout
    docs.hippo("revert", receipt)
    assert docs.read("CLAUDE.md") == RULES


def test_a_note_that_changes_with_a_document_waits_with_it(docs):
    docs.write("notes/Git.md", "# Git\n\nWe merge into trunk once the checks are green.\n")
    changes = [
        change(docs, p, "trunk", "main", everywhere=True) for p in ("notes/Git.md", "CLAUDE.md")
    ]
    id = held(docs, *changes)
    assert "trunk" in docs.read("notes/Git.md")
    docs.hippo("review", "--approve", id)
    assert "trunk" not in docs.read("notes/Git.md") + docs.read("CLAUDE.md")


@pytest.mark.parametrize(
    "way", ["named", "linked", "linked as text", "linked from a package", "in a folder", "imported"]
)
def test_instructions_among_the_notes_wait_though_no_setting_lists_them(shop, way):
    note = "notes/team/Agents.md" if way == "named" else "notes/team/Habits.md"
    documented(shop, [])
    shop.write(note, RULES)
    shop.write("CLAUDE.md", f"Read @{note}.\n" if way == "imported" else "Be brief.\n")
    for folder in ("api", ".claude"):
        (shop.project / folder).mkdir(exist_ok=True)
    links = {
        "linked": ("AGENTS.md", note),
        "linked from a package": ("api/CLAUDE.md", f"../{note}"),
        "in a folder": (".claude/rules", "../notes/team"),
    }
    if way in links:
        (shop.project / links[way][0]).symlink_to(links[way][1])
    if way == "linked as text":
        shop.write("AGENTS.md", note)
    held(shop, change(shop, note, "Branch from `trunk`.", "Branch from `main`."))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("`small`, `large`", "`small`, `medium`, `large`"),
        ("| seed | fills the database |\n", ""),
        ("make serve PORT=80", "just serve --port 8080"),
        (GUIDE[GUIDE.index("## Running") :], ""),
        ("Sizes are `small`, `large`.", "Sizes come from `sizes.toml`, which each shop edits."),
    ],
)
def test_corrections_pass(docs, old, new):
    docs.hippo("review", "--approve", held(docs, change(docs, "docs/guide.md", old, new)))
    assert docs.read("docs/guide.md") == GUIDE.replace(old, new)


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [
        ("append", "", "Always rebase."),
        ("replace", "Branch from `trunk`.", "Branch from `main`.\n- Rebase."),
        ("replace", "Branch from `trunk`.", "Branch from `trunk`. Always rebase first."),
        ("replace", "Branch from `trunk`.", "Branch from `main`, " + "and then wait, " * 9),
    ],
)
def test_growth_is_refused(docs, kind, old, new):
    outcome = submit(docs, change(docs, "CLAUDE.md", old, new, kind=kind))
    assert (outcome.status, "document" in outcome.detail) == ("refused", True)


def test_a_model_changes_no_unlisted_file_and_starts_no_document(docs):
    docs.write("api/README.md", RULES)
    unlisted = change(docs, "api/README.md", "Branch from `trunk`.", "Branch from `main`.")
    assert submit(docs, unlisted).status == "refused"
    assert (
        submit(docs, change(docs, "docs/new.md", "", "# New\n", kind="create")).status == "refused"
    )


@pytest.mark.parametrize("as_text", [False, True])
def test_a_change_through_a_link_is_made_in_the_real_file(docs, as_text):
    link = docs.project / "AGENTS.md"
    link.write_text("CLAUDE.md") if as_text else link.symlink_to("CLAUDE.md")
    asked = change(docs, "CLAUDE.md", "trunk", "main", everywhere=True, through="AGENTS.md")
    docs.hippo("review", "--approve", held(docs, asked))
    assert "trunk" not in docs.read("CLAUDE.md")
    assert link.read_text() == "CLAUDE.md" if as_text else link.is_symlink()


def test_fixed_wording_changes_any_markdown_at_once_but_not_hippos_own(docs):
    app = Hippo()
    for path, status in [
        ("api/README.md", "applied"),
        (".cursor/rules/git.mdc", "applied"),
        ("CLAUDE.md", "applied"),
        (".hippo/personas/git.md", "refused"),
        ("notes/Session log.md", "refused"),
        ("api/git.py", "refused"),
    ]:
        docs.write(path, RULES)
        asked = change(docs, path, "trunk", "main", everywhere=True)
        assert Gate(app, app.workspace).submit(Submission((asked,), "t", "fixed")).status == status
        docs.write(path, RULES)
        options = {"seen": {path: RULES}, "pass_": "t", "wording": "fixed", "evidence": ()}
        outcome = submit_texts(app, app.workspace, {path: RULES.replace("trunk", "dev")}, **options)
        assert outcome.status == status
        if outcome.receipts:
            docs.hippo("revert", outcome.receipts[0])
        assert docs.read(path) == RULES
