import os
import re
import time

from hippo_core.app import Hippo
from hippo_local.folder_store import FolderStore
from hippo_recall.recall import recall
from support.remembering import TOKEN, inspect, remember

MARKUP = "<img src=x onerror=alert(1)>"


def test_search_covers_everything_filters_and_strengthens_nothing(shop, dashboard):
    shop.transcript("one").human(f"{MARKUP} Why do retries stop?").agent("A limit.")
    shop.write("notes/<img src=x>.md", f"# {MARKUP}\n\nRetries use {TOKEN} {MARKUP}\n")
    shop.hippo("ingest")
    id = remember(shop, f"Retries back off {MARKUP}", "--tag", "<img>")
    before, board = inspect(shop, id), dashboard()

    def kinds(**query):
        return set(re.findall(r'href="/(\w+)/', board.get("/search", **query))) - {"static"}

    html = board.get("/search", q="retry")
    assert "<mark>Retries</mark> back off &lt;img" in html
    assert "<img src=x" not in html
    assert "<img>" not in html
    assert TOKEN not in html
    assert kinds(q="retry") == {"sessions", "notes", "memories"}
    assert kinds(q="retry", **{"in": "notes"}) == {"notes"}
    assert kinds(q="retry", since="30d") == {"sessions"}
    assert "Nothing found" in board.get("/search", q="retry", agent="codex")
    assert "nearest spelling" in board.get("/search", q="attmepts")
    assert "is not a time" in board.get("/search", q="retry", since="soon")
    assert "Type a question" in board.get("/search")
    assert inspect(shop, id) == before


def test_a_hit_opens_the_reader_at_its_turn(shop, dashboard, page):
    session = shop.transcript("long")
    for number in range(130):
        output = f"{MARKUP} the flux valve jammed" if number == 90 else f"line {number}"
        session.human(f"Step {number}").tool("Bash", {"command": f"make {number}"}, output)
    shop.hippo("ingest")
    page.goto(dashboard().link.replace("/?", "/search?"))
    page.get_by_label("Search for").fill("flux valves")
    page.keyboard.press("Enter")
    page.locator(".hits a").first.click()
    page.wait_for_function("() => scrollY > 0")
    hit = page.locator(".turn[aria-current]")
    assert hit.get_attribute("id") == "turn-272"
    assert hit.locator("mark").all_inner_texts() == ["flux", "valve"]
    assert MARKUP in hit.locator("pre").inner_text()
    assert 0 <= hit.bounding_box()["y"] < page.viewport_size["height"]
    assert (page.locator(".turn").count(), page.locator("details[open]").count()) == (100, 1)
    page.get_by_role("link", name="Next").last.click()
    assert page.locator("#turn-300").inner_text().endswith("Step 100")


def test_sessions_are_listed_and_read(shop, dashboard):
    board = dashboard()
    assert "hippo ingest" in board.get("/sessions")
    shop.transcript("abc-1").human(MARKUP).agent("word " * 1300 + "last")
    shop.transcript("abd-2", cwd=shop.home / "blog").human("Write the post")
    shop.hippo("ingest")
    assert "2 sessions" in board.get("/sessions")
    listed = board.get("/sessions", project=str(shop.project))
    assert "Write the post" not in listed
    for html in (listed, board.get("/sessions/abc")):
        assert "&lt;img src=x" in html
        assert "<img src=x" not in html
    assert "Show the other 504 characters" in board.get("/sessions/abc-1")
    assert "word last" in board.get("/sessions/abc-1", turn=1)
    assert "has no turn 900" in board.get("/sessions/abc-1", turn=900)
    assert "whole number" in board.get("/sessions/abc-1", 400, turn="x")
    assert "fits 2 sessions" in board.get("/sessions/ab", 404)
    assert "No session has" in board.get("/sessions/zzz", 404)


def test_a_server_rereads_only_changed_notes(shop, monkeypatch):
    shop.write("notes/Tax.md", "Rate: alpha\n")
    app, reads, read = Hippo().next_run(print), [], FolderStore.read
    monkeypatch.setattr(FolderStore, "read", lambda s, path: reads.append(path) or read(s, path))

    def found(word):
        reads.clear()
        hits = recall(app.next_run(print), word, kinds=["notes"]).hits
        return [hit.note.name for hit in hits]

    assert found("alpha") == found("alpha") == ["Tax"]
    assert "notes/Tax.md" in reads, "a file that has only just changed has no trustworthy stamp"
    monkeypatch.setattr(time, "time_ns", lambda: int((time.time() + 60) * 1e9))
    assert found("alpha") == found("alpha") == ["Tax"]
    assert not [path for path in reads if path.endswith(".md")]

    before = (shop.project / "notes/Tax.md").stat()
    shop.write("notes/Tax.md", "Rate: omega\n")
    os.utime(shop.project / "notes/Tax.md", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert found("omega") == ["Tax"]
    assert [path for path in reads if path.endswith(".md")] == ["notes/Tax.md"]
    (shop.project / "notes/Tax.md").rename(shop.project / "notes/Duty.md")
    assert found("omega") == ["Duty"]
    settings = shop.read(".hippo/hippo.toml")
    shop.write(".hippo/hippo.toml", 'log_path = "notes/Duty.md"\n')
    assert found("omega") == [], "the settings now say that it is no note"
    shop.write(".hippo/hippo.toml", settings)
    (shop.project / "notes/Duty.md").unlink()
    assert found("omega") == []
