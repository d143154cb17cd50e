"""Which files are taken for documents, and how `hippo init` lists them."""

import tomllib

import pytest

from hippo_core.app import Hippo
from hippo_core.notes import find_documents

CHOSEN = [
    ".claude/skills/changelog/SKILL.md",
    ".cursor/rules/style.mdc",
    ".cursorrules",
    ".github/CONTRIBUTING.md",
    ".github/copilot-instructions.md",
    "CLAUDE.md",
    "Readme.md",
    "api/agents.md",
    "docs/Café menu.md",
    "docs/spec/wire.md",
    "docs/templates.md",
    "examples/basic/README.md",
    "lore/style.md",
    "site/src/docs/start.mdx",
    "tests/README.md",
    "web/DESIGN.md",
]
PASSED_OVER = [
    ".claude/worktrees/x/CLAUDE.md",
    ".github/ISSUE_TEMPLATE/bug.md",
    ".github/pull_request_template.md",
    "CHANGELOG.md",
    "CODE_OF_CONDUCT.md",
    "LICENSE.md",
    "docs/adr/0001-queue.md",
    "docs/logo.png",
    "examples/basic/repo/CLAUDE.md",
    "node_modules/left/README.md",
    "prompts/judge.md",
    "tests/fixtures/README.md",
    "tests/repos/a/docs/page.md",
    "third_party/zip/README.md",
]


def lay_out(machine, *paths):
    for path in paths:
        machine.write(path, "# A page\n\nIt says something.\n")


def setting(machine):
    return tomllib.loads(machine.read(".hippo/hippo.toml")).get("documents")


@pytest.mark.parametrize("has_git", [True, False])
def test_what_is_found(machine, has_git):
    lay_out(machine, *CHOSEN, *PASSED_OVER, "other/README.md")
    machine.write("CLAUDE.md", "Keep to @lore/style.md, and not to `@prompts/judge.md`.\n")
    machine.write("GEMINI.md", "CLAUDE.md")
    (machine.project / "AGENTS.md").symlink_to("CLAUDE.md")
    machine.git("init", "-q", "other")
    if has_git:
        machine.git("init", "-q")
    assert find_documents(Hippo(), machine.project) == CHOSEN


def test_what_git_ignores_is_left_out_unless_it_is_tracked(machine):
    lay_out(machine, "app/CLAUDE.md", "app/CLAUDE.local.md", "app/docs/a.md", "app/docs/made/b.md")
    machine.git("init", "-q")
    machine.write(".gitignore", "CLAUDE*.md\nmade/\n")
    machine.git("add", "-f", "app/CLAUDE.md")
    machine.git("commit", "-qm", "Add the rules")
    assert find_documents(Hippo(), machine.project / "app") == ["CLAUDE.md", "docs/a.md"]


def test_a_linked_folder_is_found_by_its_real_path(machine):
    lay_out(machine, "site/pages/a.md", "lore/b.md", ".claude/commands/ship.md")
    (machine.project / "docs").symlink_to("site/pages")
    machine.write(".claude/rules", "../lore")
    found = [".claude/commands/ship.md", "lore/b.md", "site/pages/a.md"]
    assert find_documents(Hippo(), machine.project) == found


def test_init_writes_a_short_list_that_covers_new_docs(machine):
    lay_out(machine, "CLAUDE.md", "CHANGELOG.md", "docs/a.md", "docs/b/c.md", "docs/adr/1.md")
    lay_out(machine, *(f"packages/{name}/README.md" for name in "abc"))
    lay_out(machine, "docs/notes/Plain.md", "docs/notes/AGENTS.md")
    said = machine.hippo("init", "--notes-dir", "docs/notes").stdout
    assert "to cover 7 documents: CLAUDE.md, docs, " in said
    listed = ["CLAUDE.md", "docs", "!docs/adr", "docs/notes/AGENTS.md", "packages/*/README.md"]
    assert setting(machine) == listed
    workspace = Hippo().workspace
    assert workspace.is_document("docs/new.md")
    assert not workspace.is_document("docs/notes/Plain.md")


def test_init_fills_the_setting_later_and_never_overwrites_it(machine):
    machine.hippo("init")
    assert setting(machine) is None
    lay_out(machine, "README.md")
    assert "README.md" in machine.hippo("init").stdout
    assert setting(machine) == ["README.md"]
    machine.hippo("config", "set", "documents", "[]")
    assert "nothing to change" in machine.hippo("init").stdout
    assert setting(machine) == []


def test_doctor_tells_of_an_instruction_file_that_came_later(machine):
    def told():
        return machine.hippo("doctor").stdout

    machine.hippo("init")
    lay_out(machine, "CLAUDE.md")
    assert "documents lacks CLAUDE.md, which agents obey; run `hippo init`" in told()
    machine.hippo("init")
    lay_out(machine, "app/AGENTS.md")
    assert "documents lacks app/AGENTS.md, which agents obey; add to it" in told()
    for listed in ('["CLAUDE.md", "!app"]', "[]"):
        machine.hippo("config", "set", "documents", listed)
        assert "documents lacks" not in told()
