"""Leaves the verdict to a person."""

from hippo_core.models import ModelBackend
from hippo_core.review import Case, Verdict


class HumanReviewer:
    def review(self, case: Case, model: ModelBackend) -> Verdict:
        return Verdict("hold")
