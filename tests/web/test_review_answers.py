"""An answer reaches the change that a person is looking at, once."""

import html
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.documenting import change, documented, held

LONG = "".join(f"Line {number} of an old section.\n" for number in range(45))


@pytest.fixture
def docs(shop):
    return documented(shop)


def waiting(docs, *olds):
    """A change to a file of its own for each text."""
    for number, old in enumerate(olds):
        docs.write(f"docs/{number}.md", f"# Page\n\nAll about it.\n\n{old}\n\nThe end.\n")
        held(docs, change(docs, f"docs/{number}.md", old.strip(), f"Corrected {number}."))


def corrected(docs):
    return sorted(int(f.stem) for f in docs.project.glob("docs/*") if "Corrected" in f.read_text())


def opened(page, board):
    page.goto(board.link.replace("/?", "/review?"))


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def scroll(page, card, bottom):
    """By the wheel, until the card ends so far down the window."""
    left = f"document.querySelector('{card}').getBoundingClientRect().bottom - {bottom}"
    page.mouse.move(400, 300)
    page.mouse.wheel(0, page.evaluate(left))
    for _ in range(500):
        if abs(page.evaluate(left)) <= 2:
            break
        page.wait_for_timeout(20)
    assert abs(page.evaluate(left)) <= 2
    page.evaluate("new Promise(requestAnimationFrame)")


def form(page, verb):
    fields = re.search(f'action="/review/{verb}">(.*?)</form>', page, re.S)[1]
    return {k: html.unescape(v) for k, v in re.findall(r'name="(.*?)" value="(.*?)"', fields)}


def test_a_key_follows_the_wheel_and_goes_on_after_an_answer(docs, dashboard, page):
    waiting(docs, *["Stale."] * 6)
    opened(page, dashboard())
    page.get_by_role("button", name="Approve").first.focus()
    scroll(page, "#change-1", 30)
    page.keyboard.press("Enter")
    press(page, "a")
    assert corrected(docs) == [1]
    press(page, "a")
    assert corrected(docs) == [1, 2]
    page.go_back()
    assert page.locator(".change").count() == 4 and corrected(docs) == [1, 2]


def test_between_two_tall_cards_a_key_only_shows_one(docs, dashboard, page):
    waiting(docs, LONG, LONG, LONG)
    opened(page, dashboard())
    scroll(page, "#change-1", 340)
    assert page.locator(".current").count() == 0
    page.keyboard.press("a")
    assert page.locator(".current").get_attribute("id") == "change-2"
    assert page.locator(".current footer").bounding_box()["y"] < 720
    press(page, "a")
    assert corrected(docs) == [1]


def test_a_rejection_is_undone_at_once_or_from_history(docs, dashboard, page):
    waiting(docs, "Stale.", "Old.")
    opened(page, dashboard())
    press(page, "r")
    assert page.inner_text("#answered").startswith("Rejected.")
    press(page, "z")
    assert "docs/0.md" in page.inner_text(".current")
    press(page, "r")
    docs.write("docs/0.md", "# Page\n\nAll about it.\n\nStaler.\n")
    page.get_by_role("link", name="History (1)").click()
    page.get_by_role("button", name="Undo rejection").click()
    card = page.locator(".change.unfit")
    assert "is no longer in docs/0.md" in card.inner_text()
    assert "Staler." in card.locator(".now").inner_text()
    assert card.locator("button").all_inner_texts()[0].startswith("Reject")
    assert card.inner_text().count("Rejection undone by dev.") == 2


def test_a_double_click_without_the_script_answers_one_change(docs, dashboard, browser):
    waiting(docs, "Stale.", "Old.")
    page = browser.new_page(java_script_enabled=False)
    opened(page, dashboard())
    page.get_by_role("button", name="Approve").first.dblclick(no_wait_after=True)
    page.get_by_text("Approved and applied.").wait_for()
    assert corrected(docs) == [0] and page.locator(".flash").count() == 0


@pytest.mark.parametrize(("verb", "said"), [("approve", "Approved and"), ("reject", "Rejected.")])
def test_the_same_form_twice_at_once_is_one_answer(docs, dashboard, verb, said):
    waiting(docs, "Stale.", "Old.")
    boards = [dashboard(), dashboard()]
    fields = form(boards[0].get("/review"), verb)
    with ThreadPoolExecutor() as pool:
        pages = list(pool.map(lambda board: board.post(f"/review/{verb}", **fields), boards * 2))
    assert all(said in page and "flash" not in page for page in pages)
    assert len(docs.records("receipts")) == 1


def test_an_old_form_never_overturns_a_later_answer(docs, dashboard):
    waiting(docs, "Stale.")
    board = dashboard()
    first = board.get("/review")
    undo = form(board.post("/review/reject", **form(first, "reject")), "reopen")
    assert "Nothing was done" in board.post("/review/approve", **form(first, "approve"))
    for _ in range(2):
        again = board.post("/review/reopen", **undo)
        assert "It waits again." in again
    assert "Nothing was done" in board.post("/review/reject", **form(first, "reject"))
    assert len(docs.records("receipts")) == 2

    board.post("/review/approve", **form(again, "approve"))
    question = board.post("/review/revert", **form(board.get("/review", show="history"), "revert"))
    assert all("Reverted." in board.confirm(question) for _ in range(2))
    assert len(docs.records("receipts")) == 4
