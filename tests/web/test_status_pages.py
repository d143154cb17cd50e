import time

from support.curating import CONFIRM


def test_activity_charts_days_and_links_incidents(shop, dashboard):
    board = dashboard()
    assert "No activity in 30 days" in board.get("/activity")
    earlier = shop.transcript("earlier", start="2026-03-12T09:00:00Z")
    earlier.human("Tidy up").edit("a.py").edit("b.py").agent("Done.")
    earlier.human("No, that's wrong. Use <b>cents</b> instead.")
    shop.transcript("today").human("Fix <b>tax</b>").edit("c.py").agent("Fixed.")
    shop.hippo("ingest")
    html = board.get("/activity", show="edits", days=7)
    assert 'height="80.0%" rx="2"><title>12 Mar: 2<' in html
    assert 'height="40.0%" rx="2"><title>14 Mar: 1<' in html
    assert "worked on 2 of 7 days" in html
    assert 'href="/sessions/earlier?turn=6"' in html
    assert "Fix &lt;b&gt;tax" in html
    assert "<b>" not in html
    assert "The peak was" in board.get("/activity")
    assert "from 1 to 366" in board.get("/activity", 400, days=0)


def test_packs_show_state_passes_and_what_can_be_added(shop, dashboard):
    shop.script_model(CONFIRM)
    name, board = shop.json("packs", "search")[0]["name"], dashboard()
    assert f"hippo add {name}<" in board.get("/packs")
    shop.write(f".hippo/packs/{name}/passes/<b>mine.toml", "")
    shop.write(".hippo/packs/torn/origin.json", "{")
    html = board.get("/packs")
    assert f"hippo add {name}<" not in html
    for shown in (">builtin<", ">local<", ">broken<", "&lt;b&gt;mine"):
        assert shown in html


def test_health_shows_the_doctors_rows_and_calls_no_model(shop, dashboard):
    model, board = shop.script_model(CONFIRM), dashboard()

    def settled():
        for _ in range(600):
            if 'http-equiv="refresh"' not in (html := board.get("/health")):
                break
            time.sleep(0.1)
        return html

    assert "Checking…" in board.get("/health")
    html = settled()
    assert all(f'"title">{row["check"]}<' in html for row in shop.json("doctor", code=None))
    shop.write(".hippo/packs/mine/passes/<b>torn.toml", "=")
    board.post("/health")
    assert "&lt;b&gt;torn" in settled()
    assert not model.calls
