"""Turns Pi's messages into entries. Those of branches that a person left are kept."""

import os
import re
from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from pathlib import Path

from hippo_agent_kit.calls import refusal_entry, result_entry
from hippo_agent_kit.decoding import Decoder, UnusableRecordError
from hippo_agent_kit.json_values import text_at
from hippo_agents.appended import without_appended
from hippo_agents.file_tools import TOOLS
from hippo_agents.pi.events import UNUSED_ROLES, EventReader, answer_entries
from hippo_agents.pi.harness import typed_text, was_stopped
from hippo_agents.pi.records import Block, Event, Message
from hippo_agents.pi.source import ID_PREFIX, pi_folder
from hippo_agents.templates import Templates, templates_in
from hippo_core.sources import Entry, SessionInfo

_SLICE = re.compile(r"\$\{@:(\d+)(?::\d+)?\}")


class _Prompts(Templates):
    """The prompt templates of a session in this folder, as their files are now."""

    def __init__(self, cwd: str | None) -> None:
        self._project = [Path(cwd, ".pi")] if cwd and os.path.isabs(cwd) else []

    def written(self) -> Iterator[str]:
        for folder in (pi_folder(), *self._project):
            for template in templates_in(folder, "prompts/*.md"):
                yield _SLICE.sub(r"$\1", template).replace("$@", "$ARGUMENTS")


class PiReader(EventReader[Message]):
    decoder = Decoder(Event)
    remembered = ("session",)
    newest_format = 3

    def key_of(self, event: Event) -> str:
        """Not the event's id: Pi makes up ids for a first-format file when it reopens one."""
        message = event.message or Message(event.type)
        return f"pi:{event.timestamp}:{message.role}:{message.tool_call_id or message.timestamp}"

    def entries_in(self, message: Message, key: str, ts: datetime | None) -> list[Entry]:
        if message.role == "assistant":
            return answer_entries(
                message, key, ts, "agent", lambda block, own: self._call(block, own, ts)
            )
        if message.role == "user":
            return [self._prompt(message.text, key, ts)] if message.text else []
        if message.role == "toolResult":
            return [_result(message, key, ts)]
        # `hookMessage` is the older name of `custom`.
        if message.role in UNUSED_ROLES or message.role == "hookMessage":
            return []
        raise UnusableRecordError

    def info(self) -> SessionInfo:
        session = self.session
        return SessionInfo(
            ID_PREFIX + (session.id or self.path.stem.partition("_")[2]),
            cwd=session.cwd,
            title=self.title,
            forked_from=session.forked_from and ID_PREFIX + session.forked_from,
            input_tokens=session.input_tokens,
            output_tokens=session.output_tokens,
        )

    @cached_property
    def _templates(self) -> Templates:
        return _Prompts(self.session.cwd)

    def _prompt(self, text: str, key: str, ts: datetime | None) -> Entry:
        arguments = self._templates.arguments_in(text)
        typed = typed_text(text) if arguments is None else arguments
        return Entry(key, "user", "human" if typed else "system", typed or text, ts)

    def _call(self, block: Block, key: str, ts: datetime | None) -> Entry:
        arguments = block.arguments
        # Models copy the sign with which a person mentions a file, and Pi's tools drop it.
        if (path := text_at(arguments, "path")).startswith("@"):
            arguments = {**arguments, "path": path[1:]}
        return TOOLS.entry(key, block.name, block.id, arguments, ts, self.session.cwd)


def _result(message: Message, key: str, ts: datetime | None) -> Entry:
    text = without_appended(message.text)
    if message.is_error and was_stopped(text):
        return refusal_entry(key, text, ts)
    return result_entry(key, message.tool_call_id, text, ts, bool(message.is_error))
