"""A task's results. Only their wording tells how a call ended."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hippo_agents.cline.records import Block, text_in

_HEADING = re.compile(r"\[(\w+)\b.*?\] Result:(?:\n|\Z)", re.DOTALL)
_APPROVAL = re.compile(
    r"\A(?:The user (?:approved this operation and )?provided the following \w+:\n"
    r'<feedback>.*?</feedback>|\{"status":"approved"[^\n]*)\s*',
    re.DOTALL,
)
_APPENDED = re.compile(r"^<(?:environment_details>|hook_context\b).*", re.DOTALL | re.MULTILINE)
_STOPPED = re.compile(
    r'The user denied this operation|\{"status":"denied"|Command cancelled'
    r"|The command was cancelled|Task was interrupted|Skipping tool |Tool \[\w+\] was not executed"
    r"|<files>\s*<file><path>[^<]*</path><status>Denied by user|File: .*\nStatus: Denied by user"
)
_FAILED = re.compile(
    r'The tool execution failed|\{"status":"error"|Error\b|Unable to apply diff|<error_details>'
    r"|Command failed with exit code|Command terminated by signal|The command was terminated"
    r"|Command executed in .*'\. (?:Command execution was not successful|Process terminated by)"
    r"|Access to .* is blocked by|File does not exist at path"
    r"|(?:<files>\s*)?<file><path>[^<]*</path><error>|File: .*\nError: "
)


class Result(NamedTuple):
    call_id: str | None
    """Of a native call. One that was written as a tag is known only by its `tool`."""
    tool: str | None
    text: str
    is_error: bool = False

    @property
    def stopped(self) -> bool:
        return bool(_STOPPED.match(self.text))

    @property
    def failed(self) -> bool:
        return self.is_error or bool(_FAILED.match(self.text))

    @property
    def accepts_plan(self) -> bool:
        return self.text.startswith("[The user has switched to ACT MODE")


def results_in(blocks: Sequence[Block]) -> Iterator[Result]:
    """The other blocks hold the editor's state, attachments, and what a person typed."""
    awaited = None
    for block in blocks:
        is_native = block.type == "tool_result"
        text = text_in(block.content) if is_native else block.text or ""
        if heading := _HEADING.match(text):
            awaited, text = heading[1], text[heading.end() :]
        text = _APPENDED.sub("", _APPROVAL.sub("", text.strip())).rstrip()
        if is_native or (awaited and text):
            yield Result(block.tool_use_id, awaited, text, bool(block.is_error))
            awaited = None
