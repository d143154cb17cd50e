from datetime import datetime
from pathlib import Path

from hippo_core.sources import Entry


def entries_of(record, key, cwd):
    ts = datetime.fromisoformat(record["at"])
    match record:
        case {"kind": "prompt", "text": str(text)}:
            return [Entry(key, "user", "human", text, ts)]
        case {"kind": "reply", "text": str(text)}:
            return [Entry(key, "assistant", "agent", text, ts)]
        case {"kind": "edit", "file": str(file), "output": str(output), "ok": ok}:
            edits = (str(Path(cwd, file)),)
            return [
                Entry(key, "tool_use", "agent", file, ts, "edit", call_id=key, edits=edits),
                Entry(f"{key}:out", "tool_result", "tool", output, ts, call_id=key, failed=not ok),
            ]
        case {"kind": "thought"}:
            return []
    raise ValueError("unknown record")
