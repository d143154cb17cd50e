"""What the editor showed of a task. Only here are a person's words kept as they were typed."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from hippo_agent_kit.json_values import as_object, count_at, parse_json, text_at


class Shown(Struct, rename="camel"):
    ts: float
    say: str | None = None
    ask: str | None = None
    text: str | None = None
    conversation_history_index: int | None = None


def typed_in(shown: Shown) -> str:
    """Of any message but the first, which is the task."""
    if shown.say == "user_feedback":
        return shown.text or ""
    if shown.ask in ("followup", "plan_mode_respond"):
        return text_at(parse_json(shown.text or ""), "selected")
    return ""


def request_times(messages: Sequence[Shown]) -> dict[int, float]:
    """When each request began, by the place of its last message in what the model was sent."""
    times: dict[int, float] = {}
    for number, request in enumerate(_requests(messages)):
        before = request.conversation_history_index
        times.setdefault(2 * number if before is None else before + 1, request.ts)
    return times


def servers_in(messages: Sequence[Shown]) -> dict[str, str]:
    """The server of each MCP tool that was called."""
    uses = (parse_json(m.text or "") for m in messages if "use_mcp_server" in (m.say, m.ask))
    return {text_at(use, "toolName"): text_at(use, "serverName") for use in uses}


def tokens_in(messages: Sequence[Shown]) -> tuple[int, int]:
    usages = [as_object(parse_json(request.text or "")) for request in _requests(messages)]
    return sum(map(_input_tokens, usages)), sum(count_at(each, "tokensOut") for each in usages)


def _requests(messages: Sequence[Shown]) -> Iterator[Shown]:
    return (each for each in messages if each.say == "api_req_started")


def _input_tokens(usage: dict[str, Any]) -> int:
    """Some providers count cached tokens in `tokensIn`. A smaller number cannot include them."""
    given = count_at(usage, "tokensIn")
    cached = count_at(usage, "cacheReads") + count_at(usage, "cacheWrites")
    return given if given >= cached else given + cached
