import html
import re

from support.serving import new_key, serving, signed_in


def heading(page):
    return re.search(r'<h2 class="grow">(.*?)</h2>', page)[1]


def totals(page):
    return re.findall(r'<span class="figure">(.*?)</span>', page)


def step(board, page, label):
    """The page that this control leads to, or None if it is disabled."""
    link = re.search(rf'href="([^"]*)">{label}</a>', page)
    return link and board.get(html.unescape(link[1]))


def two_days(shop):
    earlier = shop.transcript("earlier", start="2026-03-12T09:00:00Z")
    earlier.human("Tidy up").edit("a.py").edit("b.py").agent("**Done.** I kept `src/**/*.py`.")
    earlier.human("No, that's wrong. Use <b>cents</b> instead.")
    today = shop.transcript("today").human("Fix <b>tax</b>").edit("c.py")
    return today.agent("Fixed.")


def test_days_are_charted_summed_up_and_linked(shop, dashboard):
    board = dashboard()
    assert "No activity yet" in board.get("/activity")
    two_days(shop)
    page = board.get("/activity", show="edits", days=7)
    assert heading(page) == "8 Mar to 14 Mar 2026"
    assert totals(page)[1:] == ["2", "3", "1"]
    bars = re.findall(r'day=([\d-]+)"><title>(.*?)<.*?class="bar".*?height="(.*?)"', page, re.S)
    assert bars == [
        ("2026-03-12", "Thu 12 Mar: 2", "80.0%"),
        ("2026-03-14", "Sat 14 Mar: 1", "40.0%"),
    ]
    assert page.count('href="/sessions?day=2026-03-12"') == 2
    assert "worked on 2 of 7 days" in page
    assert 'href="/sessions/earlier?turn=6"' in page
    assert "After: Done. I kept `src/**/*.py`." in page
    assert "Fix &lt;b&gt;tax" in page
    assert "<b>" not in page


def test_a_running_dashboard_follows_new_turns_new_sessions_and_erasures(shop, dashboard):
    today, board = two_days(shop), dashboard()
    assert totals(board.get("/activity"))[1:3] == ["2", "3"]
    today.edit("d.py")
    assert totals(board.get("/activity"))[1:3] == ["2", "4"]
    shop.transcript("new").human("One more thing")
    assert totals(board.get("/activity"))[1:3] == ["3", "4"]
    shop.hippo("forget", "--session", "earlier")
    assert totals(board.get("/activity"))[1:] == ["2", "2", "0"]


def test_old_history_opens_on_its_last_days_and_steps_skip_idle_stretches(shop, dashboard):
    shop.transcript("first", start="2024-12-30T09:00:00Z").human("Begin").agent("Begun.")
    resumed = shop.transcript("resumed", start="2025-03-03T09:00:00Z").human("Go").agent("Gone.")
    resumed.at("2025-06-10T09:00:00Z").human("No, that's wrong").agent("Sorry.")
    resumed.at("2025-09-20T09:00:00Z").human("Finish").agent("Finished.")
    board = dashboard()
    assert heading(board.get("/activity")) == "22 Aug to 20 Sep 2025"
    page = board.get("/activity", days=7)
    assert "last worked on 20 Sep 2025, 175 days ago" in page

    def walk(label):
        nonlocal page
        while following := step(board, page, label):
            yield heading(page := following)

    assert [*walk("Earlier")] == [
        "4 Jun to 10 Jun 2025",
        "25 Feb to 3 Mar 2025",
        "24 Dec to 30 Dec 2024",
    ]
    assert heading(step(board, page, "Latest")) == "14 Sep to 20 Sep 2025"
    assert [*walk("Later")] == [
        "3 Mar to 9 Mar 2025",
        "10 Jun to 16 Jun 2025",
        "14 Sep to 20 Sep 2025",
    ]
    summer = board.get("/activity", until="2025-07-01")
    assert "Incidents, 4 Jun to 10 Jun 2025" in summer and "that&#39;s wrong" in summer
    idle = board.get("/activity", days=7, until="2025-01-06")
    assert heading(idle) == "31 Dec 2024 to 6 Jan 2025" and "No activity in this period" in idle


def test_a_period_that_cannot_be_shown_is_explained(shop, dashboard):
    two_days(shop)
    board = dashboard()
    assert "from 1 to 366" in board.get("/activity", 400, days=0)
    for until in ("soon", "2026-02-30", "0001-01-01"):
        assert "must be a date" in board.get("/activity", 400, until=until)
    assert heading(board.get("/activity", days=1, until="9999-12-31")) == "14 Mar 2026"


def test_a_key_gets_no_warning_about_transcripts_and_no_command(shop):
    key = new_key(shop, "guest", "read")
    with serving(shop) as origin, signed_in(origin, key) as client:
        empty = client.get("/activity").text
        two_days(shop)
        shop.hippo("ingest")
        filled = client.get("/activity").text
    assert totals(filled)[1] == "2"
    for page in (empty, filled):
        assert "transcripts" not in page and "<code>hippo" not in page


def test_on_a_phone_all_fits_and_a_day_leads_to_its_sessions(shop, dashboard, page):
    two_days(shop).tool("Bash", {"command": "git push --force origin main"})
    board = dashboard()
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(board.link)
    page.goto(f"{board.origin}/activity?days=7")
    for box in ("html", ".scroll"):
        assert page.locator(box).evaluate("box => box.scrollWidth <= box.clientWidth")
    assert page.locator(".incidents li").count() == 2
    page.get_by_role("link", name="Destructive (1)").click()
    assert "--force" in page.locator(".incidents li").inner_text()
    page.locator(".chart").get_by_role("link", name="Thu 12 Mar").click()
    assert page.url == f"{board.origin}/sessions?day=2026-03-12"
