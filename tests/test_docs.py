"""The manual stays in step with the code."""

import re
import runpy

from hippo_core import hookspecs
from support.machine import REPOSITORY

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").rglob("*.md"))]


def test_generated_pages_are_current():
    pages = runpy.run_path(str(REPOSITORY / "docs/generate.py"))["pages"]()
    assert {page.name for page in pages} == {"commands.md", "settings.md"}
    stale = [page.name for page, text in pages.items() if page.read_text() != text]
    assert not stale, "run `make docs`"


def test_every_hook_is_documented():
    page = (REPOSITORY / "docs/architecture.md").read_text()
    hooks = [name for name in vars(hookspecs) if name.startswith("hippo_")]
    assert [hook for hook in hooks if f"`{hook}`" not in page] == []


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    links = {
        page: {
            (page.parent / target).resolve()
            for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
        }
        for page in PAGES
    }
    assert [target for found in links.values() for target in found if not target.exists()] == []
    assert set((REPOSITORY / "docs").resolve().glob("*.md")) <= links[PAGES[0]]
