"""What Copilot CLI's events say of the session as a whole: its place, its origin and its cost."""

import re
from pathlib import Path
from typing import Any

import yaml
from attrs import define

from hippo_agent_kit.json_values import as_object, count_at, text_at
from hippo_agents.copilot.harness import DESCRIPTION, ID_PREFIX
from hippo_agents.saved import saved_text
from hippo_core.sources import SessionInfo

_FORKED = re.compile(r"Forked from .*?([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})")


@define
class Session:
    id: str | None = None
    parent: str | None = None
    forked_from: str | None = None
    first_cwd: str | None = None
    cwd: str | None = None
    branch: str | None = None
    remote: str | None = None
    commit: str | None = None
    input_tokens: int = 0
    output_tokens: int = 0
    is_metered: bool = False
    """Each request has a record of its usage. Older versions give the input only as they exit."""

    def note(self, type: str, data: dict[str, Any]) -> None:
        match type:
            case "session.start":
                self.id = self.id or text_at(data, "sessionId") or None
                self.parent = text_at(data, "detachedFromSpawningParentSessionId") or None
                self._move(data.get("context"))
            case "session.resume":
                self._move(data.get("context"))
            case "session.context_changed":
                self._move(data)
            case "session.info" if data.get("infoType") == "fork":
                # All before this is a copy of the other session.
                if origin := _FORKED.match(text_at(data, "message")):
                    self.forked_from, self.input_tokens, self.output_tokens = origin[1], 0, 0
            case "session.usage_record":
                self.is_metered = True
                self.input_tokens += count_at(data.get("usage"), "inputTokens")
                self.output_tokens += count_at(data.get("usage"), "outputTokens")
            case "assistant.message" if not self.is_metered:
                self.output_tokens += count_at(data, "outputTokens")
            case "session.shutdown" if not self.is_metered:
                models = map(as_object, as_object(data.get("modelMetrics")).values())
                self.input_tokens += sum(count_at(m.get("usage"), "inputTokens") for m in models)

    def info(self, folder: Path) -> SessionInfo:
        id = self.id or folder.name
        parent, origin = (
            ID_PREFIX + other if other and other != id else None
            for other in (self.parent, self.forked_from)
        )
        return SessionInfo(
            ID_PREFIX + id,
            cwd=self.first_cwd,
            branch=self.branch,
            title=_title(folder),
            parent=parent,
            forked_from=origin,
            input_tokens=self.input_tokens,
            output_tokens=self.output_tokens,
            remote=self.remote,
            commit=self.commit,
        )

    def _move(self, context: object) -> None:
        self.cwd = text_at(context, "cwd") or self.cwd
        self.first_cwd = self.first_cwd or self.cwd
        if self.cwd != self.first_cwd:
            return  # It may be another repository.
        self.branch = text_at(context, "branch") or self.branch
        self.commit = self.commit or text_at(context, "headCommit") or None
        host, name = text_at(context, "repositoryHost"), text_at(context, "repository")
        if name and text_at(context, "hostType") == "github":
            self.remote = f"https://{host or 'github.com'}/{name}"


def _title(folder: Path) -> str | None:
    try:
        described = yaml.load(saved_text(folder / DESCRIPTION), yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return None
    return text_at(described, "name") or None
