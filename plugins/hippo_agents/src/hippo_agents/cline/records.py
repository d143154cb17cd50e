"""The parts of Cline's messages that hippo reads. Tasks have the same messages as sessions."""

from typing import Any

from msgspec import Struct, field


class Block(Struct):
    type: str = ""
    text: str | None = None
    id: str | None = None
    name: str | None = None
    input: Any = None
    tool_use_id: str | None = None
    content: Any = None
    is_error: bool | None = None


class Message(Struct):
    role: str = ""
    content: str | list[Block] | None = None
    id: str | None = None
    ts: float | None = None
    type: str | None = None
    metadata: dict[str, Any] | None = None
    metrics: dict[str, Any] | None = None
    is_summary: bool | None = field(default=None, name="isSummary")
    is_marker: bool | None = field(default=None, name="isTruncationMarker")

    @property
    def blocks(self) -> list[Block]:
        if isinstance(self.content, str):
            return [Block("text", self.content)]
        return self.content or []


class Session(Struct, rename="camel"):
    messages: list[Any]
    origin: dict[str, Any] | None = None


def text_in(content: Any) -> str:
    """Of a result: a text, or the texts among its blocks."""
    if not isinstance(content, list):
        return content if isinstance(content, str) else ""
    texts = (each.get("text") if isinstance(each, dict) else each for each in content)
    return "\n".join(text for text in texts if isinstance(text, str))
