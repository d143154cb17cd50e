"""Confirms text that was copied, with no model."""

import re

from hippo_core.models import ModelBackend
from hippo_core.review import Case, Verdict

_LAYOUT = re.compile(r"\A\s*(?:[-*+]|#{1,6}) (?!\d)")


class VerbatimReviewer:
    def review(self, case: Case, model: ModelBackend) -> Verdict:
        only_adds = case.pieces and not any(old for old, _ in case.pieces)
        if case.kind == "replace" and not only_adds:
            return Verdict(
                "reject", "Copying can add text, but cannot show that other text is wrong."
            )
        said = [exhibit for exhibit in case.evidence if exhibit.origin != "tool"]
        kinds = {
            next((exhibit.kind for exhibit in said if _says(exhibit.text, new)), "")
            for new in [new for _, new in case.pieces] or [case.new]
        }
        if not all(kinds):
            return Verdict("reject", "No person or agent wrote these very words in the evidence.")
        sources = " and ".join(sorted(kinds))
        return Verdict("confirm", f"The text stands word for word in the cited {sources}.")


def _says(text: str, new: str) -> bool:
    """The mark that makes it an item or a heading is no word."""
    return _words(_LAYOUT.sub("", new)) in _words(text)


def _words(text: str) -> str:
    return f" {' '.join(text.split())} "
