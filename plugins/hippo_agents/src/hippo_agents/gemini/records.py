"""The parts of a chat that hippo uses. The decoder passes over all the rest."""

from typing import Any

from msgspec import Struct, field


class Response(Struct, gc=False):
    output: Any = None
    error: Any = None


class FunctionResponse(Struct, gc=False):
    response: Response | None = None


class Part(Struct, rename="camel", gc=False):
    text: str | None = None
    thought: Any = None
    function_response: FunctionResponse | None = None


Content = str | Part | list[str | Part] | None


class ToolCall(Struct, rename="camel", gc=False):
    id: str = ""
    name: str = ""
    display_name: str | None = None
    args: dict[str, Any] | None = None
    status: str | None = None
    result: Content = None


class Tokens(Struct, gc=False):
    input: int | None = None
    """Cached tokens are among these."""
    tool: int | None = None
    output: int | None = None
    thoughts: int | None = None


class Header(Struct, rename="camel", gc=False):
    session_id: str | None = None
    project_hash: str | None = None
    kind: str | None = None
    summary: str | None = None


class Rewrite(Struct, gc=False):
    """Changes what the model will see of earlier turns, not what happened in them."""


class Record(Header, rename="camel", gc=False):
    """A line: the header, a message or a change."""

    id: str | None = None
    type: str | None = None
    timestamp: str | None = None
    content: Content = None
    display_content: Content = None
    tool_calls: list[ToolCall] | None = None
    tokens: Tokens | None = None
    update: Header | None = field(default=None, name="$set")
    patch: Rewrite | None = field(default=None, name="$patch")
    rewind_to: str | None = field(default=None, name="$rewindTo")


class Document(Header, rename="camel", kw_only=True):
    """A chat from before Gemini CLI wrote JSON lines."""

    messages: list[Any]


def parts_of(content: Content) -> list[Part]:
    listed = content if isinstance(content, list) else [content] if content else []
    return [Part(text=part) if isinstance(part, str) else part for part in listed]


def text_of(content: Content) -> str:
    return "\n".join(part.text for part in parts_of(content) if part.text and not part.thought)
