"""The steps of `freeze.py` that need a repository: digests, documents and evidence from code."""

import json

from support import billing, dreaming, upkeep, working
from support.dreaming import PAYMENTS, append, cite, dream, proposes, replace, script, statuses

NOTE = """# Payments

Retries: 3 attempts. Bill with `charge_card`.

The till opens at nine, and the till shuts at five.

Refunds are instant.
"""


def _answered(machine, option, report):
    [id] = report["results"][0]["proposals"]
    machine.hippo("review", option, id)
    return id


def repository(machine):
    upkeep.begin(machine, {"src/billing.py": billing.BILLING, PAYMENTS: NOTE})
    dreaming.configure(machine, share_handoffs=True)


def digest_and_edits(machine):
    transcript = dreaming.talk(dreaming.work(machine), 60)
    working.writes(transcript, "src/vouchers.py").agent("Vouchers are in.")
    working.commit(machine, {"src/vouchers.py": working.VOUCHERS}, "Accept vouchers")
    machine.hippo("ingest")
    end = ("session", "end", "--session", "s1", "--note", PAYMENTS, "--handoff", "-")
    machine.hippo(*end, stdin="Next, let vouchers expire.")
    doubt = replace(
        "Refunds are instant.", "Two days were named.", evidence=cite(quote="Refunds take two days")
    )
    edits = (
        replace(group="a"),
        append("- Each waits longer.", heading="Backoff", group="a"),
        replace("till", "register", everywhere=True),
        doubt | {"kind": "flag"},
    )
    read = dreaming.digest(dreaming.lesson(notes=[PAYMENTS]), open=["Chargebacks are untested."])
    script(machine, dreaming.reads(read), proposes("consolidate", *edits, note=PAYMENTS))
    assert statuses(dream(machine)).count("applied") == 3


def proven_rename(machine):
    billing.rename(machine)
    machine.hippo("drift", "--fix")


def corrected_document(machine):
    """Rejected, reopened and approved."""
    evidence = upkeep.in_commit(upkeep.land(machine))
    script(machine, upkeep.corrects(upkeep.correction(evidence)))
    id = _answered(machine, "--reject", dream(machine, hours_later=1))
    machine.hippo("review", "--reopen", id)
    machine.hippo("review", "--approve", id)


def rejected_correction(machine):
    upkeep.land(machine, upkeep.RAISED.replace("30", "7"), message="Purge carts weekly")
    edit = upkeep.correction(upkeep.in_code("keep_days = 7"), "a month", "a week")
    script(machine, upkeep.corrects(edit))
    _answered(machine, "--reject", dream(machine, hours_later=2))


def derived(machine):
    machine.hippo("ingest")
    machine.hippo("sessions", "--work")
    machine.hippo("recall", "refunds")
    event = {"session_id": "s9", "cwd": str(machine.project), "prompt": "Mend src/vouchers.py"}
    event["hook_event_name"] = "UserPromptSubmit"
    machine.hippo("hook", "prompt", stdin=json.dumps(event))
    machine.hippo("config", "unset", "model_command")


REPOSITORY_STEPS = (
    repository,
    digest_and_edits,
    proven_rename,
    corrected_document,
    rejected_correction,
    derived,
)
