import pytest

from support.contracts import Named, NamedHooks
from support.vscode import Chat, call, terminal


class TestVsCode(Named):
    name = "vscode"

    @pytest.fixture
    def chat(self, tmp_path):
        chat = Chat(tmp_path / "User", folder="file:///shop")
        chat.ask("Why do refunds fail so often at night?")
        chat.stream({"kind": "thinking", "value": "UNSPOKEN"}, terminal("b", "make", 2))
        chat.end(
            "The retries run out.",
            call("a", "read_file", "RETRIES = 3", filePath="/shop/refunds.py"),
            call("t", "think", "UNSPOKEN", thoughts="UNSPOKEN"),
            call("b", "run_in_terminal", "no rule", command="make"),
        )
        chat.ask("Try the tests.").stream({"kind": "thinking", "value": "UNSPOKEN"})
        return chat.stream({"value": "Running them."}, terminal("c", "pytest", -1)).cancel()

    @pytest.fixture
    def history(self, chat):
        return chat.path.parents[3]

    @pytest.fixture
    def say(self, chat):
        return chat.ask


class TestVsCodeHooks(NamedHooks):
    name = "vscode"
