def ids(machine):
    return {session["id"] for session in machine.json("sessions")}


def excluding(member):
    dev, ops = member("dev"), member("ops")
    dev.transcript("s1", dev.project).human("Look").read("private/a.txt", "Quillfeather")
    dev.transcript("s2").human("Rename the button")
    ops.transcript("s3").human("Look too").read("private/b.txt", "Thistledown")
    for each in (dev, ops):
        each.hippo("ingest")
    turns = ops.json("show", "session", "s1")
    dev.transcript("s1").path.unlink()
    assert "Hid 1 session" in dev.hippo("config", "set", "exclude", "private").stdout
    return dev, ops, turns


def test_an_excluded_session_leaves_the_server_and_returns_as_it_was(member):
    dev, ops, turns = excluding(member)
    dev.hippo("storage", "copy", "local", "postgres")
    assert ids(dev) == ids(ops) == {"s2", "s3"}
    assert ops.json("recall", "Quillfeather") == []
    assert "Showing 1 session" in dev.hippo("config", "unset", "exclude").stdout
    assert ops.json("show", "session", "s1") == turns


def test_one_that_is_forgotten_meanwhile_does_not_return(member):
    dev, ops, _ = excluding(member)
    assert "Forgot 1 " in dev.hippo("forget", "--excluded").stdout
    dev.hippo("config", "unset", "exclude")
    assert ids(ops) == {"s2", "s3"}
    dev.hippo("config", "set", "index", "local")
    assert ids(dev) == set()
