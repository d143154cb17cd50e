"""The fields that hippo reads. Thinking and a chat's encryption keys are not among them."""

from typing import Any

from msgspec import Struct, field

from hippo_agent_kit.decoding import Decoder


class _Record(Struct, rename="camel"):
    pass


class Block(_Record):
    type: str = ""
    text: str | None = None
    tool_call_id: str | None = None
    tool_name: str | None = None
    args: Any = None
    result: Any = None
    is_error: bool | None = None
    name: str | None = None
    """A transcript's `tool_name`."""
    input: Any = None
    """A transcript's `args`."""


class Content(_Record):
    content: str | list[Block] | None = None

    def blocks(self) -> list[Block]:
        content = self.content or []
        return [Block("text", content)] if isinstance(content, str) else content

    def text(self) -> str:
        return "\n".join(b.text for b in self.blocks() if b.type == "text" and b.text)


class Message(Content):
    """A blob in the CLI's store."""

    role: str = ""
    created_at: Any = None
    provider_options: dict[str, Any] | None = None


class Line(_Record):
    """Of a transcript."""

    type: str = ""
    role: str = ""
    message: Content = field(default_factory=Content)


class ToolCall(_Record):
    """Its arguments, result and error are JSON inside a string."""

    name: str | None = None
    status: str | None = None
    user_decision: str | None = None
    raw_args: Any = None
    params: Any = None
    result: Any = None
    error: Any = None


class Bubble(_Record):
    """One message in the editor: a prompt, a reply, thinking, or a call with its result."""

    type: int = 0
    text: str | None = None
    created_at: str | float | None = None
    is_simulated_msg: bool | None = None
    is_thought: bool | None = None
    tool_former_data: ToolCall | None = None
    token_count: Any = None


class Composer(_Record):
    """A chat in the editor."""

    name: Any = None
    created_at: Any = None
    created_on_branch: Any = None
    status: Any = None
    workspace_identifier: Any = None
    subagent_info: Any = None
    full_conversation_headers_only: list[Any] | None = None
    header_log: Any = None
    """Where newer versions keep the headers in pages instead."""
    conversation: list[Any] | None = None
    """The oldest versions' whole messages."""


MESSAGE, LINE = Decoder(Message), Decoder(Line)
BUBBLE, COMPOSER = Decoder(Bubble), Decoder(Composer)
