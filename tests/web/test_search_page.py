import os
import re
import time
from html import unescape

import pytest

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
    assert (page.locator(".turn").count(), page.locator("details[open]").count()) == (300, 1)
    page.get_by_role("link", name="Next").last.click()
    assert page.locator("#turn-300").inner_text().endswith("Step 100")


def test_sessions_are_listed_and_read(shop, dashboard):
    board = dashboard()
    assert "hippo ingest" in board.get("/sessions")
    shop.transcript("abc-1").human(MARKUP).agent("word " * 2500 + "last")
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
    (shop.project / "notes/law").mkdir()
    assert found("omega") == found("omega") == []
    shop.write("notes/law/Levy.md", "Rate: omega\n")
    assert found("omega") == ["Levy"], "only a subfolder tells of it"


def test_a_server_finds_the_same_among_many_notes_as_they_change(shop):
    def write(numbers, text):
        for number in numbers:
            shop.write(f"notes/n{number:03}.md", f"{text} (shelf_{number % 7})\n")

    def check(query, first):
        kept = recall(app.next_run(print), query, kinds=["notes"])
        fresh = recall(Hippo(), query, kinds=["notes"])
        assert (kept.hits, kept.weights) == (fresh.hits, fresh.weights)
        assert [hit.note.name for hit in kept.hits[:1]] == first

    app = Hippo().next_run(print)
    write(range(1, 300), "Parcels are weighed")
    write([150], "Crème brûlée needs retryBackoff")
    for query in ("backoff parcel", "brulee", "retry_backoff"):
        check(query, ["n150"])
    write([0, 150], "Parcels are wrapped")
    write([20], "Backoff doubles")
    (shop.project / "notes/n010.md").unlink()
    check("backoff shelf_3", ["n020"])
    check("brulee", [])
    write(range(21, 300), "Crates are sealed")
    check("backoff crates", ["n020"])
    check("weighing backoff", ["n020"])


FILLER = "Nothing else is said in this sentence, which only takes up room. " * 8


@pytest.mark.parametrize(
    ("query", "said", "marks"),
    [
        ("--all-refs", f"Refs and refs. {FILLER} Use `--all-refs` for refs.", ["--all-refs"]),
        ("pay/tax.go", f"Pay the tax, go. {FILLER} See pay/tax.go, then go.", ["pay/tax.go"]),
        ("hashPattern", "The hashes fit hashPattern, a pattern.", ["hashPattern"]),
        ("target token", "Set SYNC_SOURCE_TOKEN or retryTarget.", ["TOKEN", "Target"]),
        ('"out of stock"', f"Stock out. {FILLER} It is **out of** stock.", ["out of", " stock"]),
        ("PR 66", f"Line 66 fails. {FILLER} I opened #66 at line 66.", ["#66"]),
        ("why is the cache stale?", "It is the caches that are stale.", ["caches", "stale"]),
        ("refunds last week", "The last refund was a week late.", ["refund"]),
        ("creme brulee", "A crème, then a brûlée.", ["crème", "brûlée"]),
        ("bootstarp", "Run the bootstrap.", ["bootstrap"]),
    ],
)
def test_the_excerpt_and_the_reader_mark_what_matched(shop, dashboard, query, said, marks):
    shop.transcript("one").agent(said)
    shop.hippo("ingest")
    board = dashboard()
    found = board.get("/search", q=query, **{"in": "turns"})
    opened = board.get(unescape(re.search(r'href="(/sessions/one[^"]+)"', found)[1]))
    for html in (found, opened):
        assert re.findall("<mark>(.*?)</mark>", html) == marks


def test_a_note_that_matches_by_its_title_or_name_shows_that(shop, dashboard):
    shop.write("notes/zebra.md", "# Quokka care\n\nFeed `refs/*` and refs/*, tags/* daily.\n")
    board = dashboard()
    assert "<mark>Quokka</mark> care" in board.get("/search", q="quokkas")
    assert "notes/<mark>zebra</mark>.md" in board.get("/search", q="zebra")
    assert "<code>refs/*</code> and refs/*, tags/* daily" in board.get("/search", q="feed")


def test_more_hits_follow_the_first(shop, dashboard):
    for number in range(14):
        shop.write(f"notes/{number}.md", "Quokka " + "and so on " * number)
    board = dashboard()
    first = board.get("/search", q="quokka")
    more = board.get(unescape(re.search(r'href="([^"]*)">Show more', first)[1]))
    few, every = (re.findall(r'href="/notes/notes/(\d+)', html) for html in (first, more))
    assert (few, len(every)) == (every[:10], 14)
    assert "Show more" not in more
