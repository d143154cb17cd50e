"""Recognises the line that gives a failure's cause. A miss beats a false alarm."""

import re

from hippo_core.storage import Turn

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_ERROR = re.compile(
    r"(?:error|exception|fatal|panic)(?:\[\w+\]| [a-z]+\d+)?:|^\W*(?:npm )?(?:error|err!|fatal) "
    r"|not found|no such|denied|refused|timed out|: (?:cannot|could not|unable to|failed to) "
)
_UNINFORMATIVE = re.compile(
    r"""# An agent's slips with its own tools.
    tool_use_error | has\ not\ been\ read | string\ to\ replace | file\ does\ not\ exist
    | apply_patch
    # What a task runner, a hook or git adds to any failure.
    | \bexit(?:ed)?\ (?:with|code|status|\() | elifecycle | lifecycle\ script | ^make.*\*\*\*
    | (?:command|request|script|run|task|build|tests?|job|step)\ (?:failed|timed\ out)
    | complete\ log | failed\ to\ push\ some | could\ not\ (?:compile|apply) | aborting\ due
    | \bhook\b.*\b(?:denied|blocked) | :\w+\ hook\ error
    | ^npm\ (?:error|err!)\ (?:code|path|command|workspace|location)
    # Counts, source code, and tests that fail in the course of the work.
    | ^[\W\d]*(?:failed|errors?)\W*(?:\d|$) | \d+\ (?:failed|errors?)\b
    | ^(?:raise|except|throw|at|>|[-+*]|\d+\ *[|│:])\ | assert | \bexpect\( | \(pass\) | ✓
    | \^$""",
    re.VERBOSE,
)
_BLOCKED = re.compile(r"\bhook\b|\bblocked\b|\bwas denied\b|tool_use_error", re.IGNORECASE)
_ERROR_END_CHARACTERS, _LINE_CHARACTERS, _FEWEST_WORDS = 2000, 300, 3
_DETAILS = re.compile(r"0x[0-9a-f]+|\b[0-9a-f]{8,}\b|(?<![a-z\d])\d+|(?<![\w.])(?:/[\w.@-]+)+/")


def error_line(output: str) -> str | None:
    """The last line of a failed call's output that says what went wrong."""
    for line in reversed(_COLOUR.sub("", output[-_ERROR_END_CHARACTERS:]).splitlines()):
        line = line.strip()[:_LINE_CHARACTERS]
        lowered = line.lower()
        is_informative = _ERROR.search(lowered) and not _UNINFORMATIVE.search(lowered)
        if is_informative and len(line.split()) >= _FEWEST_WORDS:
            return line
    return None


def was_blocked(result: Turn) -> bool:
    """Whether the harness kept the call from running. One that ran has an exit code."""
    opening = result.text[:120].partition("\n")[0]
    return result.failed and bool(_BLOCKED.search(opening))


def without_details(line: str) -> str:
    """What stays the same when an error recurs: not its numbers, hashes or folders."""
    return " ".join(_DETAILS.sub("", line.lower()).split())
