"""What the setting `documents` covers."""

import json

import pytest

from hippo_core.app import Hippo
from hippo_core.notes import read_document

FILES = [
    "README.md",
    "docs/a.md",
    "docs/deep/b.MDX",
    "docs/logo.png",
    "docs/.cache/c.md",
    "docs/node_modules/d.md",
    "docs/other/.git",
    "docs/other/e.md",
    "api/CLAUDE.md",
    "api/.cursor/rules/f.mdc",
    ".github/copilot-instructions.md",
]


def listed(shop, *entries):
    shop.hippo("config", "set", "documents", json.dumps(entries))
    return Hippo().workspace.document_paths()


@pytest.mark.parametrize(
    ("entries", "paths"),
    [
        (["./docs/"], ["docs/a.md", "docs/deep/b.MDX"]),
        (["docs", "!docs/deep"], ["docs/a.md"]),
        (["*.md", "gone.md"], ["README.md"]),
        (["**/CLAUDE.md"], ["api/CLAUDE.md"]),
        (["*/.cursor/rules", ".github"], [".github/copilot-instructions.md", FILES[-2]]),
        (["**/*.md"], ["README.md", "api/CLAUDE.md", "docs/a.md"]),
        (["notes/Pay*"], ["notes/Payments.md"]),
    ],
)
def test_files_folders_and_globs(shop, entries, paths):
    for path in FILES:
        shop.write(path, "# A page\n")
    assert listed(shop, *entries) == paths


@pytest.mark.parametrize("entry", ["../x.md", "/etc", "~/x.md", ".git", "a/.HIPPO/b", "!", "!.."])
def test_an_entry_stays_inside(shop, entry):
    result = shop.hippo("config", "set", "documents", json.dumps([entry]), code=1)
    assert "inside the workspace" in result.stderr


def test_links_are_one_file_and_never_lead_out(shop):
    shop.write("CLAUDE.md", "# Rules\n")
    shop.write("GEMINI.md", "CLAUDE.md")
    shop.write("site/pages/a.md", "# A page\n")
    (shop.home / "private.md").write_text("# Private\n")
    links = {
        "AGENTS.md": "CLAUDE.md",
        "docs": "site/pages",
        "out.md": shop.home / "private.md",
        "outside": shop.home,
        "own": ".hippo",
        "loop.md": "loop.md",
    }
    for name, target in links.items():
        (shop.project / name).symlink_to(target)
    assert listed(shop, "GEMINI.md", *links) == ["CLAUDE.md", "site/pages/a.md"]
    workspace = Hippo().workspace
    assert read_document(workspace, "AGENTS.md").path == "CLAUDE.md"
    assert read_document(workspace, "out.md") is None
