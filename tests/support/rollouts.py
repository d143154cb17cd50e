"""Lines of a Codex rollout, for tests to compose."""

import json

THREAD = "019a0000-2000-7000-8000-000000000002"


def line(kind, **payload):
    return {"timestamp": "2025-10-01T09:00:00.000Z", "type": kind, "payload": payload}


def header(**more):
    known = {"id": THREAD, "timestamp": "2025-10-01T09:00:00.000Z", "cwd": "/shop"}
    return line("session_meta", **known | more)


def event(kind, **fields):
    return line("event_msg", type=kind, **fields)


def item(kind, **fields):
    return event("item_completed", item={"type": kind, **fields})


def context(*texts):
    parts = [{"type": "input_text", "text": text} for text in texts]
    return line("response_item", type="message", role="user", content=parts)


def prompt(text):
    """As a rollout with items has it, and as one without: each reads its own lines."""
    content = [{"type": "text", "text": text}]
    return [
        context(text),
        event("user_message", message=text),
        item("UserMessage", content=content),
    ]


def call(id, name, **arguments):
    arguments = json.dumps(arguments)
    return line("response_item", type="function_call", call_id=id, name=name, arguments=arguments)


def output(id, text):
    return line("response_item", type="function_call_output", call_id=id, output=text)


def encoded(*records):
    flat = (each for one in records for each in (one if isinstance(one, list) else [one]))
    return "".join(json.dumps(record) + "\n" for record in flat).encode()


def write_rollout(home, *records):
    path = home / f".codex/sessions/2025/10/01/rollout-2025-10-01T09-00-00-{THREAD}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encoded(*records))
    return path
