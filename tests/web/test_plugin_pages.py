"""The manual's example plugin works as written, with its page, settings, data and hook."""

import re

import pytest

from support.machine import REPOSITORY

MANUAL = (REPOSITORY / "docs/plugins.md").read_text()


def block(holding):
    [found] = [b for b in re.findall(r"^```\w+\n(.*?)^```$", MANUAL, re.M | re.S) if holding in b]
    return found


@pytest.fixture
def pager(shop, install):
    hooks = ("hippo_settings", "hippo_stored_data", "hippo_pages", "hippo_hookspecs")
    package = (
        install("pager", "\n".join(block(f"def {hook}(") for hook in hooks)).parent / "hippo_pager"
    )
    for path, text in {
        "__init__.py": "",
        "page.py": block("@view("),
        "templates/pager.html": block("{% extends"),
        "static/pager.css": "h1 { color: red; }",
    }.items():
        (package / path).parent.mkdir(exist_ok=True)
        (package / path).write_text(text)
    return package


def test_its_page_joins_the_menu_and_answers(shop, pager, dashboard):
    board = dashboard()
    home = board.get("/")
    assert home.index('href="/health"') < home.index('href="/pager"')
    assert "Nobody is on call." in home
    answer = board.post("/pager", who="<b>Ada</b>")
    assert "Paged." in answer and "&lt;b&gt;Ada" in answer
    question = board.post("/pager/clear")
    assert "&lt;b&gt;Ada" in question and "Ada" in board.get("/pager")
    assert "Ada" not in board.confirm(question)
    assert "color: red" in board.get("/static/pager.css")


def test_its_other_hooks_work(shop, pager):
    assert not any(row["error"] for row in shop.json("plugins"))
    assert "Wait 5 minutes" in shop.hippo("context").stdout
    shop.transcript("s1").human("Hello there")
    shop.hippo("ingest")
    assert "Forgot session s1" in shop.hippo("forget", "--session", "s1").stdout


def test_a_page_that_cannot_be_imported_costs_only_itself(shop, pager, dashboard):
    (pager / "page.py").write_text("import absent")
    board = dashboard()
    assert "absent" in board.get("/pager", 404)
    assert "Payments" in board.get("/notes")
