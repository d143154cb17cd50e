"""Finds why a call failed: the compiler's, linter's, test's or runtime's own message."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from hippo_memory.output import is_verdict, lines_of

_SHORT_OUTPUT, _TEST_LINES = 3, 40

_FILE = r"(?:file://|[A-Za-z]:)?[\w@~+./\\\[\]$-]*\.[A-Za-z]\w*"
_PLACED = re.compile(
    rf"""(?:at\ |e:\ |\[ERROR\]\ |ERROR\ in\ |vet:\ )?(?P<file>{_FILE})
    (?:(?::\d+(?::\d+)?|\(\d+(?:,\d+)+\)|:\[\d+,\d+\])(?::in\ [`'][^']*')?(?::|\ -)?
        |(?=\ format\ ━))
    \ (?P<message>.+)""",
    re.VERBOSE,
)
_BELOW_FILE = re.compile(r"\d+:\d+ (error .+)")
_POINTER = re.compile(rf"(?:-->|[┌╭]─\[?) ?({_FILE}):\d")
_FRAME = re.compile(rf"""(?:File "|at (?:.* \(?)?|[#\u276f] (?:\S+ )?)({_FILE})(?:", line |:)\d""")
_FOREIGN = re.compile(r"node_modules|site-packages|/lib/python|/gems/")
_SOURCE_OR_REMARK = re.compile(
    r"""Traceback\ \(most|File\ "|at\ |(?:raise|throw|return|if|def|async|except|with|try|const)\b
    |(?:Signal|Background\ PIDs|Process\ Group\ PGID|Directory|Command|Chunk\ ID|Wall\ time):[ ]
    |Original\ token|Output:$|(?:Error:\ )?\((?:empty|none)\)$|(?:Node\.js|Bun)\ v\d
    |g?make\S*\ (?:Ent|Leav)
    |\W*(?:\S+\ )?(?i:warn(?:ing)?|deprecat\w+)\b|(?i:note|help|hint|info|usage)\b|i[ ]
    |\[…\ \d+\ char
    |\d*\ ?[|│]|[$+]\ |>\ (?![A-Z])|>\ Task|//|\(pass\)|[✓✔√]|ok\ |=+\ RUN|---\ PASS|.*\ PASSED\b
    |\W*$""",
    re.VERBOSE,
)
_FAILED_TEST = re.compile(
    r"""(?:---\ FAIL:|FAIL(?:ED)?:?|ERROR(?=\ \S+\.py\b)|\(fail\)|not\ ok\ \d+
    |[●✕\u00d7](?=.*(?:ms\)?$|[>\u203a]))
    |●|\d+\)|-{4}(?=.*stdout)|_{2,}|Failed(?=\ \S+\ \[))\ (?P<name>.+?)
    (?:\ [(\[][\d.]+\ ?m?s[)\]]|\ \d+ms|\ stdout\ -+|\ _+)?$|(?P<before>.+)\ FAILED$""",
    re.VERBOSE,
)
_ASSERTION = re.compile(
    r"""(?:error:\ )?expect\(|assert(?:ion)?\ |[\w.:]*(?:Assertion\w*|ComparisonFailure)\b
    |Failure/Error:|Failed\ asserting|Assert\.\w+\(""",
    re.VERBOSE,
)
_VALUE = re.compile(r"(?i)[-+]? ?(?:expected|received|actual|got|want|left|right)\b[\w ]{0,12}:")
_STATED = re.compile(
    r"""[\W\d]*(?:(?:npm|PHP|Uncaught|Unhandled|Caused\ by:|[\w.-]+:|[A-Z]\w+)\ )?
        (?:(?i:error|fatal|panic)(?:\ error)?(?:\[[\w-]+\]|\ [A-Z]+\d+)?(?::|\])|ERR(?:OR\b|!|_\w+)
        |[\w.:$\\]*(?:Error|Exception)(?:\ \[\w+\])?:)
    |npm\ error\ |Exception\ in\ thread|\*\*\ \(|error\ [A-Z@a-z]|[✘✖\u00d7]\ |g?make\S*\ \*\*\*
    |.*(?:command\ not\ found|:\ not\ found$|is\ not\ recognized\ as|undefined\ reference\ to)""",
    re.VERBOSE,
)
_ERROR_WORD = re.compile(
    r"(?i)(?:error|exception)\b(?![./-]\w)|\b(?:fatal|panic|fail(?:ed|ure)?\b|cannot|can't|could ?n"
    r"|unable to|not (?:found|permitted|set|installed)|no such|no matches|denied|refused|invalid"
    r"|unknown|missing|unbound|are ignored by|is required|requires)"
)
_SHELL = re.compile(r"^(?:/\S*/)?(?:(?:ba|z|da)?sh|\(eval\)):(?: line)? ?(?:\d+:)? *")
_WHERE = re.compile(
    r""",?\ (?:imported\ )?(?:from|in|at)\ ['"]?(?P<file>(?:file://|[A-Za-z]:)?[/\\][^\s'"]+?)
    (?::\d+)*['"]?(?:\ on\ line\ \d+)?\.?$""",
    re.VERBOSE,
)
_INCIDENTAL = re.compile(
    r"""(?P<kept>(?:status(?:\ code)?|http|errno|error)\W{1,2}\d{3}\b|://[\w.-]+
        |(?:localhost|127\.0\.0\.1|::|port\ ):?\d{2,4}\b|(?<![\w.])[a-z][\w-]*\.[a-z]{2,}/[\w./-]+)
    |(?<![\w@./-])(?:(?:[a-z]:\\|~?/)(?:[^\s'"`:,()]*[/\\])?|(?:[\w.-]+/)+(?=[\w.-]+\.[a-z]))
    |(?P<number>\b(?=[a-f-]*\d)[0-9a-f][0-9a-f-]{6,}\b|\b[a-z]{2,8}_(?=[a-z]*\d)[a-z0-9]{10,}\b
        |(?<![\w])\d[\w.]*)""",
    re.VERBOSE,
)


class Cause(NamedTuple):
    text: str
    key: str
    """The same for messages that differ only in folders, line numbers, ids and the like."""
    kind: Literal["diagnostic", "error", "assertion", "remark"]
    """A `diagnostic` is about a line of a file. A `remark` is not marked as an error."""
    file: str | None = None
    """Where it arose, as the output spells it."""


def causes_in(output: str) -> list[Cause]:
    """Each once, in order. Empty where none can be told."""
    lines = lines_of(output)
    own = [line for line in lines if not is_verdict(line)]
    found = list(_Reader(own).causes())
    # Around failed tests, the other lines are what the code under test logged.
    if not found and not any(map(_FAILED_TEST.match, own)):
        said = [line for line in dict.fromkeys(own) if not _SOURCE_OR_REMARK.match(line)]
        # With no word of an error, only a short output is a message: a long one is a listing.
        chosen = [*filter(_ERROR_WORD.search, said)] or (said if len(said) <= _SHORT_OUTPUT else [])
        found = [_cause(line, "remark") for line in chosen]
    distinct: dict[tuple[str, str | None], Cause] = {}
    for cause in found:
        distinct.setdefault((cause.key, cause.file), cause)
    return list(distinct.values())


class _Reader:
    """Finds the lines that are marked as errors. Some belong to a heading further up."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines
        self._failed_in_go = {line.split()[2] for line in lines if line.startswith("--- FAIL: ")}
        self._test: str | None = None
        self._file: str | None = None
        self._frame: str | None = None
        self._at = 0

    def causes(self) -> Iterator[Cause]:
        while self._at < len(self._lines):
            line = self._lines[self._at]
            self._at += 1
            if cause := self._read(line, self._lines[self._at : self._at + 3]):
                yield cause

    def _read(self, line: str, after: Sequence[str]) -> Cause | None:
        if named := _FAILED_TEST.match(line):
            self._test, _, summary = (named["name"] or named["before"]).partition(" - ")
            is_whole = _STATED.match(summary) and not summary.endswith("...")
            return _cause(summary, "error") if is_whole and not _ASSERTION.match(summary) else None
        if self._is_heading(line):
            return None
        if after and (pointer := _POINTER.match(after[0])):
            return None if _SOURCE_OR_REMARK.match(line) else _cause(line, "diagnostic", pointer[1])
        if self._file and (below := _BELOW_FILE.match(line)):
            return _cause(below[1], "diagnostic", self._file)
        if placed := _PLACED.match(line):
            return self._placed(placed, after)
        if _ASSERTION.match(line) or (self._test and "panicked at" in line and after):
            return self._asserted(line)
        if _STATED.match(line) and not _SOURCE_OR_REMARK.match(line):
            file, self._frame = self._frame or _own_frame(after), None
            return _cause(line, "error", file)
        return None

    def _is_heading(self, line: str) -> bool:
        if line.startswith("=== RUN "):
            self._test = line.split()[2]
        elif line.startswith("File "):
            self._frame = _own_frame([line]) or self._frame
        elif re.fullmatch(_FILE, line):
            self._file = line
        else:
            return False
        return True

    def _placed(self, placed: re.Match[str], after: Sequence[str]) -> Cause | None:
        message, file = placed["message"], placed["file"]
        if message.endswith("━") and after:  # Biome names a rule, with the message below it.
            message = f"{message.split()[0]} {after[0]}"
            self._at += 1
        if self._test and re.match(r"[^:/]+_test\.go:\d+: ", placed[0]):
            is_failed = self._test in self._failed_in_go
            return _assertion(self._test, [message], file) if is_failed else None
        is_error = " " in message and not re.match(r"(?i)warning|note|info|in |\S+ !", message)
        return _cause(message, "diagnostic", file) if is_error else None

    def _asserted(self, line: str) -> Cause:
        self._at += "panicked at" in line  # Rust's message is on the next line.
        message, *later = self._lines[self._at - 1 : self._at + _TEST_LINES]
        # Bun names a test after its message, and the others before.
        names = (_FAILED_TEST.match(each) for each in later if each.startswith("(fail)"))
        test = next((found["name"] for found in names if found), self._test)
        return _assertion(test, [message, *filter(_VALUE.match, later[:3])], None)


def _own_frame(lines: Sequence[str]) -> str | None:
    files = (found[1] for found in map(_FRAME.match, lines) if found)
    return next((file for file in files if not _FOREIGN.search(file)), None)


def _cause(
    message: str, kind: Literal["diagnostic", "error", "remark"], file: str | None = None
) -> Cause:
    bare = _SHELL.sub("", message)
    if where := _WHERE.search(bare):
        bare, file = bare[: where.start()], where["file"]
    bare = re.sub(r"command not found: (\S+)|(\S+): command not found", r"\1\2: not found", bare)
    key = _INCIDENTAL.sub(lambda part: part["kept"] or "#" * bool(part["number"]), bare.lower())
    return Cause(message, key, kind, file)


def _assertion(test: str | None, said: Sequence[str], file: str | None) -> Cause:
    """Other values, or another test, mean another cause."""
    text = " ".join([f"{test}:", *said] if test else said)
    key = re.sub(r"0x[0-9a-f]+|(?<![\w.])/\S*/|(?<=\d):\d{5}\b", "#", text.lower())
    return Cause(text, key if test else "", "assertion", file)
