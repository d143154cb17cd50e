"""The parts of Qwen Code's records that hippo uses. The decoder passes over all the rest."""

from typing import Any

import msgspec


class Call(msgspec.Struct, gc=False):
    id: str | None = None
    name: str = ""
    args: Any = None


class Response(msgspec.Struct, gc=False):
    id: str | None = None
    name: str = ""
    response: Any = None


class Part(msgspec.Struct, rename="camel", gc=False):
    text: str | None = None
    thought: Any = None
    function_call: Call | None = None
    function_response: Response | None = None


class Message(msgspec.Struct, gc=False):
    parts: list[Part] | None = None


class Outcome(msgspec.Struct, rename="camel", gc=False):
    status: str | None = None
    error_type: str | None = None
    result_display: Any = None


class Fork(msgspec.Struct, rename="camel", gc=False):
    session_id: str | None = None


class Record(msgspec.Struct, rename="camel", gc=False):
    type: str = ""
    subtype: str | None = None
    provenance: str | None = None
    uuid: str | None = None
    session_id: str | None = None
    agent_id: str | None = None
    timestamp: str | float | None = None
    cwd: str | None = None
    git_branch: str | None = None
    forked_from: Fork | None = None
    message: Message | None = None
    usage_metadata: Any = None
    tool_call_result: Outcome | None = None
    system_payload: Any = None

    @property
    def parts(self) -> list[Part]:
        return (self.message and self.message.parts) or []
