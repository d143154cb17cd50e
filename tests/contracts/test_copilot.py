import shutil
from itertools import count

import pytest

from support.contracts import CAPTURES, LATER, Named, NamedHooks, append


class TestCopilot(Named):
    name = "copilot"

    @pytest.fixture
    def history(self, tmp_path):
        return shutil.copytree(CAPTURES / "copilot/session-state", tmp_path / "copilot")

    @pytest.fixture
    def say(self, history):
        events, numbers = min(history.rglob("events.jsonl")), count()
        prompt = {"type": "user.message", "timestamp": LATER}
        return lambda text: append(
            events, {**prompt, "data": {"content": text}, "id": f"u{next(numbers)}"}
        )


class TestCopilotHooks(NamedHooks):
    name = "copilot"
