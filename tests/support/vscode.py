"""Writes chats as VS Code does: a snapshot, then a line for each change."""

import json

START = 1_773_478_800_000  # 2026-03-14T09:00:00Z


def uri(path):
    return {"$mid": 1, "path": str(path), "scheme": "file"}


def call(id, name, output, **arguments):
    """One of a round's calls, with the parts of its result."""
    parts = [{"value": part} for part in (output if isinstance(output, list) else [output])]
    made = {"id": f"{id}__vscode-7", "name": name, "arguments": json.dumps(arguments)}
    return made, {"content": parts}


def shown(id, tool, confirmed=1, **fields):
    named = {"kind": "toolInvocationSerialized", "toolCallId": id, "toolId": tool}
    return {**named, "isConfirmed": {"type": confirmed}, "isComplete": True, **fields}


def terminal(id, command, code=0, output="", edited=None, **fields):
    data = {
        "kind": "terminal",
        "commandLine": {"original": command, "userEdited": edited},
        "terminalCommandState": {"exitCode": code},
        "terminalCommandOutput": {"text": output},
    }
    return shown(id, "run_in_terminal", toolSpecificData=data, **fields)


def result(session, calls, answer):
    thinking = {"id": "t", "text": "UNSPOKEN"}
    rounds = [{"response": "", "toolCalls": [made], "thinking": thinking} for made, _ in calls]
    metadata = {
        "sessionId": session,
        "renderedUserMessage": [{"type": 1, "text": "<context>INJECTED</context>"}],
        "toolCallRounds": [*rounds, {"response": answer, "toolCalls": []}],
        "toolCallResults": {made["id"]: output for made, output in calls},
        "promptTokens": 900,
        "outputTokens": 40,
    }
    return {"metadata": metadata}


class Chat:
    def __init__(self, user, id="c1", folder=None, window="w1", **state):
        """Without a `folder` or `workspace` URI, it is an empty window's."""
        self.id, self.count, workspace = (
            id,
            len(state.get("requests", ())),
            state.pop("workspace", 0),
        )
        chats = user / "globalStorage/emptyWindowChatSessions"
        if folder or workspace:
            chats = user / "workspaceStorage" / window / "chatSessions"
        chats.mkdir(parents=True, exist_ok=True)
        if folder or workspace:
            opened = {"folder": folder} if folder else {"workspace": workspace}
            (chats.parent / "workspace.json").write_text(json.dumps(opened))
        self.path = chats / f"{id}.jsonl"
        first = {"version": 3, "sessionId": id, "creationDate": START, "requests": []}
        self.log(0, v=first | state)

    def log(self, kind, *path, **change):
        with self.path.open("a") as out:
            print(json.dumps({"kind": kind, **({"k": path} if path else {}), **change}), file=out)
        return self

    def ask(self, text, **fields):
        self.count += 1
        request = {
            "requestId": f"request_{self.id}-{self.count}",
            "timestamp": START + 60_000 * self.count,
            "message": {"text": text, "parts": []},
            "modelState": {"value": 0},
            "response": [],
        }
        self.log(1, "inputState", v={"inputText": "half a thought"})
        return self.log(2, "requests", v=[request | fields])

    def stream(self, *parts, **change):
        return self.log(2, "requests", self.count - 1, "response", v=parts, **change)

    def end(self, answer, *calls):
        self.log(1, "requests", self.count - 1, "result", v=result(self.id, calls, answer))
        self.log(1, "requests", self.count - 1, "modelState", v={"value": 1})
        return self.stream({"value": answer})

    def cancel(self):
        return self.log(1, "requests", self.count - 1, "modelState", v={"value": 2})
