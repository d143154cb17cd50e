import json
import shutil
from pathlib import Path

import pytest

from hippo_core.testing.contracts import SourceContract, provided

SAMPLE = Path(__file__).with_name("monday.quill.jsonl")


class TestQuill(SourceContract):
    @pytest.fixture
    def source(self):
        return provided("sources", "quill")

    @pytest.fixture
    def history(self, tmp_path):
        folder = tmp_path / "sessions"
        folder.mkdir()
        shutil.copy(SAMPLE, folder)
        return folder

    @pytest.fixture
    def say(self, history):
        def append(text):
            record = {"kind": "prompt", "at": "2026-03-09T09:01:00Z", "text": text}
            with (history / SAMPLE.name).open("a") as file:
                print(json.dumps(record), file=file)

        return append
