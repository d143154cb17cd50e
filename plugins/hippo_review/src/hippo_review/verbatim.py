"""Confirms text that was copied, with no model."""

from hippo_core.models import ModelBackend
from hippo_core.review import Case, Verdict


class VerbatimReviewer:
    def review(self, case: Case, model: ModelBackend) -> Verdict:
        only_adds = case.pieces and not any(old for old, _ in case.pieces)
        if case.kind == "replace" and not only_adds:
            return Verdict(
                "reject", "Copying can add text, but cannot show that other text is wrong."
            )
        said = [exhibit for exhibit in case.evidence if exhibit.origin != "tool"]
        kinds = {
            next((exhibit.kind for exhibit in said if _words(new) in _words(exhibit.text)), "")
            for new in [new for _, new in case.pieces] or [case.new]
        }
        if not all(kinds):
            return Verdict("reject", "No person or agent wrote these very words in the evidence.")
        sources = " and ".join(sorted(kinds))
        return Verdict("confirm", f"The text stands word for word in the cited {sources}.")


def _words(text: str) -> str:
    return f" {' '.join(text.split())} "
