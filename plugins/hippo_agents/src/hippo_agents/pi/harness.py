"""Tells what Pi adds to prompts and tool results from the text itself."""

import re

_SKILL = re.compile(r'\A<skill name="[^"\n]+" location="[^\n]+">\n.*?\n</skill>', re.DOTALL)
# An image has only a note, on the tags' own line.
_FILE = re.compile(r'<file name="[^"\n]+">(?:[^\n]*|\n.*?\n)</file>(?:\n|\Z)', re.DOTALL)
_STOPPED = re.compile(
    r"(?:Command|Operation) aborted|Skipped due to queued user message\."
    r"|Tool execution was blocked|Blocked by user"
)
_EXIT = re.compile(r"Command exited with code (-?\d+)")


def typed_text(text: str) -> str:
    """A prompt without its skill and attached files: empty if nothing else is in it."""
    return _FILE.sub("", _SKILL.sub("", text)).strip()


def was_stopped(error: str) -> bool:
    """Pi reports a call that was interrupted or declined as one that failed."""
    return bool(_STOPPED.fullmatch(error.rpartition("\n")[2]))


def with_exit_code_first(error: str) -> str:
    """As other agents have it, so that a failure is the same whichever of them meets it."""
    output, _, last = error.rpartition("\n")
    return f"Exit code {found[1]}\n{output}".strip() if (found := _EXIT.fullmatch(last)) else error
