"""Writes Cursor's three stores as public descriptions have them, since Cursor cannot run here."""

import json
import re
from datetime import UTC, datetime, timedelta
from hashlib import md5, sha256

from support.databases import Store

START = datetime(2026, 3, 14, 9, tzinfo=UTC)
BUILD = "Implement the plan as specified, it is attached for your reference. Do NOT edit it."


def editor_store(home):
    return Store(home / ".config/Cursor/User/globalStorage/state.vscdb", "cursor_editor.sql")


def wrapped(text, minute=0, before=""):
    time = f"<timestamp>Saturday, Mar 14, 2026, 2:{30 + minute} PM (UTC+5:30)</timestamp>"
    return f"{before}{time}\n<user_query>\n{text}\n</user_query>"


class EditorChat:
    def __init__(self, store, id, cwd=None, *, paged=False, **fields):
        self.store, self.id, self.paged, self.headers, self.second = store, id, paged, [], 0
        self.fields = {"createdAt": int(START.timestamp() * 1000), **fields}
        if cwd:
            listed = {"workspaceIdentifier": {"id": "ab12", "uri": {"fsPath": str(cwd)}}}
            store.put("composerHeaders", id, listed)
        self.save()

    def save(self, **fields):
        self.fields |= fields
        listed = {"fullConversationHeadersOnly": self.headers}
        if self.paged:
            pages = [self.headers[at : at + 2] for at in range(0, len(self.headers), 2)]
            for number, page in enumerate(pages):
                key = f"composerConvHeaders:{self.id}:{number:06}"
                self.store.put("cursorDiskKV", key, json.dumps(page))
            log = {"chunkSize": 2, "chunkCount": len(pages), "count": len(self.headers)}
            listed = {"fullConversationHeadersOnly": [], "headerLog": log}
        self.store.put("cursorDiskKV", f"composerData:{self.id}", listed | self.fields)
        return self

    def bubble(self, type, **fields):
        self.second += 1
        self.headers.append({"bubbleId": f"{self.id}-{self.second}/s:1", "type": type})
        at = (START + timedelta(seconds=self.second)).isoformat()
        self.last = {"type": type, "createdAt": at, "text": ""}
        return self.change(**fields).save()

    def change(self, **fields):
        """Writes the last message again, and nothing else."""
        self.last |= fields
        key = f"bubbleId:{self.id}:{self.headers[-1]['bubbleId']}"
        self.store.put("cursorDiskKV", key, self.last)
        return self

    def human(self, text, **fields):
        return self.bubble(1, text=text, **fields)

    def agent(self, text, **fields):
        return self.bubble(2, thinking={"text": "UNSPOKEN"}).bubble(2, text=text, **fields)

    def tool(self, name, given, result=None, status="completed", **fields):
        call = {"name": name, "params": json.dumps(given), "rawArgs": "", "status": status}
        outcome = {"result": json.dumps(result)} if result else {}
        return self.bubble(2, toolFormerData=call | outcome | fields)


class CliChat:
    def __init__(self, home, id, cwd, **described):
        folder = home / ".cursor/chats" / md5(str(cwd).encode()).hexdigest() / id
        self.store, self.rows = Store(folder / "store.db", "cursor_cli.sql"), 0
        described = {"name": "New Agent", "createdAt": 1_773_478_800_000, **described}
        self.store.put("meta", "0", json.dumps(described).encode().hex())
        self.message("system", "UNSPOKEN")
        self.message("user", f"<user_info>\nShell: zsh\nWorkspace Path: {cwd}\n</user_info>")

    def blob(self, data):
        self.rows += 1
        self.store.put("blobs", sha256(data).hexdigest(), data)
        return self

    def message(self, role, content, **noted):
        message = {"role": role, "content": content, "providerOptions": {"cursor": noted}}
        return self.blob(json.dumps(message).encode()).blob(b"\n %d" % self.rows)

    def human(self, text, minute=0, before=""):
        content = [{"type": "text", "text": wrapped(text, minute, before)}]
        return self.message("user", content, requestId=f"{self.store.path} {self.rows}")

    def agent(self, text):
        blocks = [{"type": "reasoning", "text": "UNSPOKEN"}, {"type": "text", "text": text}]
        return self.message("assistant", blocks)

    def tool(self, name, given, result, failed=False):
        call = {"toolCallId": f"call_{self.rows}\nfc_1", "toolName": name}
        self.message("assistant", [{"type": "tool-call", **call, "args": given}])
        content = [{"type": "tool-result", **call, "result": result}]
        return self.message("tool", content, highLevelToolCallResult={"isError": failed})


class TranscriptFile:
    def __init__(self, home, id, cwd, parent=None):
        project = home / ".cursor/projects" / re.sub(r"[^A-Za-z0-9]+", "-", str(cwd)).strip("-")
        folder = f"{parent}/subagents" if parent else id
        self.path, self.lines = project / f"agent-transcripts/{folder}/{id}.jsonl", []
        self.path.parent.mkdir(parents=True, exist_ok=True)

    def line(self, role, block):
        """Writes the whole file again, with the end of the turn as its last line."""
        self.lines.append({"role": role, "message": {"content": [block]}})
        lines = [*self.lines, {"type": "turn_ended", "status": "success"}]
        self.path.write_text("".join(json.dumps(line) + "\n" for line in lines))
        return self

    def human(self, text, minute=0):
        return self.line("user", {"type": "text", "text": wrapped(text, minute)})

    def agent(self, text, thinking="[REDACTED]"):
        return self.line("assistant", {"type": "text", "text": f"{text}\n\n{thinking}"})

    def tool(self, name, given):
        return self.line("assistant", {"type": "tool_use", "name": name, "input": given})
