from support.digesting import OPEN, OUTCOME, RULE, SAID, digested, lesson, save


def test_a_search_leads_to_the_turn_and_the_session_shows_its_digest(shop, dashboard, page):
    digested(shop)
    board = dashboard()
    page.goto(board.link)
    page.goto(f"{board.origin}/search?q=duplicate&in=digests&since=7d")
    assert f"A model's reading: {RULE}" in page.inner_text("#hit-1")
    page.click("#hit-1 a")
    assert SAID in page.inner_text(".turn[aria-current]")
    page.goto(f"{board.origin}/sessions/s1")
    card = page.inner_text(".digest")
    assert all(text in card for text in ("not evidence", OUTCOME, OPEN, RULE, "pay/refund.py"))
    assert page.get_attribute(".digest .evidence a", "href") == "/sessions/s1?turn=0"
    page.click(".digest >> text=notes/Payments.md")
    assert "Amounts are cents" in page.inner_text("main")


def test_a_models_text_stays_text(shop, dashboard):
    digested(shop)
    tag = "<i>zebra</i>"
    save(
        shop, "s1", lesson(tag, tag, kind=tag, files=(tag,), notes=(tag,)), outcome=tag, open=(tag,)
    )
    board = dashboard(cwd=shop.home)
    assert board.get("/sessions/s1").count("&lt;i&gt;zebra") == 7
    assert "<i>" not in board.get("/sessions/s1") + board.get("/search", q="zebra")


def test_the_holder_of_a_key_sees_none(shop):
    from hippo_core.hookspecs import hippo_digests
    from hippo_recall.context.matches import matching_parts
    from hippo_recall.context.situation import Situation
    from hippo_recall.recall import recall
    from hippo_web.serving.confinement import ConfinedHippo

    digested(shop)
    app = ConfinedHippo(shop.project, "guest")
    assert {hit.kind for hit in recall(app, "duplicate refunds").hits} == {"turn"}
    assert not app.plugins.call(hippo_digests, app, app.index.session("s1"))
    shop.hippo("ingest", "--full")
    task = "Are refunds retried, with duplicate bookings?"
    assert RULE in shop.hippo("context", "--task", task).stdout
    assert RULE not in str(matching_parts(Situation(app, app.workspace, shop.project, None), task))
