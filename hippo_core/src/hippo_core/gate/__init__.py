"""The one way to change a note: validate, review, snapshot, write, receipt.

`Gate.submit` takes changes, and `submit_texts` whole files. `Changes` lists what was recorded and
takes a person's answers; `Ledger` has the records themselves.
"""

from hippo_core.gate.answering import Changes, Recorded, grouped
from hippo_core.gate.auditing import audit
from hippo_core.gate.changes import (
    Change,
    Evidence,
    Misfit,
    Outcome,
    RefusedError,
    Submission,
    digest,
)
from hippo_core.gate.chosen_places import renamed_at
from hippo_core.gate.documents import Guarded
from hippo_core.gate.drafting import MAX_EVIDENCE
from hippo_core.gate.flags import flagged, flags_in
from hippo_core.gate.following import Follower
from hippo_core.gate.gate import Gate
from hippo_core.gate.journal import is_interrupted
from hippo_core.gate.ledger import RECEIPTS, Anchor, Ledger, Piece, Proposal, Receipt
from hippo_core.gate.outline import find_heading, headings, same_title, section_text, title_of
from hippo_core.gate.pieces import parts
from hippo_core.gate.provenance import Quoted, quoted_evidence
from hippo_core.gate.renaming import places as name_places
from hippo_core.gate.renaming import renamed
from hippo_core.gate.reviewing import reviewer_names, standard_criteria
from hippo_core.gate.scrubbing import scrub_notes
from hippo_core.gate.splicing import locate, occurrences
from hippo_core.gate.whole_texts import finish_interrupted, outcome_of, submit_texts

__all__ = [
    "MAX_EVIDENCE",
    "RECEIPTS",
    "Anchor",
    "Change",
    "Changes",
    "Evidence",
    "Follower",
    "Gate",
    "Guarded",
    "Ledger",
    "Misfit",
    "Outcome",
    "Piece",
    "Proposal",
    "Quoted",
    "Receipt",
    "Recorded",
    "RefusedError",
    "Submission",
    "audit",
    "digest",
    "find_heading",
    "finish_interrupted",
    "flagged",
    "flags_in",
    "grouped",
    "headings",
    "is_interrupted",
    "locate",
    "name_places",
    "occurrences",
    "outcome_of",
    "parts",
    "quoted_evidence",
    "renamed",
    "renamed_at",
    "reviewer_names",
    "same_title",
    "scrub_notes",
    "section_text",
    "standard_criteria",
    "submit_texts",
    "title_of",
]
