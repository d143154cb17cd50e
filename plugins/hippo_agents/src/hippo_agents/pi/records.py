"""The parts of Pi's events that hippo uses. OpenClaw's descend from them."""

from typing import Any

import msgspec


class Block(msgspec.Struct, gc=False):
    type: str = "text"
    text: str | None = None
    id: str | None = None
    name: str | None = None
    arguments: Any = None


class Usage(msgspec.Struct, rename="camel", gc=False):
    input: float | None = None
    output: float | None = None
    cache_read: float | None = None
    cache_write: float | None = None


class Message(msgspec.Struct, rename="camel", gc=False):
    role: str = ""
    content: str | list[Block] | None = None
    timestamp: Any = None
    usage: Usage | None = None
    tool_call_id: str | None = None
    is_error: bool | None = None

    @property
    def blocks(self) -> list[Block]:
        return [Block(text=self.content)] if isinstance(self.content, str) else self.content or []

    @property
    def text(self) -> str:
        return "\n".join(block.text for block in self.blocks if block.type == "text" and block.text)


class Event(msgspec.Struct, rename="camel", gc=False):
    type: str = ""
    id: str | None = None
    timestamp: str | float | None = None
    version: Any = None
    cwd: str | None = None
    parent_session: str | None = None
    name: str | None = None
    summary: str | None = None
    message: Message | None = None
