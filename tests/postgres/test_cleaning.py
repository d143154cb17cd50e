def test_a_value_that_is_named_later_leaves_the_server(member, database):
    dev = member("dev")
    log = dev.transcript("s1").human("Try Wd81pRk5Hs2qN first")
    dev.hippo("ingest")
    log.human("DB_PASSWORD=Wd81pRk5Hs2qN")
    dev.hippo("ingest")
    assert dev.json("show", "session", "s1")[0]["text"] == "Try [redacted:password] first"
    for table in ("sessions", "turns", "bookmarks", "counts"):
        assert "wd81" not in str(database.sql(f"SELECT * FROM hippo.{table}")).lower()
