import json
from collections import Counter
from pathlib import Path

from hippo_core.jsonl import read_lines, transcript_at
from hippo_core.sources import Chunk, SessionInfo
from hippo_quill.entries import entries_of


class QuillSource:
    def default_roots(self):
        return [Path.home() / ".quill"]

    def discover(self, root):
        return [transcript_at(file) for file in root.rglob("*.quill.jsonl")]

    def read(self, transcript, cursor):
        batch = read_lines(transcript.path, cursor["position"] if cursor else None)
        cwd = cursor["cwd"] if cursor and not batch.restarted else None
        id = "quill-" + transcript.path.name.removesuffix(".quill.jsonl")
        entries, skipped = [], Counter(batch.skipped)
        for number, line in batch.lines:
            try:
                record = json.loads(line)
                if record["kind"] == "start":
                    cwd = str(record["cwd"])
                else:
                    entries += entries_of(record, f"{id}:{number}", cwd)
            except (ValueError, KeyError, TypeError):
                skipped["unreadable record"] += 1
        following = {"position": batch.position, "cwd": cwd}
        return Chunk(SessionInfo(id, cwd), entries, following, batch.more, skipped)
