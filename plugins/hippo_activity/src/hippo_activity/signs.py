"""Recognises a person's correction and an error's message. A miss beats a false alarm."""

import re

_OPENING_CHARACTERS = 400
_QUOTED = re.compile(r"```.*?(?:```|$)|`[^`\n]*`|\"[^\"\n]*\"|“[^”\n]*”|(?m:^>[^\n]*)", re.DOTALL)
_REFUSAL = re.compile(
    r"""\W*(?:(?:wait|oh|ugh|hmm+|actually)\W+)?
    (?: (?:no|nope)\s*(?:[,.!:;—]|-\s)(?!\s*(?:thanks|thank\ you|that's\ (?:all|fine|it|ok)))
      | no\ (?:no|don't|do\ not|not|use)\b
      | (?:please\ )?(?:don't|do\ not)\ (?:do|use|touch|change)\ (?:that|this|those)\b
      | stop\s*(?:[,.!]|$) )""",
    re.VERBOSE,
)
_COMPLAINT = re.compile(
    r"""^\W*wrong\b
    | (?<!if\ )(?<!whether\ )\b(?:that|this)(?:'s|\ is|\ was)\ (?:still\ |just\ |an?\ |the\ )?
        (?:wrong|incorrect|outdated|obsolete|ancient|not\ (?:right|correct|true|what|how))\b
    | \bnot\ what\ i\ (?:asked|said|meant|wanted)
    | (?<!as\ )(?<!like\ )\bi\ (?:already\ |just\ )?(?:told\ you|asked\ you\ (?:not\ )?to)\b
    | (?:^|[.!?]\ )i\ said\b | \bi\ (?:didn't|did\ not|never)\ (?:ask|tell\ you)\b
    | (?<!if\ )(?<!case\ )\byou\ (?:just\ )?(?:forgot|broke|ignored|misunderstood|misread
        |(?:shouldn't|should\ not)\ have|(?:weren't|were\ not|were)\ supposed\ to)\b
    | \bwhy\ (?:did|would)\ you\ (?:delete|remove|touch|ignore|skip)\b
    | (?:^|[.!?,]\ |please\ )(?:undo|revert)\ (?:that|what\ you|your)\b""",
    re.VERBOSE,
)

_ERROR_WORDS = re.compile(
    r"error|exception|fatal|panic|failed|not found|no such|denied|refused|cannot|timed out"
)
# An agent's slips with its own tools, and lines that only announce or count errors.
_UNINFORMATIVE = re.compile(
    r"tool_use_error|has not been read|string to replace|file does not exist|^traceback|^exit code"
    r"|^[\W\d]*(?:failed|errors?)\W*(?:\d|$)|\d+ (?:failed|errors?)\b|^(?:raise|except|>) "
    r"|^make.*\*\*\*|complete log|^(?:command|request) (?:failed|timed out)"
)
_ERROR_END_CHARACTERS, _LINE_CHARACTERS, _FEWEST_WORDS = 2000, 300, 3
_DETAILS = re.compile(r"0x[0-9a-f]+|\b[0-9a-f]{8,}\b|(?<![a-z\d])\d+|(?<![\w.])(?:/[\w.@-]+)+/")


def is_correction(said: str, answer: str) -> bool:
    """Whether a person objects to what the agent did. `answer` is what it said last."""
    opening = said[:_OPENING_CHARACTERS].lower().replace("\u2019", "'")
    opening = _QUOTED.sub(" ", opening).strip()
    # A "no" that follows a question is only its answer.
    was_asked = "?" in answer.rstrip().rpartition("\n")[2]
    return bool(_COMPLAINT.search(opening) or (not was_asked and _REFUSAL.match(opening)))


def error_line(output: str) -> str | None:
    """The last line of a failed call's output that says what went wrong."""
    for line in reversed(output[-_ERROR_END_CHARACTERS:].splitlines()):
        line = line.strip()[:_LINE_CHARACTERS]
        lowered = line.lower()
        is_informative = _ERROR_WORDS.search(lowered) and not _UNINFORMATIVE.search(lowered)
        if is_informative and len(line.split()) >= _FEWEST_WORDS:
            return line
    return None


def without_details(line: str) -> str:
    """What stays the same when an error recurs: not its numbers, hashes or folders."""
    return " ".join(_DETAILS.sub("", line.lower()).split())
