"""The inbox's form loses nothing that was typed, and files nothing twice."""

import html
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest

from support.serving import new_key, serving, signed_in

TYPED = "\nThe <b>permit</b> & its\nnumber X4471902"


@pytest.fixture
def vault(machine):
    machine.hippo("init")
    machine.hippo("facts", "init")
    return machine


def episodes(vault):
    return list(vault.project.glob("notes/inbox/*/*.md"))


def ticket_in(text):
    return re.search(r'name="ticket" value="(.*?)"', text)[1]


def typed_in(text):
    return html.unescape(re.search(r'<textarea name="text".*?>\n(.*?)</textarea>', text, re.S)[1])


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).click()


def test_a_form_files_once_and_a_new_one_files_the_same_words_again(vault, dashboard):
    board = dashboard()
    form = {"text": "The permit is ready", "ticket": ticket_in(board.get("/inbox"))}
    with ThreadPoolExecutor(4) as racing:
        answers = list(racing.map(lambda _: board.post("/inbox", **form), range(4)))
    assert "Added the episode" in board.post("/inbox", **form)
    assert len(episodes(vault)) == 1
    board.post("/inbox", **form | {"ticket": ticket_in(answers[0])})
    board.post("/inbox", **form | {"text": "Edited after going back"})
    assert len(episodes(vault)) == 3

    returned = dashboard().post("/inbox", **form)
    assert "has restarted" in returned and typed_in(returned) == form["text"]
    assert len(episodes(vault)) == 3


def test_a_failure_returns_the_text_in_the_answer_alone(vault, dashboard):
    board = dashboard()
    for text, why in (("X4471902 " * 100_000, "at most 4,000"), ("語" * 3000, "8,192 bytes")):
        answer = board.client.post("/inbox", data={"text": text, "secret": "on", "kind": "task"})
        assert why in answer.text and typed_in(answer.text) == text
        assert 'name="secret" checked' in answer.text and "<option selected>task" in answer.text
        assert not answer.history and "set-cookie" not in answer.headers
        assert answer.headers["cache-control"] == "no-store"

    form = {"text": TYPED, "ticket": ticket_in(board.get("/inbox"))}
    in_the_way = vault.write("notes/inbox/human", "")
    assert typed_in(board.post("/inbox", **form)) == TYPED
    in_the_way.unlink()
    config = vault.read(path := "notes/_hippo/config.yaml")
    vault.write(path, "types: [")
    assert typed_in(board.post("/inbox", 400, **form)) == TYPED
    vault.write(path, config)
    stranger = httpx.post(f"{board.origin}/inbox", data=form, timeout=60)
    assert stranger.status_code == 401 and typed_in(stranger.text) == TYPED
    assert not episodes(vault)
    assert "Added the episode" in board.post("/inbox", **form)


def test_an_episode_whose_memory_fails_counts_as_added(vault, dashboard):
    board = dashboard()
    board.post("/inbox", text="The first")
    for store in vault.root.rglob("memories.db"):
        with closing(sqlite3.connect(store)) as connection:
            connection.execute(
                "CREATE TRIGGER jam BEFORE INSERT ON memories BEGIN SELECT raise(FAIL, 'no'); END"
            )
    answer = board.post("/inbox", text="The second")
    assert "Added the episode. No memory of it" in answer and typed_in(answer) == ""
    assert len(episodes(vault)) == 2


def test_without_scripts_the_text_outlasts_a_sign_in(vault, browser):
    key, reader = new_key(vault, "scout", "remember"), new_key(vault, "reader", "read")
    page = browser.new_context(java_script_enabled=False).new_page()
    typed = f"{TYPED} in {vault.project}/permits"

    def sign_in(text):
        page.get_by_label("Key").fill(text)
        press(page, "Sign in")

    with serving(vault) as origin:
        page.goto(f"{origin}/inbox")
        sign_in(key)
        page.goto(f"{origin}/inbox")
        page.get_by_label("What should hippo know?").fill(typed + "!" * 4000)
        page.get_by_label("Contains an ID").check()
        press(page, "Add the episode")
        assert page.get_by_label("What should hippo know?").input_value() == typed + "!" * 4000
        page.get_by_label("What should hippo know?").fill(typed)
        page.context.clear_cookies()
        press(page, "Add the episode")
        sign_in("mistyped")
        sign_in(key)
        assert key not in page.content() and not episodes(vault)
        press(page, "Send it now")
        assert page.get_by_role("status").inner_text().endswith("which the next sleep seals.")
        page.reload()
        with signed_in(origin, reader) as client:
            assert typed_in(client.post("/inbox", data={"text": TYPED}).text) == TYPED
    (file,) = episodes(vault)
    assert typed.strip() in file.read_text() and "secret: true" in file.read_text()


def test_a_draft_outlasts_leaving_the_page_and_is_not_stored_readably(vault, dashboard, browser):
    from playwright.sync_api import expect

    board, page = dashboard(), browser.new_page()
    page.goto(board.link.replace("/?", "/inbox?"), wait_until="networkidle")
    text = page.get_by_label("What should hippo know?")
    page.get_by_label("Contains an ID").check()
    text.fill(TYPED)
    page.get_by_role("link", name="Facts").click()
    page.wait_for_url("**/facts")
    (stored,) = page.evaluate("Object.values(sessionStorage)")
    assert b"X4471902" not in bytes.fromhex(stored)
    page.go_back()
    expect(text).to_have_value(TYPED, timeout=30_000)
    assert page.get_by_label("Contains an ID").is_checked()

    page.context.set_offline(True)
    page.get_by_role("button", name="Add the episode").click()
    page.get_by_text("hippo does not answer").wait_for()
    page.context.set_offline(False)
    page.get_by_role("button", name="Add the episode").dblclick()
    page.get_by_role("status").wait_for()
    page.wait_for_load_state("networkidle")
    page.reload(wait_until="networkidle")
    assert text.input_value() == "" and len(episodes(vault)) == 1


def test_what_is_typed_after_a_refusal_outlasts_a_reload(vault, dashboard, browser):
    from playwright.sync_api import expect

    board, page = dashboard(), browser.new_page()
    page.goto(board.link.replace("/?", "/inbox?"), wait_until="networkidle")
    text = page.get_by_label("What should hippo know?")
    text.fill("   ")
    page.get_by_role("button", name="Add the episode").click()
    page.locator(".flash.bad").wait_for()
    page.wait_for_load_state("networkidle")
    refused = page.evaluate("Object.values(sessionStorage)")
    text.fill(TYPED)
    while page.evaluate("Object.values(sessionStorage)") == refused:
        page.wait_for_timeout(20)
    page.reload()
    expect(text).to_have_value(TYPED, timeout=30_000)
