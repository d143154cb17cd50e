"""Runs the public contract suites on an installed source, chosen by a class's `name`."""

import json

import pytest

from hippo_core.testing.contracts import AgentHooksContract, SourceContract, provided
from support.machine import REPOSITORY

CAPTURES = REPOSITORY / "tests/agents/captures"
LATER, LATER_MS = "2027-01-01T00:00:00Z", 1_798_761_600_000


def append(file, record):
    with file.open("a") as out:
        print(json.dumps(record), file=out)


class Named(SourceContract):
    @pytest.fixture
    def source(self):
        return provided("sources", self.name)


class NamedHooks(AgentHooksContract):
    @pytest.fixture
    def hooks(self):
        return provided("sources", self.name).agent_hooks()
