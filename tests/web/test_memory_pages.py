import re

from hippo_core.app import Hippo
from hippo_memory import remembering
from hippo_memory.places import store_for
from support.remembering import days_later, inspect, remember

MARKUP = "<img src=x onerror=alert(1)>"


def test_memories_are_paged_pinned_and_forgotten(shop, dashboard):
    board = dashboard()
    assert "hippo remember TEXT" in board.get("/memories")
    id = remember(shop, MARKUP, "--tag", "<img>")
    store = store_for(app := Hippo(), app.workspace)
    with store.writing():
        for number in range(45):
            remembering.remember(store, f"Lesson {number}")
    first, second = board.get("/memories"), board.get("/memories", page=2)
    assert len(set(re.findall(r'href="/memories/(mem_\w+)', first + second))) == 46
    assert first.count("Strength 100%, fades in 30 days") == 40
    for html in (second, board.get(f"/memories/{id}")):
        assert "&lt;img src=x" in html
        assert not re.search("<img( src=x|>)", html)

    assert id in board.post(f"/memories/{id}/pin").partition("<ol")[2], "pinned ones come first"
    assert inspect(shop, id, days=400)["strength"] == 1
    assert "Unpinned" in board.post(f"/memories/{id}/pin", off=1)
    assert not inspect(shop, id)["pinned"]
    question = board.post(f"/memories/{id}/forget")
    assert "&lt;img src=x" in question and inspect(shop, id)
    assert f"Forgot {id}" in board.confirm(question)
    assert "forgotten already" in board.post(f"/memories/{id}/forget")
    board.get(f"/memories/{id}", 404)


def test_pinning_revives_and_unpinning_restarts_the_decay(shop):
    id = remember(shop, "Deploys need the VPN")
    shop.hippo("sleep", env=days_later(100))
    assert inspect(shop, id)["status"] == "archived"
    assert f"Pinned {id}" in shop.hippo("pin", id[:9], env=days_later(100)).stdout
    assert inspect(shop, id)["status"] == "active"
    shop.hippo("pin", id, "--off", env=days_later(200))
    shop.hippo("pin", id, "--off", env=days_later(205))
    assert inspect(shop, id, days=207)["strength"] == 0.5
    assert "no memory has the id" in shop.hippo("pin", "mem_none", code=1).stderr


def test_a_conflict_between_memories_is_ruled_on(shop, dashboard):
    board = dashboard()
    assert "hippo sleep" in board.get("/conflicts")
    kept = remember(shop, "Always use tabs in the build scripts")
    remember(shop, "Never use tabs in the build scripts")
    shop.hippo("sleep")
    assert "Never use tabs" in board.get("/conflicts")
    assert "1 contradiction for you to settle" in board.get("/")
    assert "1 contradiction for you to settle" in shop.hippo("overview").stdout
    html = board.confirm(board.post("/conflicts/memories", number=1, keep=kept, forget="on"))
    assert "No open conflicts" in html
    assert [memory["id"] for memory in shop.json("memories", "--all")] == [kept]


def dispute(machine, **fields):
    machine.hippo("facts", "init")
    for side, agent in enumerate(("ann", "bob")):
        facts = [f"--fact={field}={values[side]}" for field, values in fields.items()]
        machine.hippo("remember", "-a", agent, "--about", "Flat", "--type", "location", *facts)
    machine.hippo("sleep", "--offline")


def test_disputes_are_ruled_on_in_the_browser(shop, dashboard, page):
    dispute(shop, rent=("900", MARKUP), floor=("2", "3"))
    page.goto(dashboard().link.replace("/?", "/conflicts?"))
    rent = page.locator("section", has_text="flat: rent")
    assert MARKUP in rent.inner_text()
    rent.locator(".sides > div", has_text="900").get_by_role("button").click()
    assert page.locator(".losses").inner_text().split() == f"The claim by bob {MARKUP}".split()
    page.get_by_role("button", name="Rule for good").click()
    assert "Ruled on rent" in page.get_by_role("status").inner_text()
    page.get_by_label("Another value").fill("4")
    page.keyboard.press("Enter")
    page.get_by_role("heading", name="Rule that floor of flat is “4”?").wait_for()
    assert len(shop.json("conflicts")) == 1
    page.get_by_role("button", name="Rule for good").click()
    page.get_by_text("No open conflicts").wait_for()
    facts = {(f["field"], f["value"], f["status"]) for f in shop.json("get", "flat")[0]["facts"]}
    assert facts == {("rent", "900", "canon"), ("floor", "4", "canon")}


def test_stale_choices_and_typed_secrets_are_refused(shop, dashboard):
    dispute(shop, gate=("left-4417", "right-9921"))
    board, id = dashboard(), "dispute-flat-gate"
    assert "claims changed" in board.post("/conflicts/disputes", id=id, keep=1, seen="other")
    assert "type the right value" in board.post("/conflicts/disputes", id=id, value=" ")
    assert "no longer open" in board.post("/conflicts/disputes", id="gone", value="1")
    path = shop.json("get", "flat")[0]["path"]
    shop.write(path, shop.read(path).replace("left-4417", "secret://flat/gate"))
    html = board.post("/conflicts/disputes", id=id, value="typed-5150")
    assert "takes no typed value" in html
    assert "hippo secrets set flat gate" in board.get("/conflicts")
    assert not re.search("left-4417|right-9921|<input|<button", html.split("<section")[1])
    assert not [
        f for f in shop.project.rglob("*") if f.is_file() and b"typed-5150" in f.read_bytes()
    ]


def test_a_confirmation_that_is_sent_twice_is_no_error(shop, dashboard):
    id, board = remember(shop, "Deploys need the VPN"), dashboard()
    ticket = re.search(r'name="ticket" value="(.*?)"', board.get("/memories"))[1]
    question = board.post(f"/memories/{id}/forget", ticket=ticket)
    for _ in range(2):
        assert f"Forgot {id}" in board.confirm(question)
