"""The parts of a rollout that hippo uses. The decoder passes over all the rest."""

from typing import Any

from msgspec import Struct, field


class Usage(Struct, gc=False):
    input_tokens: int = 0
    """Cached tokens are among these."""
    output_tokens: int = 0


class TokenInfo(Struct, gc=False):
    total_token_usage: Usage | None = None
    last_token_usage: Usage | None = None


class Git(Struct, gc=False):
    branch: str | None = None
    commit_hash: str | None = None
    repository_url: str | None = None


class Goal(Struct, rename="camel", gc=False):
    objective: str = ""
    created_at: float | None = None


class ParsedCommand(Struct, gc=False):
    type: str | None = None
    path: str | None = None


class Change(Struct, gc=False):
    type: str = ""
    unified_diff: str | None = None
    content: str | None = None
    move_path: str | None = None


class Item(Struct, gc=False):
    """What an `item_completed` event holds."""

    type: str | None = None
    id: str | None = None
    status: str | None = None
    content: Any = None
    text: str | None = None
    command: list[str] | str | None = None
    parsed_cmd: list[ParsedCommand] | None = None
    cwd: str | None = None
    source: Any = None
    aggregated_output: str | None = None
    exit_code: int | None = None
    changes: dict[str, Change] | None = None
    stdout: str | None = None
    stderr: str | None = None
    server: str | None = None
    tool: str | None = None
    arguments: Any = None
    result: Any = None
    error: Any = None
    target: Any = None


class Labels(Struct, gc=False):
    content_item_kinds: list[str] | None = None


class Payload(Struct, gc=False):
    type: str | None = None
    # The session's header.
    id: str | None = None
    timestamp: str | None = None
    cwd: str | None = None
    git: Git | None = None
    source: Any = None
    originator: str | None = None
    history_mode: str | None = None
    forked_from_id: str | None = None
    parent_thread_id: str | None = None
    subagent_history_start_ordinal: int | None = None
    # Events.
    item: Item | None = None
    info: TokenInfo | None = None
    message: Any = None
    turn_id: str | None = None
    goal: Goal | None = None
    target: Any = None
    thread_name: str | None = None
    changes: dict[str, Change] | None = None
    success: bool | None = None
    # What went to and from the model.
    role: str | None = None
    content: Any = None
    labels: Labels | None = field(default=None, name="internal_chat_message_metadata_passthrough")
    name: str | None = None
    namespace: str | None = None
    call_id: str | None = None
    arguments: Any = None
    input: Any = None
    action: Any = None
    output: Any = None


class Metadata(Struct, gc=False):
    compaction_output: bool | None = None
    additional_context_tool_output: bool | None = None


class Record(Payload, gc=False):
    """A line. The earliest rollouts have no envelope: each line is its own payload."""

    payload: Payload | None = None
    ordinal: int | None = None
    metadata: Metadata | None = None
    record_type: str | None = None


class Document(Struct):
    """A rollout from before Codex wrote JSON lines."""

    session: Record
    items: list[Any] = []


def texts_of(content: Any) -> list[str]:
    """The text of each part; images and encrypted parts have none."""
    if isinstance(content, dict):
        content = content.get("content")
    if isinstance(content, str):
        return [content]
    parts = content if isinstance(content, list) else ()
    texts = (part.get("text") if isinstance(part, dict) else part for part in parts)
    return [text if isinstance(text, str) else "" for text in texts]


def text_of(content: Any) -> str:
    return content if isinstance(content, str) else "\n".join(filter(None, texts_of(content)))
