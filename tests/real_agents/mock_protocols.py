"""A scripted step of `mock_model` as a reply in each of the protocols that agents speak."""

import json
import uuid

PORT = 8099  # always free: each command has a network namespace of its own
INPUT_TOKENS, CACHED_TOKENS, OUTPUT_TOKENS = 120, 30, 40


def new_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:24]}"


def anthropic_message(step, model):
    content = []
    for block in step:
        if "tool" in block:
            content.append(
                {
                    "type": "tool_use",
                    "id": new_id("toolu"),
                    "name": block["tool"],
                    "input": block["input"],
                }
            )
        elif "thinking" in block:
            content.append(
                {"type": "thinking", "thinking": block["thinking"], "signature": "bW9jaw=="}
            )
        else:
            content.append({"type": "text", "text": block["text"]})
    return {
        "id": new_id("msg"),
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": content,
        "stop_reason": "tool_use" if any("tool" in block for block in step) else "end_turn",
        "stop_sequence": None,
        "usage": {
            "input_tokens": INPUT_TOKENS,
            "cache_creation_input_tokens": 0,
            "cache_read_input_tokens": CACHED_TOKENS,
            "output_tokens": OUTPUT_TOKENS,
        },
    }


def anthropic_events(message):
    usage = {**message["usage"], "output_tokens": 1}
    yield {
        "type": "message_start",
        "message": {**message, "content": [], "stop_reason": None, "usage": usage},
    }
    for index, block in enumerate(message["content"]):
        if block["type"] == "tool_use":
            empty = {**block, "input": {}}
            deltas = [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
        elif block["type"] == "thinking":
            empty = {**block, "thinking": "", "signature": ""}
            deltas = [
                {"type": "thinking_delta", "thinking": block["thinking"]},
                {"type": "signature_delta", "signature": block["signature"]},
            ]
        else:
            empty = {**block, "text": ""}
            deltas = [{"type": "text_delta", "text": block["text"]}]
        yield {"type": "content_block_start", "index": index, "content_block": empty}
        for delta in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {
        "type": "message_delta",
        "delta": {"stop_reason": message["stop_reason"], "stop_sequence": None},
        "usage": {"output_tokens": OUTPUT_TOKENS},
    }
    yield {"type": "message_stop"}


def responses_item(block):
    if "thinking" in block:
        summary = [{"type": "summary_text", "text": block["thinking"]}]
        return {
            "type": "reasoning",
            "id": new_id("rs"),
            "summary": summary,
            "encrypted_content": "bW9jaw==",
        }
    if "text" in block:
        content = [{"type": "output_text", "text": block["text"], "annotations": []}]
        return {"type": "message", "id": new_id("msg"), "role": "assistant", "content": content}
    call = {"call_id": new_id("call"), "name": block["tool"], "status": "completed"}
    if "namespace" in block:
        call["namespace"] = block["namespace"]
    if isinstance(block["input"], str):
        return {"type": "custom_tool_call", "id": new_id("ctc"), "input": block["input"], **call}
    return {
        "type": "function_call",
        "id": new_id("fc"),
        "arguments": json.dumps(block["input"]),
        **call,
    }


def responses_message(step, model):
    return {
        "id": new_id("resp"),
        "object": "response",
        "model": model,
        "status": "completed",
        "output": [responses_item(block) for block in step],
        "usage": {
            "input_tokens": INPUT_TOKENS,
            "input_tokens_details": {"cached_tokens": CACHED_TOKENS},
            "output_tokens": OUTPUT_TOKENS,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
        },
    }


def responses_events(response):
    yield {
        "type": "response.created",
        "response": {**response, "status": "in_progress", "output": []},
    }
    for index, item in enumerate(response["output"]):
        yield {"type": "response.output_item.added", "output_index": index, "item": item}
        yield {"type": "response.output_item.done", "output_index": index, "item": item}
    yield {"type": "response.completed", "response": response}


def chat_message(step, model, key="message"):
    """Chat Completions. With the key `delta` it is one streamed chunk."""
    calls = [
        {
            "index": index,
            "id": new_id("call"),
            "type": "function",
            "function": {"name": block["tool"], "arguments": json.dumps(block["input"])},
        }
        for index, block in enumerate(block for block in step if "tool" in block)
    ]
    message = {"role": "assistant", "content": "".join(block.get("text", "") for block in step)}
    if thinking := "".join(block.get("thinking", "") for block in step):
        message["reasoning_content"] = thinking
    if calls:
        message["tool_calls"] = calls
    return {
        "id": new_id("chatcmpl"),
        "object": "chat.completion" if key == "message" else "chat.completion.chunk",
        "created": 0,
        "model": model,
        "choices": [{"index": 0, key: message, "finish_reason": "tool_calls" if calls else "stop"}],
        "usage": {
            "prompt_tokens": INPUT_TOKENS,
            "completion_tokens": OUTPUT_TOKENS,
            "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
        },
    }


def gemini_part(block):
    if "tool" in block:
        return {"functionCall": {"name": block["tool"], "args": block["input"]}}
    return {"text": block["thinking"], "thought": True} if "thinking" in block else block


def gemini_message(step):
    content = {"role": "model", "parts": [gemini_part(block) for block in step]}
    return {
        "candidates": [{"content": content, "finishReason": "STOP", "index": 0}],
        "usageMetadata": {
            "promptTokenCount": INPUT_TOKENS,
            "candidatesTokenCount": OUTPUT_TOKENS,
            "totalTokenCount": INPUT_TOKENS + OUTPUT_TOKENS,
        },
    }


def _named_events(events):
    return "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)


def reply_to(path, body, step):
    """JSON values, or the text of a stream of events. None if no protocol has this path."""
    model, streamed = body.get("model", "mock"), body.get("stream")
    if path.endswith("/messages"):
        message = anthropic_message(step, model)
        return _named_events(anthropic_events(message)) if streamed else message
    if path.endswith("/responses"):
        message = responses_message(step, model)
        return _named_events(responses_events(message)) if streamed else message
    if path.endswith("/chat/completions") and streamed:
        return f"data: {json.dumps(chat_message(step, model, 'delta'))}\n\ndata: [DONE]\n\n"
    if path.endswith("/chat/completions"):
        return chat_message(step, model)
    if path.endswith(":streamGenerateContent"):
        return f"data: {json.dumps(gemini_message(step))}\n\n"
    return gemini_message(step) if path.endswith(":generateContent") else None
