import re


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
