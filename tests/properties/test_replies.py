"""No reply of a model, proposer or reviewer, changes a note without a confirming receipt."""

import json
from datetime import datetime

from hippo_core.gate import digest
from hippo_core.models import Reply
from hippo_core.testing.scratch import scratch_machine
from hippo_core.testing.scripted import ScriptedModel
from support.dreaming import PAYMENTS, SAID, append, files, replace
from support.fuzzing import damaged_json, rounds
from support.machine import NOW
from support.transcripts import ClaudeTranscript

TEXT = "# Payments\n\nRetries: 3 attempts.\n\nAmounts are cents, and never fractions.\n"


class Reviewer(ScriptedModel):
    """Confirms, rejects or garbles, and counts the replies that say `confirm`."""

    confirmed = 0

    def complete(self, request):
        reply = json.dumps({"verdict": self.reply.choice(["confirm", "reject"]), "notes": "So."})
        reply = damaged_json(reply, self.reply) if self.reply.random() < 0.5 else reply
        self.confirmed += '"confirm"' in reply
        return Reply(reply)


def test_every_change_to_a_note_has_a_confirming_receipt():
    changed = []
    for chance in rounds(6):
        with scratch_machine({PAYMENTS: TEXT}, now=datetime.fromisoformat(NOW)) as scratch:
            log = scratch.transcripts / "s1.jsonl"
            ClaudeTranscript(log, "s1", scratch.root, "2026-03-14T09:00Z").human(SAID).edit(
                PAYMENTS
            )
            sound = [replace(), *(append(f"Refunds take {days} days.") for days in range(8))]
            proposals = [damaged_json(json.dumps(each), chance) for each in sound]
            if chance.random() < 0.8:
                proposals = [*filter(is_object, proposals), json.dumps(append())]
            scratch.model = ScriptedModel(f"[{', '.join(proposals)}]")
            scratch.reviewer_model = reviewer = Reviewer(chance)
            before = files(scratch.root / "notes")
            scratch.dream("consolidate")
            after = files(scratch.root / "notes")
            receipts = map(json.loads, files(scratch.root / ".hippo/receipts").values())
            steps = {
                r["before_hash"]: r["after_hash"] for r in receipts if r["verdict"] == "confirm"
            }
        assert len(steps) <= reviewer.confirmed
        reached = digest(before.pop("Payments.md").decode())
        changed.append(bool(steps))
        while reached in steps:
            reached = steps.pop(reached)
        assert (reached, before, steps) == (digest(after.pop("Payments.md").decode()), after, {})
    assert any(changed)


def is_object(text):
    try:
        return isinstance(json.loads(text), dict)
    except (ValueError, RecursionError):
        return False
