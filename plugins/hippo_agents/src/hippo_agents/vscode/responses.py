"""What the agent did for one request.

A chat has it twice. The rounds are what the model said and was told, but a request that was
cancelled, or that used no agent, may have none. The parts are what the chat showed.
"""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby
from typing import Any

from hippo_agent_kit.calls import reply_entry, result_entry
from hippo_agent_kit.json_values import as_object, count_at, parse_json, text_at, time_of
from hippo_agent_kit.patches import Change, with_patch
from hippo_agent_kit.workspaces import path_of
from hippo_agents.saved import plan_entries
from hippo_agents.vscode.calls import TOOLS, Call, call_entries, shown_call
from hippo_agents.vscode.state import objects_at
from hippo_core.sources import Entry

_CALL = "toolInvocationSerialized"
_EDITS = ("textEditGroup", "notebookEditGroup")
_EMPTY_BLOCK = re.compile(r"\n`{3,}\w*\s*\n`{3,}\n")
"""What is left of the code block in which the chat showed an edit."""


def metadata_of(request: dict[str, Any]) -> dict[str, Any]:
    return as_object(as_object(request.get("result")).get("metadata"))


class Response:
    def __init__(
        self, request: dict[str, Any], key: str, ts: datetime | None, cwd: str | None
    ) -> None:
        self._key, self._ts, self._cwd = key, ts, cwd
        self._parts, self._metadata = objects_at(request, "response"), metadata_of(request)
        self._is_attended = text_at(request.get("modeInfo"), "permissionLevel") != "autopilot"

    def entries(self) -> list[Entry]:
        if told := [*self._rounds()]:
            delegated = [part for part in self._parts if part.get("subAgentInvocationId")]
            shown = [entry for entry in self._shown(delegated) if entry.role != "assistant"]
        else:
            told, shown = [*self._shown(self._parts)], []
        closing = [told.pop()] if told and told[-1].role == "assistant" else []
        work = [*told, *shown]
        entries = [*work, *self._other_edits(work), *self._plans(), *closing]
        # On autopilot, VS Code answers questions and accepts plans by itself.
        return [entry for entry in entries if self._is_attended or entry.role != "user"]

    def _rounds(self) -> Iterator[Entry]:
        results = as_object(self._metadata.get("toolCallResults"))
        shown: dict[str, list[dict[str, Any]]] = {}
        for part in reversed(self._parts):
            if part.get("kind") == _CALL and not part.get("subAgentInvocationId"):
                shown.setdefault(text_at(part, "toolCallId"), []).append(part)
        for number, step in enumerate(objects_at(self._metadata, "toolCallRounds")):
            key = f"{self._key}:{number}"
            ts = time_of(count_at(step, "timestamp") or None) or self._ts
            if text := text_at(step, "response").strip():
                yield Entry(key, "assistant", "agent", text, ts)
            for place, made in enumerate(objects_at(step, "toolCalls")):
                id, arguments = text_at(made, "id"), text_at(made, "arguments")
                # Some models use an id again, so VS Code adds to it.
                parts = shown.get(id.partition("__vscode")[0])
                part = parts.pop() if parts else {}
                parsed = parse_json(arguments)
                name = text_at(made, "name")
                call = Call(name, arguments if parsed is None else parsed, results.get(id), part)
                yield from call_entries(call, f"{key}:{place}", ts, self._cwd)

    def _shown(self, parts: list[dict[str, Any]]) -> Iterator[Entry]:
        for number, (is_call, run) in enumerate(groupby(parts, lambda p: p.get("kind") == _CALL)):
            key = f"{self._key}:shown:{number}"
            if is_call:
                for place, call in enumerate(map(shown_call, run)):
                    yield from call_entries(call, f"{key}:{place}", self._ts, self._cwd)
            elif text := _EMPTY_BLOCK.sub("\n", "".join(map(_prose, run))).strip():
                yield Entry(key, "assistant", "agent", text, self._ts)

    def _other_edits(self, work: list[Entry]) -> Iterator[Entry]:
        """Those that no call's arguments name: a sub-agent's, or any without rounds."""
        named = {_comparable(path) for entry in work for path in entry.edits}
        changes: dict[str, list[Change]] = {}
        for part in self._parts:
            path = _path_in(part.get("uri")) if part.get("kind") in _EDITS else ""
            if path and _comparable(path) not in named:
                changes.setdefault(_comparable(path), []).append(Change(path, new=_written(part)))
        for number, of_a_file in enumerate(changes.values()):
            key = f"{self._key}:edit:{number}"
            yield with_patch(TOOLS.entry(key, "edit", key, {}, self._ts, self._cwd), of_a_file)
            yield result_entry(f"{key}:result", key, "Edited.", self._ts, False)

    def _plans(self) -> Iterator[Entry]:
        reviews = (part for part in self._parts if part.get("kind") == "planReview")
        for number, review in enumerate(reviews):
            key, verdict = f"{self._key}:plan:{number}", as_object(review.get("data"))
            if verdict.get("action") and not verdict.get("rejected"):
                yield from plan_entries(key, text_at(review, "content"), self._ts, self._cwd)
            if feedback := text_at(verdict, "feedback"):
                yield reply_entry(key, "vscode_reviewPlan", feedback, self._ts)


def _prose(part: dict[str, Any]) -> str:
    """Thinking has a `value` too, but also a `kind`."""
    match part.get("kind"):
        case None:
            return text_at(part, "value")
        case "markdownVuln":
            return text_at(part.get("content"), "value")
        case "inlineReference":
            target = as_object(part.get("inlineReference"))
            name = text_at(part, "name") or text_at(target, "name")
            return name or _path_in(target.get("uri", target))
    return ""


def _written(part: dict[str, Any]) -> str:
    """Its edits come in batches, and do not say what they replaced."""
    batches = part.get("edits")
    lists = (b for b in batches if isinstance(b, list)) if isinstance(batches, list) else ()
    texts = (text_at(edit, "text").strip("\r\n") for batch in lists for edit in batch)
    return "\n".join(filter(None, texts))


def _path_in(uri: object) -> str:
    """An unsaved file has a name but no path."""
    return "" if text_at(uri, "scheme") == "untitled" else path_of(text_at(uri, "path"))


def _comparable(path: str) -> str:
    """On Windows a URI and a tool's argument spell one path differently."""
    return path.replace("\\", "/").lower()
