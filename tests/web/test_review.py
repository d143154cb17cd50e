import shutil

from hippo_core.app import Hippo
from hippo_core.gate import Evidence, submit_texts
from support.dreaming import PAYMENTS, append, configure, dream, proposes, replace, script, work

MARKUP = "<b onmouseover=alert(1)>bold</b>"


def dreamed(shop, *proposals, reviewers=("model",)):
    work(shop)
    script(shop, proposes("verify", *proposals))
    configure(shop, reviewers=list(reviewers))
    dream(shop)


def answer(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)
    if key == "u":
        page.wait_for_selector("a:focus")
        assert PAYMENTS in page.locator(".losses").inner_text()
        page.keyboard.press("Tab")
        with page.expect_navigation():
            page.keyboard.press("Enter")
    return page.locator(".flash, #answered").inner_text()


def test_a_person_approves_rejects_and_reverts_by_keyboard(shop, dashboard, page):
    before = shop.read(PAYMENTS)
    changes = replace(), append(f"Refunds are {MARKUP}."), replace("cents", "euros")
    dreamed(shop, *changes, reviewers=["model", "human"])
    page.goto(dashboard().link)
    assert "token" not in page.url and page.evaluate("document.cookie") == ""
    page.locator("section", has_text="3 changes").get_by_role("link", name="Review").click()
    page.wait_for_selector(".current")

    first = page.locator(".change").first
    assert (first.locator("del").inner_text(), first.locator("ins").inner_text()) == ("3", "5")
    assert first.inner_text().count("Retries: ") == 1
    assert "# Payments" in first.locator(".diff").inner_text()
    assert first.locator("blockquote").inner_text() == "Retries are 5 attempts"
    assert first.locator("figcaption a").get_attribute("href") == "/sessions/s1?turn=0"
    assert (
        "A reviewing model found that the evidence supports it. A person said so."
        in first.locator(".verdict").inner_text()
    )
    assert MARKUP in page.locator(".change").nth(1).inner_text()
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.set_viewport_size({"width": 1280, "height": 720})

    page.keyboard.press("j")
    assert answer(page, "r").startswith("Rejected")
    assert "euros" in page.locator(".current").inner_text()
    assert shop.read(PAYMENTS) == before
    page.keyboard.press("k")
    assert answer(page, "a").startswith("Approved")
    assert shop.read(PAYMENTS) == before.replace("3 attempts", "5 attempts")

    shop.write(PAYMENTS, shop.read(PAYMENTS).replace("cents", "pence"))
    assert answer(page, "a").startswith("The change no longer fits")
    assert page.locator("ins").inner_text() == "euros"
    assert page.get_by_role("button", name="Approve").count() == 0
    answer(page, "r")
    assert "Nothing to review" in page.inner_text("main")

    with page.expect_navigation():
        page.get_by_role("link", name="History (3)").click()
    page.keyboard.press("j")
    assert answer(page, "u").startswith("Reverted")
    assert shop.read(PAYMENTS) == before.replace("cents", "pence")


def test_the_buttons_work_without_the_script(shop, dashboard, browser):
    dreamed(shop, replace(), append())
    board = dashboard()
    page = browser.new_page(java_script_enabled=False)
    page.goto(board.link.replace("/?", "/review?"))
    page.get_by_role("button", name="Looks right").first.click()
    page.get_by_text("Marked as looking right").wait_for()
    page.get_by_role("button", name="Revert").click()
    assert "Refunds take two days." in page.locator(".losses").inner_text()
    assert "Refunds" in shop.read(PAYMENTS)
    page.get_by_role("button", name="Revert for good").click()
    page.get_by_text("Nothing to review").wait_for()
    assert len(shop.records("reviews")) == 1
    assert "5 attempts" in shop.read(PAYMENTS) and "Refunds" not in shop.read(PAYMENTS)


def test_review_is_paged_keeps_groups_whole_and_follows_the_records(shop, dashboard):
    board = dashboard()
    assert "Nothing to review" in board.get("/review")
    app = Hippo()
    for number in range(11):
        texts = {f"notes/{side} {number}.md": f"# Side {side}\n" for side in "ab"}
        options = {"pass_": "pairs", "wording": "rendered", "seen": dict.fromkeys(texts)}
        cited = [Evidence("record", f"r{number}", text="Sides a and b.")]
        outcome = submit_texts(app, app.workspace, texts, evidence=cited, **options)
    assert board.get("/review").count("covers all 2 files") == 10
    last = board.get("/review", page=9)
    assert "Page 2 of 2" in last and "notes/a 10.md" in last and "notes/b 10.md" in last
    assert 'href="/review?page=2#change-1"' in last

    marked = board.post("/review/ok", id=outcome.receipts[1], back="//example.test/")
    assert "To review (10)" in marked and len(shop.records("reviews")) == 2
    assert "Marked as" in marked and "Marked as" not in board.get("/review")
    assert "notes/a 10.md" in board.get(f"/review/{outcome.receipts[1]}")
    assert "No change has this id" in board.post("/review/approve")
    assert "whole number" in board.get("/review", 400, page="x")
    board.get("/review/absent", 404)

    shutil.rmtree(shop.project / ".hippo/receipts")
    assert "History (0)" in board.get("/review")


def test_the_kept_demo_says_how_to_open_changes_to_review(machine, dashboard):
    said = machine.hippo("demo", "--keep", "kept demo").stdout
    [line] = [line for line in said.splitlines() if line.endswith("dashboard --no-open")]
    listed = machine.run("sh", "-c", line.replace("dashboard --no-open", "review --json")).stdout
    assert listed.count('"unread"') == 3
    assert "hippo setup" in dashboard().get("/")
