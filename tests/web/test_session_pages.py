import re

from support.serving import new_key, serving, signed_in
from support.working import DURING, VOUCHERS, begin, commit, head, runs, writes


def listed(board, **query):
    return re.findall(r'class="title" href="/sessions/([^"]+)"', board.get("/sessions", **query))


def test_a_day_lists_the_sessions_with_a_turn_on_it_in_local_time(shop, dashboard):
    shop.env["TZ"] = "EAST-9"
    long = shop.transcript("long", start="2026-03-10T03:00:00Z").human("Begin")
    long.at("2026-03-14T03:00:00Z").human("Go on")
    shop.transcript("night", start="2026-03-11T16:00:00Z").human("One in the morning")
    shop.hippo("ingest")
    board = dashboard()
    assert listed(board) == ["long", "night"], "the last active comes first"
    assert listed(board, day="2026-03-10") == listed(board, day="2026-03-14") == ["long"]
    assert listed(board, day="2026-03-12") == ["night"]
    assert listed(board, day="2026-03-11") == []
    for wrong in ("soon", "2026-02-30", "9999-12-31"):
        assert "must be a date" in board.get("/sessions", 400, day=wrong)


def test_a_sub_agent_is_listed_with_its_parent_and_named_by_its_task(shop, dashboard):
    shop.transcript("top").human("Audit the tax code")
    helper = shop.transcript("top/subagents/agent-a1", start="2026-03-12T09:00:00Z")
    helper.session = "top"
    helper.human("Read the VAT tables", isSidechain=True, agentId="a1")
    shop.hippo("ingest")
    board = dashboard()
    assert listed(board) == listed(board, day="2026-03-12") == ["top"]
    assert "1 sub-agent" in board.get("/sessions")
    assert ">Read the VAT tables</a>" in board.get("/sessions/top")


def test_titles_are_tasks_without_their_markup(shop, dashboard):
    titles = {
        "**Bug:** see `a.py` and http://git.test/a/shop/pull/31/f": "Bug: see a.py and shop#31",
        "Fix /home/dev/shop/src/tax.py, [as planned](plan.md)": "Fix …/src/tax.py, as planned",
        "Round each line of the basket before the sum. Then " + "go on " * 30: (
            "Round each line of the basket before the sum."
        ),
    }
    for number, task in enumerate(titles):
        shop.transcript(f"s{number}").human(task)
    shop.hippo("ingest")
    shown = re.findall(r'class="title"[^>]*>(.*?)</a>', dashboard().get("/sessions"))
    assert set(shown) == set(titles.values())


ANSWER = f"""# Findings

| File | Why |
|---|--:|
| `tax.py` | {"unbroken" * 30} |

1. **Round** late
2. See [the code](/src/tax.py:3), [the law](https://law.test/vat) and ![chart](https://x.test/c.png)

```sh
make <all>
```
<script>alert(1)</script>
"""


def test_a_session_reads_as_a_conversation(shop, dashboard, page):
    prompt = "Check __init__.py\nthen refs/*, tags/* and C:\\app\\.env"
    session = shop.transcript("s1").human(prompt)
    for number in range(200):
        session.tool("Bash", {"command": f"make {number}"}, "# **raw**", failed=number == 7)
    session.agent(ANSWER)
    shop.hippo("ingest")
    board = dashboard()
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(board.link)
    page.goto(f"{board.origin}/sessions/s1")
    assert page.inner_text(".user .said") == prompt
    assert page.locator(".turns summary:visible").all_inner_texts() == [
        "200 steps 1 failed Bash (200)"
    ]
    answer = page.locator(".assistant .said")
    for selector, text in {
        "h3": "Findings",
        "td code": "tax.py",
        "ol strong": "Round",
        "pre": "make <all>",
        "> p": "<script>alert(1)</script>",
    }.items():
        assert answer.locator(selector).inner_text().strip() == text
    assert answer.locator("a[href]").all_inner_texts() == ["the law", "Image: chart"]
    assert not answer.locator("img, script, h1, [style]").count()
    page.click(".steps > summary")
    page.click("text=Bash failed")
    assert page.locator(".step pre:visible").all_inner_texts() == ["make 7", "# **raw**"]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_message_keeps_its_numbers_and_all_of_a_tables_row(shop, dashboard):
    session = shop.transcript("s1").human("1. yes\n3. no\n7. skip it")
    session.agent("| Test | Result |\n|---|---|\n| `a || b` | retry lost |")
    shop.hippo("ingest")
    shown = dashboard().get("/sessions/s1")
    assert re.findall(r'<li value="(\d)">', shown) == ["1", "3", "7"]
    assert "<code>a || b</code> | retry lost" in shown


def test_a_session_opens_with_its_work(shop, dashboard):
    begin(shop)
    shop.git("switch", "-c", "vouchers")
    printed = commit(shop, {"src/vouchers.py": VOUCHERS}, "Add <vouchers>", DURING)
    made, pull = head(shop), "https://github.com/acme/shop/pull/31"
    session = writes(shop.transcript("s1"), "src/vouchers.py")
    runs(runs(session, "git commit -a", printed), "gh pr create --fill", pull)
    shop.git("switch", "main")
    shop.hippo("ingest")
    board = dashboard()

    def card():
        return re.search(r"(?s)<dl.*</dl>", board.get("/sessions/s1"))[0]

    shown = card()
    assert f"<code>{made[:8]}</code> Add &lt;vouchers&gt;" in shown
    assert all(text in shown for text in ("has not landed", ">src/vouchers.py<", f'href="{pull}"'))
    shop.git("merge", "vouchers")
    assert ">landed<" in card()


def test_marking_shows_a_key_no_folder_of_the_host(shop):
    shop.transcript("s1").human(f"Open {shop.project}/tax.py").read("tax.py", str(shop.project))
    shop.hippo("ingest")
    key = new_key(shop, "guest", "read")
    with serving(shop) as origin, signed_in(origin, key) as client:
        for turn in range(3):
            html = client.get("/sessions/s1", params={"turn": turn, "q": shop.project.name}).text
            assert "tax.py" in html
            assert shop.root.name not in html + client.get("/sessions").text
        for path in ("/sessions", "/search"):
            assert "Any project" not in client.get(path).text, "a key opens one project"


def test_a_key_is_told_that_a_turn_is_past_the_end(shop):
    shop.transcript("s1").human("Open tax.py")
    shop.hippo("ingest")
    key = new_key(shop, "guest", "read")
    with serving(shop) as origin, signed_in(origin, key) as client:
        html = client.get("/sessions/s1", params={"turn": 900}).text
    assert "has no turn 900" in html and "could not be read" not in html
