import re

import pytest

from support.documenting import documented
from support.dreaming import PAYMENTS, append, dream, proposes, script, work

KEY = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3kL6"
UNRULY = f"""\ufeff---\r
description: [never closed\r
---\r
# <i>Odd</i>\r
\r
<script>alert(1)</script> [run](javascript:alert(1)) [act](/review/ok) [far](//example.test/)
![chart](https://example.test/chart.png) [[payments#Late fees|fees]] [[Absent]] `[[Code]]`
[plain](Payments.md) [outside](https://example.test/) [[javascript:alert(1)]]

| Token |
|------:|
| {KEY} |
"""


def test_a_note_loads_nothing_and_its_markup_stays_text(shop, dashboard, page):
    shop.write('notes/<u>é #1?".md', UNRULY)
    board = dashboard()
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(board.link.replace("/?", "/notes?"))
    page.get_by_role("link", name="<i>Odd</i>").click()
    page.wait_for_selector("article")

    assert page.inner_text("h1") == "<i>Odd</i>"
    assert page.locator("main :is(i, u, script, img, [style])").count() == 0
    assert "<script>alert(1)</script>" in page.inner_text("article")
    assert KEY not in page.content() and "[redacted" in page.inner_text("td")
    assert set(page.eval_on_selector_all("article [href]", "all => all.map(a => a.href)")) == {
        "https://example.test/",
        "https://example.test/chart.png",
        f"{board.origin}/notes/{PAYMENTS}#at-late-fees",
        f"{board.origin}/notes/{PAYMENTS}",
    }
    assert page.locator(".missing", has_text="Absent").count() == 1
    assert all(address.startswith(board.origin) for address in asked)


@pytest.mark.parametrize("end", ["\n", "\r"])
def test_a_note_has_its_sources_and_its_present_backlinks(shop, dashboard, end):
    text = "---\nupdated: 2026-01-01\n---\n" + shop.read(PAYMENTS)
    shop.write(PAYMENTS, text.replace("\n", end))
    work(shop)
    script(shop, proposes("verify", append()))
    dream(shop)
    board = dashboard()
    shown = board.get(f"/notes/{PAYMENTS}")
    assert re.findall(r'<p>([^<]*) <a class="source"', shown) == ["Refunds take two days."]
    assert "Retries are 5 attempts" in shown and 'href="/sessions/s1?turn=0"' in shown

    for text, links in (
        ("[[PAYMENTS]]", True),
        ("`[[Payments]]`", False),
        ("[[Payments|x]]", True),
        ("[how we pay](../Payments.md#late-fees)", True),
        ("[elsewhere](https://example.test/Payments.md)", False),
    ):
        shop.write("notes/team/Billing.md", text)
        assert ("notes/team/Billing.md" in board.get(f"/notes/{PAYMENTS}")) is links


def test_only_notes_can_be_read(shop, dashboard):
    shop.write("notes/_hippo/config.yaml", "inbox: inbox\n")
    for path in ("README.md", "notes/inbox/one.md", "notes/_hippo/log.md", "notes/.own/two.md"):
        shop.write(path, "Kept from view.")
    (shop.project / "notes/link.md").symlink_to(shop.project / "README.md")
    shop.write("notes/latin.md", b"caf\xe9")
    for number in range(60):
        shop.write(f"notes/many/{number:02}.md", f"# Number {number}")
    board = dashboard()
    for path in (
        "README.md",
        "notes%2F..%2FREADME.md",
        "notes/inbox/one.md",
        "notes/INBOX/one.md",
        "notes/_hippo/log.md",
        "notes/.own/two.md",
        "notes/link.md",
        ".hippo/hippo.toml",
        "notes/%00.md",
    ):
        board.get(f"/notes/{path}", 404)
    board.get("/static/..%2Fguard.py", 404)
    listed = board.get("/notes") + board.get("/notes", page=2)
    assert "Kept from view" not in listed and "Number 59" in listed
    assert "not UTF-8" in listed and "not UTF-8" in board.get("/notes/notes/latin.md", 400)
    assert "Number 7<" in board.get("/notes", name="MANY 07")


def test_documents_link_and_are_linked_by_every_kind_of_markdown_link(shop, dashboard):
    documented(shop)
    shop.write("docs/Late fees.md", "# Late fees\n")
    linking = {
        "CLAUDE.md": "[fees](docs/Late%20fees.md)",
        "docs/a.md": "[fees][1]\n\n[1]: <./Late fees.md>",
        "docs/b.md": "[fees](/docs/Late%20fees.md#when)",
        "docs/site.md": "[fees](/late%20fees/)",
        "notes/c.md": "[fees](../docs/Late%20fees.md)",
    }
    for path, text in linking.items():
        shop.write(path, text)
    shop.write("docs/api/README.md", "# The API\n")
    shop.write("docs/d.md", "[the API](api/)")
    board = dashboard()
    assert 'href="/notes/docs/d.md"' in board.get("/notes/docs/api/README.md")
    assert 'href="/notes/docs/api/README.md"' in board.get("/notes/docs/d.md")
    aside = board.get("/notes/docs/Late fees.md").partition("Linked from")[2]
    assert set(re.findall(r'href="/notes/(.*?)"', aside)) == linking.keys()
