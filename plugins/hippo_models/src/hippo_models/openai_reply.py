"""Takes the reply out of a chat completion, unless part of it or of the prompt was lost."""

import re
from typing import Any

from hippo_agent_kit.json_values import count_at, parse_json, text_at
from hippo_agent_kit.overflow import CONTEXT_ADVICE
from hippo_core.models import (
    ModelContextError,
    ModelTruncatedError,
    ModelUnavailableError,
    Reply,
    Request,
)
from hippo_models.openai_errors import without_secrets

_WORD = re.compile(r"\b[A-Za-z0-9]+\b")
_SMALLEST_CUT = 1000
"""Ollama keeps at least half of a window of 2,048 tokens."""
_SHORTEST_KEY = 16
"""Local servers are given ordinary words as keys, such as `ollama`, which a note may hold."""


def read_reply(document: Any, request: Request, server: str, key: str) -> Reply:
    """`request` has a schema only if the server was sent one."""
    try:
        choice = document["choices"][0]
        message, ending = choice["message"], choice.get("finish_reason")
        text = _after_thinking(_text(message.get("content")))
    except (LookupError, TypeError, AttributeError):
        raise ModelUnavailableError(
            f"{server} sent something other than a chat completion; "
            "check base_url in the model's settings; it usually ends in /v1"
        ) from None
    usage = document.get("usage")
    read = count_at(usage, "prompt_tokens")
    # Ollama drops what does not fit, and only its count shows it: a word is at least a token.
    words = len(_WORD.findall(f"{request.system} {request.prompt}"))
    if _SMALLEST_CUT <= read < words * 0.9:
        raise ModelContextError(
            f"{server} cut the prompt: it read {read:,} tokens of {words:,} words; "
            f"{CONTEXT_ADVICE} (Ollama takes the window from OLLAMA_CONTEXT_LENGTH)"
        )
    if ending in ("length", "model_length") or text is None:
        raise ModelTruncatedError(
            f"the reply from {server} was cut off; raise max_output_tokens in the model's "
            "settings or the server's context window; if the model rambles, choose a stronger one"
        )
    if not text and request.schema is not None:
        text = _misplaced_json(message)
    if ending == "content_filter" or not text:
        why = without_secrets(str(message.get("refusal") or f"finish_reason: {ending}"), [key])
        advice = "choose another model"
        if request.schema is not None and ending != "content_filter" and not message.get("refusal"):
            advice = f"set reply_schema to false in the model's settings, or {advice}"
        raise ModelUnavailableError(f"the model at {server} gave no answer ({why}); {advice}")
    if len(key) >= _SHORTEST_KEY and key in text:
        raise ModelUnavailableError(
            f"the reply from {server} held the key, so it was dropped; check base_url"
        )
    return Reply(text, read, count_at(usage, "completion_tokens"))


def _text(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "".join(part["text"] for part in content or () if part["type"] == "text")


def _misplaced_json(message: Any) -> str:
    """LM Studio holds a model's thinking to the schema, and then has no answer left to give."""
    thinking = text_at(message, "reasoning_content") or text_at(message, "reasoning")
    return thinking.strip() if isinstance(parse_json(thinking), dict | list) else ""


def _after_thinking(text: str) -> str | None:
    """None where the thinking never ends. Tags inside an answer are part of it."""
    text = text.strip()
    if text.startswith("<think>"):
        _, closed, answer = text.partition("</think>")
        return answer.strip() if closed else None
    # Some chat templates put the opening tag into the prompt.
    _, closed, answer = text.partition("\n</think>\n")
    return answer.strip() if closed and not text.startswith(("[", "{", "```")) else text
