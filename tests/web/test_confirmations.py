"""No page erases anything before a confirmation that names it."""

import pytest

from support.remembering import remember

TABS, SPACES = "Always use tabs in the build scripts", "Never use tabs in the build scripts"


def texts(shop):
    return [memory["text"] for memory in shop.json("memories", "--all")]


@pytest.fixture
def conflict(shop):
    ids = remember(shop, TABS), remember(shop, SPACES)
    shop.hippo("sleep")
    return ids


@pytest.mark.parametrize("script", [True, False])
def test_enter_erases_nothing_and_the_confirmation_erases_the_other(
    shop, conflict, dashboard, browser, script
):
    page = browser.new_page(java_script_enabled=script, viewport={"width": 360, "height": 700})
    page.goto(dashboard().link.replace("/?", "/conflicts?"))
    # Enter submits a form unasked only from a field.
    assert page.locator("main input:visible").count() == 0
    erase = page.locator(".sides > div", has_text=SPACES).get_by_role("button", name="erase")
    erase.press("Enter")
    page.wait_for_selector("a:focus")
    assert TABS in page.locator(".losses").inner_text()
    assert SPACES not in page.locator(".losses").inner_text()
    page.keyboard.press("Enter")
    page.get_by_role("heading", name="Two memories disagree").wait_for()
    assert len(texts(shop)) == 2

    erase.click()
    page.get_by_role("button", name="Erase for good").click()
    page.get_by_text("No open conflicts").wait_for()
    assert texts(shop) == [SPACES]


def test_a_confirmation_covers_only_what_it_named(shop, dashboard):
    long, short = "Deploys need the office VPN on Fridays", "Deploys need the office VPN"
    id, other, board = remember(shop, long), remember(shop, "Wicks come from Leeds"), dashboard()
    question = board.post(f"/memories/{id}/forget")
    assert "Nothing was done" in board.confirm(question.replace(id, other))
    merged = remember(shop, short)
    shop.hippo("sleep")
    again = board.confirm(question)
    assert "Nothing was done" in again and f"{merged}, merged into {id}" in again
    assert len(texts(shop)) == 3
    board.confirm(again)
    assert texts(shop) == ["Wicks come from Leeds"]


def test_the_command_takes_no_place_for_the_start_of_an_id(shop, conflict):
    assert "by its id" in shop.hippo("resolve", "1", "--keep", "2", "--forget", code=1).stderr
    assert len(texts(shop)) == 2
