"""Writes a conversation as each agent would store it, with the copies that each agent keeps."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import zstandard

CWD = "/srv/code/shop"
_PACKED_FROM_BYTES = 4096
_OPENCODE = """
CREATE TABLE session (id TEXT PRIMARY KEY, parent_id, directory, title, time_created, time_updated);
CREATE TABLE message (id TEXT PRIMARY KEY, session_id TEXT, time_created INT, time_updated, data);
CREATE TABLE part (
    id TEXT PRIMARY KEY, message_id TEXT, session_id, time_created, time_updated, data
);
CREATE INDEX by_session ON message (session_id, time_created, id);
CREATE INDEX by_message ON part (message_id, id);
"""
_OPENCLAW = """
CREATE TABLE session_windows (session_id TEXT PRIMARY KEY, session_key, created_at, updated_at);
CREATE TABLE transcript_events (
    session_id TEXT, seq INT, event_json, created_at, event_zstd, PRIMARY KEY (session_id, seq)
);
"""


class Step(NamedTuple):
    """A prompt, then a reply that runs a command."""

    id: str
    time: datetime
    prompt: str
    reply: str
    command: str
    output: str

    @property
    def stamp(self) -> str:
        return self.time.isoformat(timespec="milliseconds").replace("+00:00", "Z")

    @property
    def milliseconds(self) -> int:
        return int(self.time.timestamp() * 1000)


Sessions = dict[str, Sequence[Step]]


def claude(folder: Path, sessions: Sessions) -> None:
    for id, steps in sessions.items():
        records = []
        for step in steps:
            use = {"type": "tool_use", "id": step.id, "name": "Bash", "input": _command(step)}
            result = {"type": "tool_result", "tool_use_id": step.id, "content": step.output}
            shared = {"sessionId": id, "cwd": CWD, "timestamp": step.stamp}
            turns = [
                ("user", step.prompt),
                ("assistant", [_text(step.reply)]),
                ("assistant", [use]),
                ("user", [result]),
            ]
            for number, (role, content) in enumerate(turns):
                message = {"role": role, "content": content}
                records.append(
                    {"type": role, "uuid": f"{step.id}-{number}", "message": message, **shared}
                )
            records[-1]["toolUseResult"] = {"stdout": step.output, "stderr": ""}
        _write(folder / "-srv-code-shop" / f"{id}.jsonl", records)


def codex(folder: Path, sessions: Sessions) -> None:
    for id, steps in sessions.items():
        meta = {"id": id, "cwd": CWD, "source": "cli", "history_mode": "paginated"}
        lines = [(steps[0].stamp, "session_meta", meta)]
        for step in steps:
            lines += [(step.stamp, *line) for line in _codex_lines(step)]
        _write(
            folder / "2025/06/01" / f"rollout-2025-06-01T00-00-00-{id}.jsonl",
            (
                {"timestamp": stamp, "ordinal": number, "type": kind, "payload": payload}
                for number, (stamp, kind, payload) in enumerate(lines)
            ),
        )


def _codex_lines(step: Step) -> list[tuple[str, dict[str, Any]]]:
    def item(kind: str, id: str, **fields: Any) -> tuple[str, dict[str, Any]]:
        return "event_msg", {"type": "item_completed", "item": {"type": kind, "id": id, **fields}}

    def response(kind: str, **fields: Any) -> tuple[str, dict[str, Any]]:
        return "response_item", {"type": kind, **fields}

    ran = {"command": ["bash", "-lc", step.command], "cwd": f"file://{CWD}", "exit_code": 0}
    arguments = _json({"cmd": step.command})
    return [
        response("message", role="user", content=[_text(step.prompt, "input_text")]),
        item("UserMessage", f"u{step.id}", content=[_text(step.prompt)]),
        item("AgentMessage", f"a{step.id}", content=[_text(step.reply, "Text")]),
        response("message", role="assistant", content=[_text(step.reply, "output_text")]),
        response("function_call", name="exec_command", arguments=arguments, call_id=step.id),
        item("CommandExecution", step.id, status="completed", aggregated_output=step.output, **ran),
        response("function_call_output", call_id=step.id, output=step.output),
    ]


def gemini(folder: Path, sessions: Sessions) -> None:
    for id, steps in sessions.items():
        records: list[dict[str, Any]] = [
            {"sessionId": id, "projectHash": "0", "startTime": steps[0].stamp, "kind": "main"}
        ]
        for step in steps:
            call = {"id": step.id, "name": "run_shell_command"}
            result = [{"functionResponse": {**call, "response": {"output": step.output}}}]
            call_with = {**call, "args": _command(step)}
            user = {"timestamp": step.stamp, "type": "user"}
            reply = {
                "id": f"a{step.id}",
                "timestamp": step.stamp,
                "type": "gemini",
                "content": step.reply,
            }
            records += [
                {"id": f"u{step.id}", **user, "content": [{"text": step.prompt}]},
                reply,
                {**reply, "toolCalls": [{**call_with, "status": "scheduled"}]},
                {**reply, "toolCalls": [{**call_with, "status": "success", "result": result}]},
                {"id": f"r{step.id}", **user, "content": result},
            ]
        _write(folder / "shop/chats" / f"session-2025-06-01T00-00-{id[:8]}.jsonl", records)
    (folder / "shop/.project_root").write_text(CWD)


def opencode(folder: Path, sessions: Sessions) -> None:
    rows: dict[str, list[tuple[Any, ...]]] = {"session": [], "message": [], "part": []}
    for id, steps in sessions.items():
        rows["session"].append((id, None, CWD, "", steps[0].milliseconds, steps[-1].milliseconds))
        for step in steps:
            state = {"status": "completed", "input": _command(step), "output": step.output}
            tool = {
                "type": "tool",
                "tool": "bash",
                "state": state | {"metadata": {"output": step.output, "exit": 0}},
            }
            reply = [{"type": "step-start"}, _text(step.reply), tool, {"type": "step-finish"}]
            for at, (role, parts) in enumerate(
                [("user", [_text(step.prompt)]), ("assistant", reply)], step.milliseconds
            ):
                data = {"role": role, "time": {"completed": at}}
                rows["message"].append((f"msg_{at}", id, at, at, _json(data)))
                rows["part"] += [
                    (f"prt_{at}{n}", f"msg_{at}", id, at, at, _json(part))
                    for n, part in enumerate(parts)
                ]
    _store(folder / "opencode.db", _OPENCODE, rows)


def openclaw(folder: Path, sessions: Sessions) -> None:
    windows, rows = [], []
    for id, steps in sessions.items():
        start = steps[0].milliseconds
        windows.append((id, f"agent:main:{id}", start, start))
        events: list[dict[str, Any]] = [{"type": "session", "version": 4, "id": id, "cwd": CWD}]
        for step in steps:
            call = {"type": "toolCall", "id": step.id, "name": "exec", "arguments": _command(step)}
            result = {"toolCallId": step.id, "details": {"exitCode": 0, "aggregated": step.output}}
            messages = [
                {"role": "user", "content": step.prompt},
                {"role": "assistant", "content": [_text(step.reply), call]},
                {"role": "toolResult", "content": [_text(step.output)], **result},
            ]
            events += [
                {
                    "type": "message",
                    "id": f"{step.id}-{n}",
                    "timestamp": step.stamp,
                    "message": message,
                }
                for n, message in enumerate(messages)
            ]
        for seq, text in enumerate(map(_json, events)):
            packed = zstandard.compress(text.encode()) if len(text) > _PACKED_FROM_BYTES else None
            rows.append((id, seq, None if packed else text, start, packed))
    path = folder / "agents/main/agent/openclaw-agent.sqlite"
    _store(path, _OPENCLAW, {"session_windows": windows, "transcript_events": rows})


WRITERS: dict[str, Callable[[Path, Sessions], None]] = {
    "Claude Code": claude,
    "Codex": codex,
    "Gemini CLI": gemini,
    "OpenCode": opencode,
    "OpenClaw": openclaw,
}


def _text(text: str, kind: str = "text") -> dict[str, Any]:
    return {"type": kind, "text": text}


def _command(step: Step) -> dict[str, str]:
    return {"command": step.command}


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _write(path: Path, records: Iterable[Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{_json(record)}\n" for record in records), "utf-8")


def _store(path: Path, schema: str, tables: dict[str, list[tuple[Any, ...]]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript(f"PRAGMA journal_mode = WAL; {schema}")
        for table, rows in tables.items():
            db.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(rows[0]))})", rows)
