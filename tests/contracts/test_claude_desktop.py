import pytest

from support.claude_desktop import MACHINE, local_session
from support.contracts import Named


class TestClaudeDesktop(Named):
    name = "claude-desktop"

    @pytest.fixture
    def history(self, tmp_path, session):
        return tmp_path / "sessions"

    @pytest.fixture
    def session(self, tmp_path):
        session = local_session(tmp_path / "sessions", "/home/dev/shop", title="Refunds")
        session.human("Why do refunds fail so often at night?")
        session.raw(session.line("assistant", [{"type": "thinking", "thinking": "UNSPOKEN"}]))
        session.tool("Read", {"file_path": f"{MACHINE}/mnt/shop/refunds.py"}, "RETRIES = 3")
        return session.tool("Bash", {"command": "make"}, "no rule", failed=True).agent("Fixed.")

    @pytest.fixture
    def say(self, session):
        return session.human
