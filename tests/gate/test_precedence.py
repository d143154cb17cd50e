"""Older evidence never overturns what newer evidence wrote."""

import json

import pytest

from hippo_core.app import Hippo
from hippo_core.gate import Change, Changes, Evidence, Gate, Submission, flagged
from hippo_core.notes import read_note
from hippo_core.testing import ScriptedModel
from support.dreaming import PAYMENTS

OTHER = "notes/Ledger.md"
NOTE = """# Payments

Retries: 3 attempts, with a pause of 2 seconds.

- Refunds go through the nightly batch of the old billing service.
- Amounts are cents.
- Every charge needs an idempotency key, or the gateway bills twice.
- Invoices are numbered by year, and a number is never given out again.
"""
BATCH = "- Refunds go through the nightly batch of the old billing service.\n"
PAYOUTS = "- Payouts wait for 7 days, and start when the balance is >= 50 euros."
DAYS = {"old": "2026-03-10", "new": "2026-03-12", "newest": "2026-03-13"}


@pytest.fixture
def submit(shop):
    """Takes the session to cite, and changes as (old, new), perhaps with note and session."""
    shop.write(PAYMENTS, NOTE.replace("\n", "\r\n"))
    shop.write(OTHER, "# Ledger\n\nIt is append-only.\n")
    for id, day in DAYS.items():
        shop.transcript(id).at(f"{day}T09:00:00Z").human(f"As agreed on {day}.")
    shop.hippo("ingest")

    def submit(sessions, *changes):
        app = Hippo()
        app.model = lambda reviewing: ScriptedModel({"verdict": "confirm"})

        def change(old, new, note=PAYMENTS, sessions=sessions):
            cited = tuple(Evidence("turn", id, 0, "As agreed") for id in sessions.split())
            seen = read_note(app.workspace, note).digest
            return Change(note, "replace" if old else "append", new, seen, old, cited)

        made = tuple(change(*each) for each in changes)
        return Gate(app, app.workspace).submit(Submission(made, "test"))

    return submit


def is_outdated(outcome):
    return outcome.status == "refused" and "is older than" in outcome.detail


def test_older_evidence_neither_overwrites_nor_brings_back(submit):
    for change in (("3 att", "5 att"), (BATCH, ""), ("", PAYOUTS)):
        assert submit("new", change).status == "applied"
    for change in (
        ("5 attempts", "3 attempts"),
        (": 5", ": 4"),
        ("Retries: 5 attempts, with a pause of 2 seconds.", "Nothing is retried."),
        ("7 days", "2 days"),
        (">=", "<"),
        ("7 days", "7.5 days"),
        (PAYOUTS, ""),
        ("", BATCH),
        ("", "Note that REFUNDS go through the nightly batch of the old billing service, always."),
        ("are cents.\n", f"are cents.\n{BATCH}"),
        ("", "Retries: 3 attempts, with a pause of 2 seconds."),
        ("", BATCH, OTHER),
    ):
        assert is_outdated(submit("old", change)), change


def test_older_evidence_may_extend_it_and_change_what_stands_beside_it(submit):
    for change in (("3 att", "5 att"), ("", PAYOUTS)):
        submit("new", change)
    for change in (
        ("50 euros.", "50 euros, because the bank charges for each."),
        ("7 days,", "7 days (the chargeback period),"),
        ("2 seconds", "9 seconds"),
        ("cents", "pence"),
        ("", "- Logins lock after 3 attempts."),
    ):
        assert submit("old", change).status == "applied", change
    assert is_outdated(submit("old", ("7 days", "2 days")))
    assert is_outdated(submit("old", ("5 attempts", "3 attempts")))


def test_one_newer_turn_is_enough_and_a_reverted_change_protects_nothing(submit):
    submit("new", ("3 att", "5 att"))
    assert submit("old newest", ("5 att", "6 att")).status == "applied"
    [receipt] = submit("newest", ("cents", "pence")).receipts
    app = Hippo()
    Changes(app, app.workspace).revert(receipt)
    assert submit("old", ("cents", "euros")).status == "applied"


def test_text_that_moves_keeps_its_own_date(submit):
    submit("new", ("", PAYOUTS))
    assert submit("old", (PAYOUTS, ""), ("", PAYOUTS, OTHER)).status == "applied"
    assert is_outdated(submit("old", ("7 days", "2 days", OTHER)))
    assert submit("newest", (BATCH, ""), ("", BATCH, OTHER)).status == "applied"
    assert submit("old", ("nightly", "hourly", OTHER)).status == "applied"


def test_a_receipt_knows_the_date_of_evidence_that_is_not_here(shop, submit):
    submit("new", ("3 att", "5 att"))
    shop.hippo("forget", "--session", "new")
    assert is_outdated(submit("old", ("5 att", "4 att")))
    assert submit("newest", ("5 att", "6 att")).status == "applied"


def test_a_receipt_with_no_such_date_has_its_turns_or_else_its_own(shop, submit):
    submit("new", ("3 att", "5 att"), ("cents", "pence"))
    [receipt] = shop.records("receipts")
    del receipt["evidence_at"]
    shop.write(f".hippo/receipts/{receipt['id']}.json", json.dumps(receipt))
    assert is_outdated(submit("old", ("5 att", "4 att")))
    assert submit("newest", ("5 att", "6 att")).status == "applied"
    shop.hippo("forget", "--session", "new")
    assert is_outdated(submit("newest", ("pence", "euros")))


def test_older_evidence_flags_only_what_newer_did_not_write(submit):
    submit("new", ("3 att", "5 att"), ("", PAYOUTS))
    for claim in ("5 attempts", "7 days"):
        assert is_outdated(submit("old", (claim, flagged(claim, "It changed."))))
    assert submit("old", ("2 seconds.", flagged("2 seconds.", "It changed."))).status == "applied"


def test_older_evidence_may_drop_the_rest_of_a_corrected_sentence(submit):
    submit("new", ("3 att", "5 att"))
    assert is_outdated(submit("old", ("5 attempts, with a pause of 2", "3 attempts, after 5")))
    assert submit("old", (", with a pause of 2 seconds", "")).status == "applied"


def test_newer_evidence_for_one_note_of_a_group_does_not_vouch_for_another(submit):
    submit("new", ("3 att", "5 att"))
    companion = ("", "It is kept for ten years.", OTHER, "newest")
    assert is_outdated(submit("old", ("5 att", "4 att"), companion))
