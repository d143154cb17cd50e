"""The links to the pages, on a phone and on a desktop."""

import pytest

from support.serving import new_key, serving
from support.themes import write_theme

PHONE = {"width": 390, "height": 844}


def boxes(page, selector):
    return [each.bounding_box() for each in page.locator(f"{selector} >> visible=true").all()]


def test_a_phones_menu_works_by_keyboard_without_scripts(shop, dashboard, browser):
    board, page = dashboard(), browser.new_page(viewport=PHONE, java_script_enabled=False)
    page.goto(board.link)
    pages = page.get_by_role("navigation", name="Pages")
    themes = pages.get_by_role("link", name="Themes")
    assert pages.get_by_role("link", name="Home").get_attribute("aria-current") == "page"
    assert pages.get_by_role("link", name="Review").is_visible() and not themes.is_visible()

    pages.get_by_role("button", name="Menu").press("Enter")
    assert all(min(box["width"], box["height"]) >= 44 for box in boxes(page, ".place"))
    page.keyboard.press("Tab")
    assert page.locator(".menu a:focus").count() == 1
    page.keyboard.press("Escape")
    assert not themes.is_visible() and page.locator("main").is_visible()

    page.keyboard.press("Space")
    with page.expect_navigation():
        themes.press("Enter")
    assert pages.get_by_role("button", name="Menu").inner_text().strip() == "Themes"

    page.set_viewport_size({"width": 1280, "height": 800})
    assert themes.is_visible() and not pages.get_by_role("button").count()


@pytest.mark.parametrize("width", [320, 390])
def test_the_bar_is_one_line_even_with_the_largest_text(shop, dashboard, page, width):
    sizes = ":root { --hp-size-text: 32px; --hp-size-title: 32px; --hp-mark-size: 48px }"
    write_theme(shop, sizes, folder=".hippo/packs")
    shop.hippo("config", "set", "theme", "harbour")
    page.set_viewport_size(PHONE | {"width": width})
    page.goto(dashboard().link.replace("/?", "/memories?"))
    assert page.locator(".side").bounding_box()["height"] < 56
    assert len(places := boxes(page, ".place")) == 6
    assert all(box["x"] + box["width"] <= width and box["width"] >= 44 for box in places)


def test_a_keys_holder_signs_out_from_a_phones_menu(shop, browser):
    key, page = new_key(shop, "phone", "read"), browser.new_page(viewport=PHONE)
    with serving(shop) as origin:
        page.goto(origin)
        page.get_by_label("Key").fill(key)
        page.get_by_role("button", name="Sign in").click()
        page.get_by_role("button", name="Menu").click()
        page.get_by_role("button", name="Sign out").click()
        page.get_by_role("button", name="Sign in").wait_for()
