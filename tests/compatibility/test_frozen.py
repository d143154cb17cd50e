"""What released versions stored still opens whole."""

import pytest

from support.frozen import FORGOTTEN, FROZEN, LESSON, ORIGIN, SECRET, SHARED_LESSON, thaw
from support.packs import APPROVES
from support.postgres import VARIABLE
from support.schedulers import stand_in


@pytest.fixture(params=sorted(FROZEN.glob("*.tar.xz")), ids=lambda file: file.name)
def old(request, machine):
    stand_in(machine, "crontab")
    return thaw(machine, request.param)


def said(machine, *args, **options):
    result = machine.hippo(*args, **options)
    assert "warning" not in result.stderr
    return result.stdout


def test_history_and_handoffs(old):
    assert "reconciles nightly" in said(old, "recall", "ledger")
    assert said(old, "show", "session", "s1").count("reconciles nightly") == 12
    assert {row["id"] for row in old.json("sessions")} == {"s1", "s2"}
    said(old, "log")
    assert "chargebacks" in old.read("notes/Session log.md")
    assert LESSON in said(old, "context")
    assert "s2" in said(old, "fleet")
    old.transcript("s4").human("The walrus is new.")
    said(old, "ingest", "--full")
    assert len(old.json("sessions")) == 3
    assert "reconciles nightly" in said(old, "recall", "ledger")


def test_changes(old):
    assert "Retries are 5 attempts" in said(old, "why", "notes/Payments.md")
    first = old.records("receipts")[0]["id"]
    assert "5 attempts" in said(old, "show", "receipt", first)
    assert first not in said(old, "review")
    assert "Refunds" in said(old, "review")
    said(old, "review", "--approve", next(old.project.glob(".hippo/local/held/*")).stem)
    said(old, "revert", first)
    assert "3 attempts" in old.read("notes/Payments.md")
    assert "Refunds take two days." in old.read("notes/Payments.md")
    said(old, "check")


def test_an_interrupted_write_is_finished(old):
    (old.root / "files/journal.json").rename(old.project / ".hippo/local/journal.json")
    old.hippo("sleep", code=None)
    assert "3 attempts" in old.read("notes/Payments.md")


def test_memories_and_the_vault(old):
    assert LESSON in said(old, "memories")
    assert SHARED_LESSON in said(old, "recall", "bisecting")
    assert "Leeds" in said(old, "get", "depot")
    assert "York" in said(old, "conflicts")
    assert SECRET in said(old, "secrets", "show", "passport", "number")
    said(old, "sleep", code=None)
    assert "green" in said(old, "get", "van")
    said(old, "import", "--global", old.root / "files/memories.jsonl")
    assert LESSON in said(old, "export", "--global")


def test_settings_packs_and_the_rest(old):
    assert "decision-log" in said(old, "packs", "list")
    said(old, "packs", "remove", "decision-log")
    old.script_model(APPROVES)
    said(old, "add", "decision-log", "--registry", "packs/index.json")
    assert "Payments" in said(old, "catalog", "find", "payments")
    assert "reader" in said(old, "keys", "list")
    assert "shop" in said(old, "postgres", "projects")
    assert "ingest" in said(old, "schedule", "status", code=None)
    problems = {
        row["check"]: row for row in old.json("doctor", code=None) if row["status"] == "problem"
    }
    # These name the program and the crontab of the machine that was frozen.
    assert not [row for name, row in problems.items() if not name.startswith(("schedule", "hooks"))]


def test_the_postgres_schema_opens_and_a_newer_one_is_refused(old, cluster):
    database = cluster.sibling(set_up=False)
    database.sql((old.root / "files/schema.sql").read_text(), "hippo_owner")
    old.env[VARIABLE] = database.dsn("dev")
    old.hippo("postgres", "share", ORIGIN / "shop", "--name", "shop")
    assert "of 2 sessions" in said(old, "storage", "copy", "local", "postgres")
    old.hippo("config", "set", "index", "postgres")
    assert "reconciles nightly" in said(old, "recall", "ledger")

    database.sql("UPDATE hippo.format SET version = 99")
    before = database.sql("SELECT * FROM hippo.sessions ORDER BY 1")
    old.transcript("s4").human("The walrus is new.")
    assert "upgrade hippo" in old.hippo("ingest", code=1).stderr
    assert database.sql("SELECT * FROM hippo.sessions ORDER BY 1") == before


def test_what_was_forgotten_or_sealed_stays_out(machine):
    old = thaw(machine, FROZEN / "2.tar.xz")
    old.transcript("gone").human("Something private.")
    old.transcript("s4").human(f"Try {FORGOTTEN} or {SECRET}")
    said(old, "ingest")
    tasks = {row["id"]: row["task"] for row in old.json("sessions")}
    assert "gone" not in tasks
    assert tasks["s4"] == "Try [redacted] or [redacted]"
