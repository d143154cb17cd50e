import json
import subprocess

import pytest

from hippo_core.errors import HippoError
from hippo_postgres.naming import name_from_remote
from support import dreaming
from support.postgres import PASSWORD

TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
TABLES = ("sessions", "turns", "searchable", "bookmarks", "counts", "recent_counts")


def test_only_shared_projects_leave_and_the_team_reads_them(member, database):
    dev, ops = member("dev", shares=False), member("ops")
    dev.transcript("s1").human(f"Refunds go through the ledger, with {TOKEN}").agent("Noted.")
    dev.transcript("diary", cwd=dev.root / "diary").human("My walrus has a cough")
    assert "left out 2 transcripts" in dev.hippo("ingest").stderr
    assert dev.json("ingest")[0]["turns"] == 0
    dev.hippo("postgres", "share", "--name", "Shop")
    assert dev.json("ingest")[0]["turns"] == 2
    stored = str([database.sql(f"TABLE hippo.{table}") for table in TABLES])
    assert "ledger" in stored
    assert [word for word in ("walrus", "diary", TOKEN) if word in stored] == []
    assert not any(PASSWORD.encode() in data for data in dreaming.files(dev.home).values())

    ops.hippo("init")
    ops.hippo("ingest")
    assert ops.records("sessions") == []
    assert "dev's session" in ops.hippo("recall", "ledger", "--project").stdout
    assert "dev's session" not in dev.hippo("recall", "ledger", "--project").stdout
    assert "(dev)" in ops.hippo("sessions", "--project").stdout
    assert "owned by dev" in ops.hippo("show", "session", "s1").stdout
    assert "ledger" in ops.hippo("context", "--task", "refunds ledger").stdout

    assert "is dev's" in ops.hippo("forget", "--session", "s1", code=1).stderr
    for table in ("turns", "searchable", "sessions", "bookmarks"):
        assert database.sql(f"DELETE FROM hippo.{table} WHERE true", "ops") == 0
    ops.transcript("s1").human("The same id")
    ops.transcript("s2").human("Another")
    clash = ops.hippo("ingest")
    assert "is dev's" in clash.stderr and "1 new turn" in clash.stdout

    dev.hippo("postgres", "unshare")
    dev.transcript("s3").human("Private again")
    assert dev.json("ingest")[0]["turns"] == 0
    dev.hippo("forget", "--session", "s1")
    assert ops.json("recall", "ledger") == []


def test_every_spelling_of_a_remote_gives_one_name(machine):
    machine.git("init")
    with pytest.raises(HippoError, match="--name"):
        name_from_remote(str(machine.project))
    for url in (
        "git@example.com:Acme/shop.git",
        "https://dev:p@ss@example.com/acme/shop/",
        "ssh://git@example.com:2222/acme/shop.git",
    ):
        machine.git("config", "remote.origin.url", url)
        assert name_from_remote(str(machine.project)) == "example.com/acme/shop"


def test_one_machine_dreams_on_the_teams_sessions_and_nobody_pays_again(member):
    dev, ops = member("dev"), member("ops")
    for machine in (dev, ops):
        machine.hippo("init")
        machine.write(dreaming.PAYMENTS, "# Payments\n\nRetries: 3 attempts.\n")
    dreaming.work(dev)
    dev.hippo("ingest")
    paying = dreaming.script(
        ops, dreaming.proposes("verify", dreaming.replace()), {"when": "the pass `", "reply": []}
    )
    spared = dreaming.script(dev, {"when": "the pass `", "reply": []})

    holding = (
        "from hippo_core.app import Hippo\n"
        "with Hippo().index.team.dreaming('shop'): print(flush=True); input()"
    )
    command = [dev.program.with_name("python"), "-c", holding]
    with subprocess.Popen(command, env=dev.env, stdin=-1, stdout=-1) as holder:
        holder.stdout.readline()
        assert "another machine is dreaming" in json.dumps(dreaming.dream(ops, code=None))
        assert paying.calls == []
        holder.kill()

    assert dreaming.statuses(dreaming.dream(ops)) == ["applied"]
    assert "5 attempts" in ops.read(dreaming.PAYMENTS) and ops.records("sessions") == []
    assert dreaming.dream(dev)["sessions"] == 0 and spared.calls == []
    dreaming.work(dev, "s2", said="Retries are 7 attempts now.", start="2026-03-14T12:30:00Z")
    dreaming.dream(dev, hours_later=1)
    assert spared.calls
