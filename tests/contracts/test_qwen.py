import shutil
from itertools import count

import pytest

from support.contracts import CAPTURES, LATER, Named, NamedHooks, append


class TestQwen(Named):
    name = "qwen"

    @pytest.fixture
    def history(self, tmp_path):
        return shutil.copytree(CAPTURES / "qwen/projects", tmp_path / "qwen")

    @pytest.fixture
    def say(self, history):
        chat, numbers = min(history.glob("*/chats/*.jsonl")), count()
        prompt = {"type": "user", "provenance": "real_user", "timestamp": LATER}
        return lambda text: append(
            chat, {"uuid": f"u{next(numbers)}", "message": {"parts": [{"text": text}]}, **prompt}
        )


class TestQwenHooks(NamedHooks):
    name = "qwen"
