"""Confirms text that was copied, with no model."""

from hippo_core.models import ModelBackend
from hippo_core.review import Case, Verdict


class VerbatimReviewer:
    def review(self, case: Case, model: ModelBackend) -> Verdict:
        if case.kind == "replace":
            return Verdict(
                "reject", "Copying can add text, but cannot show that other text is wrong."
            )
        for exhibit in case.evidence:
            if exhibit.origin != "tool" and _words(case.new) in _words(exhibit.text):
                return Verdict(
                    "confirm", f"The text stands word for word in the cited {exhibit.kind}."
                )
        return Verdict("reject", "No person or agent wrote these very words in the evidence.")


def _words(text: str) -> str:
    return f" {' '.join(text.split())} "
