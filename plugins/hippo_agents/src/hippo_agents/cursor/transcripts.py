"""Reads a file in `agent-transcripts`. It has no ids and no results, and a time only on prompts."""

import os
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from attrs import define

from hippo_agent_kit.decoding import UnusableRecordError
from hippo_agent_kit.json_values import parse_json, text_at
from hippo_agent_kit.reading import Reader
from hippo_agents.cursor.harness import ID_PREFIX, TOOLS, called
from hippo_agents.cursor.prompts import PLAN_TOOLS, prompt_entries, unwrapped
from hippo_agents.cursor.records import LINE, Line
from hippo_agents.saved import saved_text
from hippo_core.sources import DASHED_FOLDER, Entry, SessionInfo, Transcript
from hippo_core.storage import Origin

_HIDDEN_THINKING = "[REDACTED]"


@define
class _Place:
    """Cursor rewrites the file, so a line's number is no key."""

    turn: int = 0
    """A checksum of the prompts' times and lengths so far, which a fork has too."""
    entries: int = 0
    """Since the last prompt."""
    plan: list[Any] | None = None
    """The chunk and line of the last one that was proposed."""


class TranscriptReader(Reader):
    decoder = LINE
    remembered = ("place",)

    def __init__(self, transcript: Transcript) -> None:
        super().__init__(transcript)
        project = next(
            (up.parent for up in self.path.parents if up.name == "agent-transcripts"), None
        )
        self._cwd = _folder_of(project) if project else None
        self._project = DASHED_FOLDER + project.name if project else None
        self._parent = self.path.parents[1].name if self.path.parent.name == "subagents" else None
        self.place = _Place(_checksum(project and project.name))

    def info(self) -> SessionInfo:
        parent = self._parent and ID_PREFIX + self._parent
        return SessionInfo(ID_PREFIX + self.path.stem, self._cwd, parent=parent)

    def folder(self, record: Line) -> str | None:
        return self._cwd or self._project

    def entries_of(self, record: Line, number: int) -> Iterator[Entry]:
        if record.role == "user":
            yield from self._prompt(record)
        elif record.role == "assistant":
            yield from self._reply(record, number)
        elif record.type != "turn_ended":
            raise UnusableRecordError

    def _prompt(self, record: Line) -> list[Entry]:
        text = record.message.text()
        prompt, ts = unwrapped(text)
        if prompt is None and not self._parent:
            return []
        prompt = text if prompt is None else prompt
        self.place.turn = _checksum([self.place.turn, str(ts or self.path.stem), len(prompt)])
        self.place.entries = 0
        author: Origin = "agent" if self._parent else "human"
        return prompt_entries(self._next_key(), prompt, ts, author, self._last_plan)

    def _reply(self, record: Line, number: int) -> Iterator[Entry]:
        if reply := record.message.text().partition(_HIDDEN_THINKING)[0].strip():
            yield Entry(self._next_key(), "assistant", "agent", reply)
        for tool, arguments in _calls(record):
            if tool in PLAN_TOOLS:
                self.place.plan = [self.start, number]
            key = self._next_key()
            yield TOOLS.entry(key, tool, key, arguments, None, self._cwd)

    def _last_plan(self) -> str:
        record = self.read_again(*self.place.plan) if self.place.plan else None
        calls = _calls(record) if record else ()
        return next((text_at(given, "plan") for tool, given in calls if tool in PLAN_TOOLS), "")

    def _next_key(self) -> str:
        self.place.entries += 1
        return f"cursor:{self.place.turn:08x}:{self.place.entries}"


def _calls(line: Line) -> list[tuple[str, Any]]:
    return [called(b.name or "", b.input) for b in line.message.blocks() if b.type == "tool_use"]


def _checksum(value: object) -> int:
    return zlib.crc32(ascii(value).encode())


def _folder_of(project: Path) -> str | None:
    """Its name is the folder's path with dashes for all else than letters and digits."""
    trusted = text_at(parse_json(saved_text(project / ".workspace-trusted")), "workspacePath")
    found = [trusted] if trusted else list(_folders_named(project.name, os.sep))
    return found[0] if len(found) == 1 else None


def _folders_named(name: str, above: str) -> Iterator[str]:
    with suppress(OSError), os.scandir(above) as listing:
        for entry in listing:
            dashed = re.sub(r"[^A-Za-z0-9]+", "-", entry.name).strip("-")
            if dashed == name and entry.is_dir():
                yield entry.path
            elif dashed and name.startswith(f"{dashed}-"):
                yield from _folders_named(name[len(dashed) + 1 :], entry.path)
