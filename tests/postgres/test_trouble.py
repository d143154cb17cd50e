import json

import pytest

from hippo_core.errors import HippoError
from hippo_postgres import server
from support.postgres import PASSWORD, VARIABLE, free_port, proxy


@pytest.mark.parametrize(("at", "fault"), [(b"COPY incoming", "cut"), (b"COMMIT\0", "lost")])
def test_a_cut_ingest_neither_loses_nor_doubles(member, database, at, fault):
    dev = member("dev")
    for id in "abc":
        dev.transcript(id).human(f"Ask {id}").agent(f"Answer {id}")
    with proxy(database.port, at=at, times=2, fault=fault) as port:
        failed = dev.hippo("ingest", env={VARIABLE: database.dsn("dev", port)}, code=1)
    assert "was cut" in failed.stderr
    assert dev.json("ingest")[0]["turns"] == (4 if fault == "cut" else 2)
    assert [session["turns"] for session in dev.json("sessions")] == [2, 2, 2]


def test_hooks_give_the_notes_while_the_server_is_down_or_silent(member, database):
    dev = member("dev")
    dev.hippo("init")
    dev.write("notes/Payments.md", "# Payments\n\nRefund retries: 3 attempts.\n")

    def hook(event, port):
        payload = {"session_id": f"s{port}", "cwd": str(dev.project), "prompt": "refund retries"}
        env = {VARIABLE: database.dsn("dev", port)}
        return dev.hippo("hook", event, stdin=json.dumps(payload), env=env).stdout

    with proxy(database.port, at=b"recent_counts", fault="silent") as silent:
        for port in (free_port(), silent):
            assert "Your hippo session" in hook("session-start", port)
            assert "3 attempts" in hook("prompt", port)


def test_each_failure_is_named_without_the_dsn(database, monkeypatch):
    def failure(dsn):
        monkeypatch.setenv(VARIABLE, dsn)
        with pytest.raises(HippoError) as caught:
            server.Server(VARIABLE).rows("SELECT 'marker'")
        assert PASSWORD not in str(caught.value) and "127.0.0.1" not in str(caught.value)
        return str(caught.value)

    assert "is not set" in failure("")
    assert "is not a DSN" in failure(f"host=127.0.0.1 {PASSWORD}")
    assert "refused" in failure(database.dsn("dev", free_port()))
    assert "password is wrong" in failure(database.dsn("dev").replace("@", "x@"))
    assert "hippo postgres init" in failure(database.sibling(set_up=False).dsn("dev"))
    with proxy(database.port, at=b"marker", fault="silent") as port, monkeypatch.context() as patch:
        patch.setattr(server, "TIMEOUT_SECONDS", 0.3)
        assert "did not answer" in failure(database.dsn("dev", port))
    database.sql("UPDATE hippo.format SET version = 2")
    assert "newer hippo" in failure(database.dsn("dev"))
    with pytest.raises(HippoError, match="newer hippo"):
        server.Server(VARIABLE).set_up()
