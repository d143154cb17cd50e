"""Reads a transcript as hippo does while its agent is still writing it."""

import json

from hippo_core.jsonl import transcript_at


def read_while_growing(source, original, copy, step=211):
    """The final session and all entries, read after every `step` bytes."""
    data, cursor, entries = original.read_bytes(), None, []
    copy.parent.mkdir(parents=True, exist_ok=True)
    for end in range(step, len(data) + step, step):
        copy.write_bytes(data[:end])
        chunk = source.read(transcript_at(copy), cursor)
        cursor = json.loads(json.dumps(chunk.cursor))
        entries += chunk.entries
    return chunk.session, entries
