import pytest

from support.contracts import Named, NamedHooks
from support.cursor_chats import BUILD, CliChat, EditorChat, TranscriptFile, editor_store

QUESTION, PLAN = "Why do refunds fail so often at night?", {"plan": "# Retry the refunds at dawn"}


class Cursor(Named):
    name = "cursor"

    @pytest.fixture
    def history(self, chat, tmp_path):
        return tmp_path / "history"

    @pytest.fixture
    def say(self, chat):
        return chat.human


class TestCursorEditor(Cursor):
    @pytest.fixture(params=[False, True])
    def chat(self, tmp_path, request):
        chat = EditorChat(editor_store(tmp_path / "history"), "c1", "/shop", paged=request.param)
        chat.human(QUESTION).tool("read_file_v2", {"targetFile": "a.py"}, {"contents": "x"})
        chat.tool("create_plan", PLAN).human(BUILD)
        return chat.agent("Fixed.", tokenCount={"inputTokens": 7})

    @pytest.fixture
    def say(self, chat):
        def say(text):
            """The contract may have put back an earlier database."""
            with chat.store.connect() as db:
                keys = {
                    key.split(":", 2)[-1] for (key,) in db.execute("SELECT key FROM cursorDiskKV")
                }
            chat.headers = [header for header in chat.headers if header["bubbleId"] in keys]
            chat.human(text)

        return say


class TestCursorCli(Cursor):
    @pytest.fixture
    def chat(self, tmp_path):
        chat = CliChat(tmp_path / "history", "c1", "/shop").human(QUESTION)
        chat.tool("Read", {"path": "a.py"}, "x").tool("CreatePlan", PLAN, "Saved")
        return chat.human(BUILD).agent("Fixed.")


class TestCursorTranscripts(Cursor):
    @pytest.fixture
    def chat(self, tmp_path):
        chat = TranscriptFile(tmp_path / "history", "c1", "/shop").human(QUESTION)
        chat.agent("Looking.").tool("CreatePlan", PLAN)
        return chat.human(BUILD).agent("Fixed.")

    @pytest.fixture
    def say(self, chat):
        def say(text):
            lines = chat.path.read_text()
            added = chat.human(text).path.read_text().splitlines(keepends=True)[-2]
            chat.path.write_text(lines + added)

        return say


class TestCursorHooks(NamedHooks):
    name = "cursor"
