"""The manual stays in step with the code."""

import pkgutil
import re
import sys

import hippo_core
from hippo_core import hookspecs
from support.machine import REPOSITORY

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").rglob("*.md"))]


def test_generated_pages_are_current(machine):
    # In a process of its own: click caches a command's help flag as an earlier test left it.
    compare = (
        "import runpy, sys\n"
        "for page, text in runpy.run_path(sys.argv[1])['pages']().items():\n"
        "    print(page.name, page.read_text() == text)"
    )
    said = machine.run(sys.executable, "-c", compare, REPOSITORY / "docs/generate.py").stdout
    assert sorted(said.splitlines()) == ["commands.md True", "hooks.md True", "settings.md True"], (
        "run `make docs`"
    )


def test_every_hook_is_documented():
    page = (REPOSITORY / "docs/hooks.md").read_text()
    hooks = [name for name in vars(hookspecs) if name.startswith("hippo_")]
    assert [hook for hook in hooks if f"def {hook}(" not in page] == []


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


def anchors(page):
    prose = re.sub(r"^```.*?^```$", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)
    headings = re.findall(r"^#+ (.+)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_a_link_to_a_heading_finds_it():
    lost = [
        f"{page.name}: {file}#{anchor}"
        for page in (*PAGES, REPOSITORY / "CHANGELOG.md")
        for file, anchor in re.findall(r"\]\(([\w./-]*)#([^)]+)\)", page.read_text())
        if anchor not in anchors(page.parent / file if file else page)
    ]
    assert lost == []


def test_every_public_module_of_core_is_in_the_table_of_the_public_api():
    page = (REPOSITORY / "docs/architecture.md").read_text()
    table = page.partition("## Public API")[2].partition("\n## ")[0]
    modules = [found.name for found in pkgutil.iter_modules(hippo_core.__path__)]
    assert [name for name in modules if f"`{name}`" not in table] == []
