import pytest

from hippo_core.testing.contracts import ReviewerContract, provided


class Named(ReviewerContract):
    @pytest.fixture
    def reviewer(self):
        return provided("reviewers", self.name)


class TestModel(Named):
    name = "model"


class TestVerbatim(Named):
    name = "verbatim"


class TestHuman(Named):
    name = "human"
