"""Writes a local session as Claude Desktop keeps it."""

import json

from support.transcripts import ClaudeTranscript

ID = "7b1d0c52-3f0e-4c47-9a3e-5d2f8e6a1b90"
MACHINE = "/sessions/calm-bright-otter"


def local_session(root, *folders, name="local_1", id=ID, on_host=False, **fields):
    storage = root / "org/account" / name
    cwd = storage / "outputs" if on_host else MACHINE
    path = storage / ".claude/projects/-sessions-calm" / f"{id}.jsonl"
    transcript = ClaudeTranscript(path, id, cwd, "2026-03-14T09:00:00Z")
    record = {
        "sessionId": name,
        "cliSessionId": id,
        "processName": "calm-bright-otter",
        "userSelectedFolders": [*map(str, folders)],
    }
    transcript.storage, transcript.record_file = storage, storage.with_suffix(".json")
    transcript.record_file.write_text(json.dumps(record | fields))
    return transcript
