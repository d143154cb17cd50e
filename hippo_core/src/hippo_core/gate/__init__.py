"""The one way to change a note: validate, review, snapshot, write, receipt.

`Gate.submit` takes changes, and `submit_texts` whole files. `Changes` lists what was recorded and
takes a person's answers; `Ledger` has the records themselves.
"""

from hippo_core.gate.answering import Changes, Recorded
from hippo_core.gate.auditing import audit
from hippo_core.gate.changes import Change, Evidence, Outcome, RefusedError, Submission, digest
from hippo_core.gate.gate import Gate
from hippo_core.gate.journal import is_interrupted
from hippo_core.gate.ledger import RECEIPTS, Anchor, Ledger, Proposal, Receipt
from hippo_core.gate.provenance import Quoted, quoted_evidence
from hippo_core.gate.reviewing import reviewer_names, standard_criteria
from hippo_core.gate.scrubbing import scrub_notes
from hippo_core.gate.splicing import locate, occurrences
from hippo_core.gate.whole_texts import finish_interrupted, outcome_of, submit_texts

__all__ = [
    "RECEIPTS",
    "Anchor",
    "Change",
    "Changes",
    "Evidence",
    "Gate",
    "Ledger",
    "Outcome",
    "Proposal",
    "Quoted",
    "Receipt",
    "Recorded",
    "RefusedError",
    "Submission",
    "audit",
    "digest",
    "finish_interrupted",
    "is_interrupted",
    "locate",
    "occurrences",
    "outcome_of",
    "quoted_evidence",
    "reviewer_names",
    "scrub_notes",
    "standard_criteria",
    "submit_texts",
]
