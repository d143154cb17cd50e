import time

from support.curating import CONFIRM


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
