import shutil
from itertools import count

import pytest

from support.contracts import CAPTURES, LATER, LATER_MS, Named, NamedHooks, append
from support.databases import Store


class TestClaudeCode(Named):
    name = "claude-code"
    takes_unclaimed_files = True

    @pytest.fixture
    def session(self, machine):
        session = machine.transcript("s1").human("Why do refunds fail so often at night?")
        session.raw(session.line("assistant", [{"type": "thinking", "thinking": "UNSPOKEN"}]))
        session.read("refunds.py", "RETRIES = 3").edit("refunds.py")
        return session.tool("Bash", {"command": "make"}, "no rule", failed=True).agent("Fixed.")

    @pytest.fixture
    def history(self, session):
        return session.path.parents[1]

    @pytest.fixture
    def say(self, session):
        return session.human


class TestClaudeCodeHooks(NamedHooks):
    name = "claude-code"


class TestCodex(Named):
    name = "codex"

    @pytest.fixture
    def history(self, tmp_path):
        return shutil.copytree(CAPTURES / "codex", tmp_path / "codex")

    @pytest.fixture
    def say(self, history):
        rollout, numbers = min(history.rglob("rollout-*.jsonl")), count()

        def say(text):
            content = [{"type": "text", "text": text}]
            item = {"type": "UserMessage", "id": f"u{next(numbers)}", "content": content}
            payload = {"type": "item_completed", "item": item}
            append(rollout, {"timestamp": LATER, "type": "event_msg", "payload": payload})

        return say


class TestCodexHooks(NamedHooks):
    name = "codex"


class TestGemini(Named):
    name = "gemini"

    @pytest.fixture
    def history(self, tmp_path):
        return shutil.copytree(CAPTURES / "gemini/tmp", tmp_path / "gemini")

    @pytest.fixture
    def say(self, history):
        chat, numbers = min(history.rglob("session-*.jsonl")), count()
        prompt = {"type": "user", "timestamp": LATER}
        return lambda text: append(
            chat, {"id": f"u{next(numbers)}", "content": [{"text": text}], **prompt}
        )


class TestGeminiHooks(NamedHooks):
    name = "gemini"


class TestOpenCode(Named):
    name = "opencode"

    @pytest.fixture
    def store(self, tmp_path):
        store = Store(tmp_path / "opencode/opencode.db", "opencode.sql")
        store.put("session", "s", None, "/shop", "Refunds", LATER_MS, LATER_MS)
        return store

    @pytest.fixture
    def history(self, store):
        return store.path.parent

    @pytest.fixture
    def say(self, store):
        clock = count(LATER_MS)

        def say(text):
            at = next(clock)
            store.put("message", f"msg_{at}", "s", at, at, {"role": "user"})
            store.put("part", f"prt_{at}", f"msg_{at}", "s", at, at, {"type": "text", "text": text})

        return say


class TestOpenClaw(Named):
    name = "openclaw"

    @pytest.fixture
    def store(self, tmp_path):
        return Store(tmp_path / "openclaw/main/agent/openclaw-agent.sqlite", "openclaw.sql")

    @pytest.fixture
    def history(self, store):
        return store.path.parents[2]

    @pytest.fixture
    def say(self, store):
        clock = count(LATER_MS)

        def say(text):
            with store.connect() as db:
                [(session, last)] = db.execute("SELECT session_id, max(seq) FROM transcript_events")
            at, message = next(clock), {"role": "user", "content": text}
            event = {"type": "message", "id": f"e{at}", "timestamp": LATER, "message": message}
            store.put("transcript_events", session, last + 1, event, at, None)

        return say


class TestOpenClawHooks(NamedHooks):
    name = "openclaw"
