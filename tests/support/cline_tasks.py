"""Writes tasks as Cline's older extension and Roo Code do."""

import json

CLINE, ROO = "saoudrizwan.claude-dev", "rooveterinaryinc.roo-cline"
START_MS = 1_760_000_000_000


def text(words):
    return {"type": "text", "text": words}


class Task:
    def __init__(self, tasks, id, prompt, cwd="/shop", *, roo=False):
        self.folder, self._roo, self._now = tasks / id, roo, START_MS
        self.shown, self.sent = [], []
        self.show(prompt, say="text" if roo else "task")
        heading = f"# Current {'Workspace' if roo else 'Working'} Directory ({cwd}) Files"
        state = f"<environment_details>\n{heading}\ncart.py\n</environment_details>"
        self.send(text(f"<task>\n{prompt}\n</task>\n<file_content>ATTACHED"), text(state))

    def show(self, content, **kind):
        self._now += 1000
        words = content if isinstance(content, str) else json.dumps(content)
        message = {"ts": self._now, "type": next(iter(kind)), **kind, "text": words}
        place = {} if self._roo else {"conversationHistoryIndex": len(self.sent) - 1}
        self.shown.append(message | place)
        return self.save()

    def feedback(self, words):
        return self.show(words, say="user_feedback")

    def send(self, *blocks):
        self.show({"tokensIn": 10, "cacheReads": 90, "tokensOut": 5}, say="api_req_started")
        return self._add("user", blocks)

    def reply(self, *blocks):
        return self._add("assistant", [text(b) if isinstance(b, str) else b for b in blocks])

    def tagged(self, tool, result, **arguments):
        """A call that the model wrote as tags, and its result."""
        inner = "".join(f"<{name}>{value}</{name}>\n" for name, value in arguments.items())
        self.reply(f"<{tool}>\n{inner}</{tool}>")
        state = text("<environment_details>\n# Open tabs\n</environment_details>")
        return self.send(text(f"[{tool} for 'it'] Result:"), text(result), state)

    def native(self, tool, result, **arguments):
        id = f"call{len(self.sent)}"
        self.reply({"type": "tool_use", "id": id, "name": tool, "input": arguments})
        return self.send({"type": "tool_result", "tool_use_id": id, "content": result})

    def save(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / "ui_messages.json").write_text(json.dumps(self.shown))
        (self.folder / "api_conversation_history.json").write_text(json.dumps(self.sent))
        return self

    def _add(self, role, blocks):
        self._now += 1000
        time = {"ts": self._now} if self._roo else {}
        self.sent.append({"role": role, "content": list(blocks), **time})
        return self.save()
