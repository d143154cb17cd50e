"""Reads a chat. Any line of its log may change any request, so it is replayed whole each time."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from itertools import takewhile
from pathlib import Path
from typing import Any

from hippo_agent_kit.decoding import MALFORMED
from hippo_agent_kit.json_values import as_object, count_at, text_at, time_of
from hippo_agent_kit.reading import gained, in_folder, resumable
from hippo_agent_kit.workspaces import first_folder, place_of
from hippo_agents.saved import plan_entries
from hippo_agents.vscode.harness import ACCEPTANCE, ID_PREFIX, typed_text
from hippo_agents.vscode.responses import Response, metadata_of
from hippo_agents.vscode.state import Chat, load
from hippo_core.sources import Chunk, Cursor, Entry, SessionInfo
from hippo_core.storage import Origin

_PENDING, _NEEDS_INPUT = 0, 4
_OTHER_AGENTS = ("copilotcli", "claude-code")
"""Participants that hand the request to a program with a history of its own."""

Request = dict[str, Any]


def read_chat(path: Path, cursor: Cursor | None) -> Chunk:
    skipped: Counter[str] = Counter()
    session, entries = _Reading(path, load(path, skipped), skipped).whole()
    cursor = resumable(cursor)
    entries, reached = gained(entries, cursor)
    reached = {**reached, "skipped": dict(skipped)}
    return Chunk(session, entries, reached, skipped=skipped - Counter(cursor.get("skipped")))


class _Reading:
    def __init__(self, path: Path, chat: Chat, skipped: Counter[str]) -> None:
        self._path, self._chat, self._id = path, chat, ID_PREFIX + path.stem
        self._place = place_of(_folder_of(path, chat))
        self._created = chat.creation_date if type(chat.creation_date) is int else 0
        self._requests = [each for each in map(as_object, chat.requests) if "message" in each]
        if malformed := len(chat.requests) - len(self._requests):
            skipped[MALFORMED] += malformed

    def whole(self) -> tuple[SessionInfo, list[Entry]]:
        chat, (cwd, mounts) = self._chat, self._place
        copies = [request for _, request in takewhile(self._is_copy, enumerate(self._requests))]
        original = next(filter(None, (text_at(metadata_of(c), "sessionId") for c in copies)), "")
        own = self._requests[len(copies) :]
        session = SessionInfo(
            self._id,
            cwd=cwd and mounts.outside(cwd),
            branch=text_at(chat.repo_data, "localBranch") or None,
            title=chat.custom_title if isinstance(chat.custom_title, str) else None,
            forked_from=ID_PREFIX + original if original else None,
            input_tokens=sum(_tokens(each, "promptTokens", "promptTokens") for each in own),
            output_tokens=sum(_tokens(each, "completionTokens", "outputTokens") for each in own),
            remote=text_at(chat.repo_data, "remoteUrl") or None,
            commit=text_at(chat.repo_data, "localHeadCommit") or None,
            imported_from=ID_PREFIX + original if original else None,
            imported_until=self._time(copies[-1]) if original else None,
        )
        # The index cannot tell such copies, and may come to the original only after the fork.
        is_beside = original and any(
            (self._path.parent / f"{original}{suffix}").exists() for suffix in (".jsonl", ".json")
        )
        entries = self._entries(len(copies) if is_beside else 0)
        return session, [*map(mounts.entry, in_folder(entries, cwd))]

    def _is_copy(self, numbered: tuple[int, Request]) -> bool:
        """A fork gives its copies bare ids, and times that count up from its own."""
        number, request = numbered
        id, time = text_at(request, "requestId"), count_at(request, "timestamp")
        return bool(id) and not id.startswith("request_") and 0 < time <= self._created + number

    def _entries(self, first: int) -> Iterator[Entry]:
        answer = ""
        for number, request in enumerate(self._requests):
            if text_at(request.get("agent"), "id") in _OTHER_AGENTS:
                continue
            key = text_at(request, "requestId") or f"{self._id}:{number}"
            ts, cwd = self._time(request), self._place.cwd
            entries = _prompt(request, key, ts, answer)
            state = as_object(request.get("modelState")).get("value")
            # A response changes until it ends. One that a request follows never will.
            if state not in (_PENDING, _NEEDS_INPUT) or request is not self._requests[-1]:
                entries += Response(request, key, ts, cwd).entries()
            answer = entries[-1].text if entries and entries[-1].role == "assistant" else ""
            if number >= first:
                yield from entries

    def _time(self, request: Request) -> datetime | None:
        return time_of(count_at(request, "timestamp") or self._created or None)


def _prompt(request: Request, key: str, ts: datetime | None, last_answer: str) -> list[Entry]:
    """Attachments, a prompt file's template and hooks' context are kept apart from the message."""
    message = request["message"]
    text = message if isinstance(message, str) else text_at(message, "text")
    if text.strip() == ACCEPTANCE and last_answer:
        return plan_entries(key, last_answer, ts, None)
    origin: Origin = "agent" if request.get("origin") else "human"
    if request.get("isSystemInitiated") or request.get("confirmation") or not typed_text(text):
        origin = "system"
    return [Entry(key, "user", origin, text, ts)] if text.strip() else []


def _tokens(request: Request, newer: str, older: str) -> int:
    return count_at(request, newer) or count_at(metadata_of(request), older)


def _folder_of(path: Path, chat: Chat) -> str:
    """A chat that names no folder of its own is in the first of its window's."""
    if chat.working_directory and isinstance(chat.working_directory, str):
        return chat.working_directory
    return first_folder(path.parent.parent) if path.parent.name == "chatSessions" else ""
