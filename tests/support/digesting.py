"""Saves digests as a dream would, without a model."""

from datetime import UTC, datetime

from hippo_core.app import Hippo
from hippo_dream.digests.record import Digest, Lesson, Quote, save_digest

SAID = "Never retry a refund, the ledger would book it twice."
OUTCOME, OPEN = "Reimbursements are idempotent now.", "Chargebacks remain untested."
RULE = "Refunds are never retried, because of duplicate bookings."


def lesson(text=RULE, words="Never retry a refund", ordinal=0, kind="rule", **fields):
    fields.setdefault("at", datetime(2026, 3, 14, 9, 0, 1, tzinfo=UTC))
    return Lesson(kind, text, (Quote(ordinal, words),), read_to=2, **fields)


def save(machine, session, *lessons, outcome="", open=(), turns=2):
    workspace = Hippo(machine.project).require_workspace()
    save_digest(workspace, Digest(session, turns, outcome=outcome, open=open, lessons=lessons))
    return machine.project / f".hippo/local/digests/{session}.json"


def digested(machine, session="s1", **where):
    """A session of two turns with an outcome, an open item and a rule. Returns the file."""
    machine.transcript(session, **where).human(SAID).agent("Understood.")
    machine.hippo("ingest")
    rule = lesson(files=("pay/refund.py",), notes=("notes/Payments.md",), needs_landing=True)
    return save(machine, session, rule, outcome=OUTCOME, open=(OPEN,))


def found(machine, *query, **options):
    hits = machine.json("recall", *query, **options)
    return [hit["text"] for hit in hits if hit["kind"] == "digest"]
