"""Writes one generated session in Claude Code's format.

The rates and sizes reproduce one team's history: for 350 MB, about 20,800 `user` lines (214 MB),
38,700 `assistant` lines (63 MB), 30,400 `progress` lines (69 MB) and 5,800 others (4 MB).
"""

import base64
import json
import re
import uuid
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from material import Material, skewed
from tool_calls import any_call

HARNESS_TEXTS = (
    "<command-name>/review</command-name>\n<command-args>{}</command-args>",
    "<local-command-stdout>{}</local-command-stdout>",
    "<task-notification>{}</task-notification>",
    "This session is being continued from an earlier one. {}",
)


class Transcript:
    def __init__(self, projects: Path, material: Material, cwd: str, start: datetime) -> None:
        self.material, self.rng, self.cwd, self.clock = material, material.rng, cwd, start
        self.id = self._uuid()
        self.path = projects / re.sub(r"[^A-Za-z0-9]", "-", cwd) / f"{self.id}.jsonl"
        self.size = 0
        self._parent: str | None = None
        self._lines: list[bytes] = []

    def grow(self, size: int) -> None:
        """Add work until the file holds `size` bytes."""
        while self.size < size:
            self.human(self.material.prose(700))
            if self.rng.random() < 0.33:
                self._user(self.rng.choice(HARNESS_TEXTS).format(self.material.prose(1_600)))
            for _ in range(skewed(self.rng, 12)):
                self._step()
                if self.size >= size:
                    break
            self.agent(self.material.prose(600))
            self.save()

    def human(self, text: str) -> None:
        self._user(text)

    def agent(self, text: str) -> None:
        self._assistant([{"type": "text", "text": text}])

    def broken_line(self) -> None:
        self._add(b'{"type":"assistant","message":{"content":[{"type":"te')

    def save(self) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("ab") as out:
            out.writelines(self._lines)
        self._lines.clear()

    def _step(self) -> None:
        rng, material = self.rng, self.material
        call, call_id = any_call(material, self.cwd), f"toolu_{material.digits(24)}"
        blocks: list[dict[str, Any]] = []
        if rng.random() < 0.6:
            thought = material.prose(450)
            signature = base64.b64encode(rng.randbytes(600 + len(thought))).decode()
            blocks.append({"type": "thinking", "thinking": thought, "signature": signature})
        if rng.random() < 0.39:
            blocks.append({"type": "text", "text": material.prose(210)})
        use = {"type": "tool_use", "id": call_id, "name": call.name, "input": call.arguments}
        self._assistant([*blocks, use])
        result = {"type": "tool_result", "tool_use_id": call_id, "content": call.output}
        for _ in range(rng.choice((0, 1, 1, 2, 2, 4))):
            copy = {"role": "user", "content": [result | {"content": call.output[:2_700]}]}
            data = {"type": "agent_progress", "message": {"type": "user", "message": copy}}
            self._chained("progress", data=data, toolUseID=call_id)
        self._user([result | {"is_error": call.failed}], toolUseResult=call.copy)
        if rng.random() < 0.31:
            backups = {f"src/{material.word()}.py": material.digits(32) for _ in range(10)}
            snapshot = {"messageId": self._parent, "trackedFileBackups": backups}
            self._record({"type": "file-history-snapshot", "snapshot": snapshot})

    def _user(self, content: Any, **fields: Any) -> None:
        self._chained("user", message={"role": "user", "content": content}, **fields)

    def _assistant(self, blocks: list[dict[str, Any]]) -> None:
        """One line for each block, all with the same message id and usage."""
        usage = {
            "input_tokens": skewed(self.rng, 20),
            "cache_creation_input_tokens": skewed(self.rng, 2_000),
            "cache_read_input_tokens": skewed(self.rng, 60_000),
            "cache_creation": {"ephemeral_5m_input_tokens": 0, "ephemeral_1h_input_tokens": 0},
            "output_tokens": skewed(self.rng, 300),
            "service_tier": "standard",
        }
        serial = self.material.digits(24)
        message = {"model": "claude", "id": f"msg_{serial}", "type": "message", "role": "assistant"}
        for block in blocks:
            whole = message | {"content": [block], "stop_reason": None, "usage": usage}
            self._chained("assistant", message=whole, requestId=f"req_{serial}")

    def _chained(self, kind: str, **fields: Any) -> None:
        self.clock += timedelta(seconds=self.rng.uniform(0.1, 6))
        parent, self._parent = self._parent, self._uuid()
        stamp = self.clock.isoformat(timespec="milliseconds").replace("+00:00", "Z")
        self._record(
            {
                "parentUuid": parent,
                "isSidechain": False,
                "userType": "external",
                "cwd": self.cwd,
                "sessionId": self.id,
                "version": "2.1.0",
                "gitBranch": "main",
                "type": kind,
                **fields,
                "uuid": self._parent,
                "timestamp": stamp,
            }
        )

    def _record(self, record: dict[str, Any]) -> None:
        self._add(json.dumps(record, ensure_ascii=False, separators=(",", ":")).encode())

    def _add(self, line: bytes) -> None:
        self._lines.append(line + b"\n")
        self.size += len(line) + 1

    def _uuid(self) -> str:
        return str(uuid.UUID(int=self.rng.getrandbits(128), version=4))
