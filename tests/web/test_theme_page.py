"""Choosing a theme, and what `/theme.css` serves."""

import shutil

from support.machine import REPOSITORY
from support.packs import edit, extend


def test_a_theme_is_served_only_while_it_passes(machine, dashboard):
    machine.hippo("init")
    board = dashboard()
    assert board.get("/theme.css") == ""
    assert "No theme is named" in board.post("/themes", name="../core")
    assert "No theme is named" in board.post("/themes", name="gotchas")
    assert "The theme is now paper" in board.post("/themes", name="paper")
    assert 'theme = "paper"' in (machine.hippo_home / "config.toml").read_text()
    assert "--hp-font-size: 17px" in board.get("/theme.css")

    copy = shutil.copytree(REPOSITORY / "packs/paper", machine.project / ".hippo/packs/paper")
    edit(copy / "theme.css", "17px", "18px")
    edit(copy / "pack.toml", "printed page", "<b>page</b>")
    assert "--hp-font-size: 18px" in board.get("/theme.css")
    assert "&lt;b&gt;page" in board.get("/themes")
    extend(copy / "theme.css", ".del { display: none }")
    assert "{" not in board.get("/theme.css")
    assert "The theme paper fails its check" in board.get("/themes")

    board.post("/themes", name="")
    assert board.get("/theme.css") == ""


def test_the_browser_takes_the_chosen_theme(machine, dashboard, page):
    board = dashboard()
    page.goto(board.link.replace("/?", "/themes?"))
    page.get_by_role("button", name="Use high-contrast").click()
    page.get_by_role("status").wait_for()
    page.wait_for_load_state()
    for scheme, colour in (("light", "rgb(255, 255, 255)"), ("dark", "rgb(0, 0, 0)")):
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") == colour
