import shutil
from itertools import count

import pytest

from support.contracts import CAPTURES, LATER, LATER_MS, Named, NamedHooks, append


class TestPi(Named):
    name = "pi"

    @pytest.fixture
    def history(self, tmp_path):
        return shutil.copytree(CAPTURES / "pi/sessions", tmp_path / "pi")

    @pytest.fixture
    def say(self, history):
        log, clock = min(history.rglob("*.jsonl")), count(LATER_MS)

        def say(text):
            at = next(clock)
            message = {"role": "user", "content": [{"type": "text", "text": text}], "timestamp": at}
            append(log, {"type": "message", "id": f"e{at}", "timestamp": LATER, "message": message})

        return say


class TestPiHooks(NamedHooks):
    name = "pi"
