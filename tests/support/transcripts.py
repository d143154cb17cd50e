"""Writes transcripts in Claude Code's format, a record at a time."""

import json
from datetime import datetime, timedelta


class ClaudeTranscript:
    def __init__(self, path, session, cwd, start):
        self.path, self.session, self.cwd = path, session, cwd
        self.clock = datetime.fromisoformat(start)
        self.count = 0
        path.parent.mkdir(parents=True, exist_ok=True)

    def at(self, time):
        self.clock = datetime.fromisoformat(time)
        return self

    def line(self, kind, content, **fields):
        self.count += 1
        self.clock += timedelta(seconds=1)
        record = {
            "type": kind,
            "uuid": f"{self.session}-{self.count}",
            "sessionId": self.session,
            "cwd": str(self.cwd),
            "timestamp": self.clock.isoformat().replace("+00:00", "Z"),
            "message": {"role": kind, "content": content},
        }
        return json.dumps(record | fields).encode() + b"\n"

    def raw(self, data):
        with self.path.open("ab") as out:
            out.write(data)
        return self

    def human(self, text, **fields):
        return self.raw(self.line("user", text, **fields))

    def agent(self, text, **fields):
        return self.raw(self.line("assistant", [{"type": "text", "text": text}], **fields))

    def record(self, kind, **fields):
        """One that is no part of the conversation."""
        self.clock += timedelta(seconds=1)
        time = self.clock.isoformat().replace("+00:00", "Z")
        record = {"type": kind, "timestamp": time, "sessionId": self.session}
        return self.raw(json.dumps(record | fields).encode() + b"\n")

    def tool(self, name, arguments, output="done", failed=False, **fields):
        """A call and its result, which has the `fields`: two turns."""
        call_id = f"call-{self.session}-{self.count}"
        call = {"type": "tool_use", "id": call_id, "name": name, "input": arguments}
        result = {"type": "tool_result", "tool_use_id": call_id, "content": output}
        self.raw(self.line("assistant", [call]))
        return self.raw(self.line("user", [result | {"is_error": failed}], **fields))

    def edit(self, path, **options):
        return self.tool("Edit", {"file_path": str(self.cwd / path)}, **options)

    def read(self, path, output):
        return self.tool("Read", {"file_path": str(self.cwd / path)}, output)
