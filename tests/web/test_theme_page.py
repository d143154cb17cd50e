"""Choosing a theme, and what `/theme.css` serves."""

import shutil

from support.machine import REPOSITORY
from support.packs import edit, extend
from support.themes import MIDNIGHT, write_theme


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


def test_every_property_of_the_contract_reaches_the_page(shop, dashboard, page):
    shop.transcript("s1").human("Hello there")
    shop.hippo("ingest")
    write_theme(shop, MIDNIGHT, folder=".hippo/packs")
    shop.hippo("config", "set", "theme", "harbour")
    board = dashboard()
    page.goto(board.link)

    def styles(selector, *names):
        read = "(element, names) => names.map(name => getComputedStyle(element)[name])"
        return page.locator(selector).first.evaluate(read, list(names))

    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        page.goto(f"{board.origin}/search?q=hello")
        assert styles("body", "backgroundColor", "color", "fontSize", "lineHeight") == [
            *("rgb(0, 16, 24)", "rgb(223, 238, 242)", "18px", "27px")
        ]
        assert styles("main", "backgroundColor", "colorScheme") == ["rgb(6, 34, 46)", "dark"]
        assert styles("h1", "fontFamily") == ['".Harbour Text", Optima, sans-serif']
        assert styles("main a.title", "color", "fontSize") == ["rgb(95, 215, 200)", "20px"]
        assert styles("main .meta", "color", "fontSize") == ["rgb(157, 184, 192)", "15px"]
        assert styles(".side", "backgroundColor", "borderRightColor") == [
            *("rgb(242, 193, 78)", "rgb(51, 85, 102)")
        ]
        assert styles(".brand", "color") + styles(".brand img", "height") == [
            *("rgb(32, 24, 0)", "32px")
        ]
        page.focus("main input[name=q]")
        assert styles("input:focus", "backgroundColor", "color", "borderColor", "outlineColor") == [
            *("rgb(255, 255, 255)", "rgb(17, 34, 51)", "rgb(68, 119, 136)", "rgb(255, 221, 85)")
        ]
        assert page.locator("main").bounding_box()["width"] < 900
        page.goto(f"{board.origin}/themes")
        assert styles("main code", "backgroundColor", "fontFamily") == [
            *("rgb(13, 51, 64)", '"Courier New", monospace')
        ]
