import pytest

from hippo_core.testing.contracts import AgentHooksContract, SourceContract, provided


class Named(SourceContract):
    @pytest.fixture
    def source(self):
        return provided("sources", self.name)


class NamedHooks(AgentHooksContract):
    @pytest.fixture
    def hooks(self):
        return provided("sources", self.name).agent_hooks()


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
