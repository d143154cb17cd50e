import json
import shutil

import pytest

from support.cline_tasks import CLINE, ROO, Task
from support.contracts import CAPTURES, LATER_MS, Named, NamedHooks


class TestClineSessions(Named):
    name = "cline"

    @pytest.fixture
    def history(self, tmp_path):
        return shutil.copytree(CAPTURES / "cline/sessions", tmp_path / "sessions")

    @pytest.fixture
    def say(self, history):
        file, said = min(history.rglob("*.messages.json")), []

        def say(text):
            said.append(text)
            session = json.loads(file.read_text())
            prompt = f'<user_input mode="act">{text}</user_input>'
            message = {"id": f"u{len(said)}", "role": "user", "content": prompt, "ts": LATER_MS}
            file.write_text(json.dumps(session | {"messages": [*session["messages"], message]}))

        return say


class TestClineTasks(Named):
    name, extension = "cline", CLINE

    @pytest.fixture
    def task(self, tmp_path):
        tasks = tmp_path / self.extension / "tasks"
        task = Task(tasks, "1760", "Why do refunds fail so often at night?", roo=self.name == "roo")
        task.tagged("read_file", "RETRIES = 3", path="refunds.py")
        task.native("execute_command", "The user denied this operation.", command="make")
        return task.reply("<thinking>UNSPOKEN</thinking>The bank is closed then.")

    @pytest.fixture
    def history(self, task):
        return task.folder.parent

    @pytest.fixture
    def say(self, task):
        def say(text):
            task.shown = json.loads((task.folder / "ui_messages.json").read_text())
            task.feedback(text)

        return say


class TestRoo(TestClineTasks):
    name, extension = "roo", ROO


class TestClineHooks(NamedHooks):
    name = "cline"
