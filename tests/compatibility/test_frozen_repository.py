"""What was stored about a repository still opens whole: digests, documents, evidence from code."""

import pytest

from support.dreaming import PAYMENTS, dream, readings, script
from support.frozen import FROZEN, IN_GIT, thaw
from support.machine import Machine
from support.upkeep import GUIDE

WITH_A_REPOSITORY = sorted(set(FROZEN.glob("*.tar.xz")) - {FROZEN / "1.tar.xz"})


@pytest.fixture(params=WITH_A_REPOSITORY, ids=lambda file: file.name)
def old(request, machine):
    old = Machine(thaw(machine, request.param).root / IN_GIT)
    old.git("init")  # Its config named a program of the machine that was frozen, and was left out.
    return old


def said(machine, *args):
    result = machine.hippo(*args)
    assert "warning" not in result.stderr
    return result.stdout


def test_a_digest_is_shown_and_its_session_is_not_read_again(old):
    said(old, "ingest")
    assert "Chargebacks are untested." in said(old, "show", "session", "s1")
    assert "digest" in {hit["kind"] for hit in old.json("recall", "chargebacks")}
    assert "let vouchers expire" in said(old, "recall", "expire")
    model = script(old)
    dream(old, "--backlog", hours_later=3)
    assert not readings(model)


def test_work_is_traced_to_its_session(old):
    said(old, "ingest")
    assert [row["landed"] for row in old.json("sessions")] == [True]
    assert "s1" in said(old, "why", "src/vouchers.py")


def test_every_kind_of_edit_is_traced_and_reverted(old):
    assert "Name payments plainly" in said(old, "why", PAYMENTS)
    assert "+MAX_UPLOAD_MB = 25" in said(old, "why", "CLAUDE.md")
    assert "is flagged" in old.hippo("doctor", code=None).stdout
    for receipt in reversed(old.records("receipts")):
        if receipt["applied"]:
            said(old, "revert", receipt["id"])
    assert old.read("CLAUDE.md") == GUIDE
    assert old.read(PAYMENTS) == old.git("show", f"HEAD~4:{PAYMENTS}").stdout
    said(old, "check")


def test_a_rejection_can_still_be_undone(old):
    [kept] = old.records("local/rejected")
    said(old, "review", "--reopen", kept["proposals"][0])
    assert "keep_days = 7" in said(old, "review")
    said(old, "review", "--approve", kept["proposals"][0])
    assert "a week old" in old.read("CLAUDE.md")


@pytest.mark.parametrize("store", ["dreamt.json", "digests/s1.json", "rejected/*"])
def test_a_newer_store_is_named_and_keeps_its_bytes(old, store):
    [file] = (old.project / ".hippo/local").glob(store)
    file.write_text(newer := file.read_text().replace("HIPPO_V1", "HIPPO_V99"))
    script(old)
    told = [old.hippo("dream", "--backlog", code=None)]
    told.append(old.hippo("review", "--reopen", old.records("proposals")[-1]["id"], code=None))
    assert any("upgrade" in result.stdout + result.stderr for result in told)
    assert file.read_text() == newer
