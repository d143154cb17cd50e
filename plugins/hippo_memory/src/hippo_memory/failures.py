"""What a failed tool call says, and when two failures are the same, whichever agent met them."""

import re
from typing import NamedTuple

_READ_CHARACTERS = 20_000
_LINE_CHARACTERS = 500
_GIST_LINES = 3

_SHELL = re.compile(r"(?i)bash|(?:container\.)?exec(?:_command)?|\w*shell(?:_command)?")
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
# What agents, runtimes and build tools put around the error itself.
_FRAME = re.compile(
    r"""(?:\(?(?:Command|Process)\ (?:exited|failed)\ with\ )?(?:exit\ )?code:?\ -?\d+\W*$
    |(?:Signal|Background\ PIDs|Process\ Group\ PGID|Directory|Command):[ ]
    |(?:Error:\ )?\((?:empty|none)\)$
    |Traceback\ \(most|File\ ".*",\ line\ \d|at\ \S.*:\d+\)?$|(?:raise|throw)\ |Node\.js\ v\d
    |g?make(?:\[\d+\])?:\ (?:\*\*\*\ \[|Entering|Leaving)|npm\ (?:error|ERR!)\ A\ complete\ log
    |(?:async\ )?def\ |except\b|with\ .*:$
    |(?:\S+\ )?warn(?:ing)?\b|\[…\ \d+\ characters|>\ |\W*$""",
    re.VERBOSE | re.IGNORECASE,
)
_ERROR_WORD = re.compile(
    r"(?i)(?:error|exception)\b(?![./-]\w)|\b(?:err!|fatal|panic|fail(?:ed|ure)?\b|cannot|can't"
    r"|could not|unable to|not found|no such|no matches|denied|refused|invalid|unknown|missing)"
)
# Red tests are how work goes, and name nothing to remember. An error that broke one does.
_TEST_REPORT = re.compile(
    r"""^(?:FAIL(?:ED|URES?)?\b|ERRORS?\b(?!:)|---\ FAIL|not\ ok\ \d|[●✕✖\u00d7]|[=_-]{3}
    |test\ .*FAILED
    |(?i:assert|expected:|received:|failures:|test\ result:|tests?(?:\ suites|\ files)?:
    |error:\ test\ failed))
    |Assertion(?:Failed)?Error|assertion\ .*failed|\bexpect\(|^\S+:\d+:\ \w+$
    |\b\d+\ (?:tests?\ )?(?:failed|failing|passed|errors?\ in)\b""",
    re.VERBOSE,
)
_NOISE = re.compile(
    r"""\bE(?:NOENT|ISDIR|ACCES|PERM|CONNREFUSED|CONNRESET|TIMEDOUT|AI_AGAIN)\b
    |no\ such\ file\ or\ directory|is\ a\ directory|operation\ not\ permitted
    |permission\ denied(?!\ (?:for|to|\(publickey))|connection\ (?:refused|reset)
    |file\ (?:not\ found|does\ not\ exist)|no\ file\ was\ found|path\ does\ not\ exist
    |ERR_SOCKET_CONNECTION_TIMEOUT|net::ERR_|socket\ hang\ up|navigation\ timeout|timed\ out
    |temporary\ failure\ in\ name|too\ many\ requests|status\ code\ (?:429|50[234])
    |missing\ required\ parameter|local\ media\ path\ is\ not\ under\ an\ allowed\ directory
    |InputValidationError|validation\ failed\ for\ tool|params\ must\ have
    |string\ to\ replace|could\ not\ find\ the\ exact\ text|has\ not\ been\ read\ yet
    |modified\ since\ read|exceeds\ maximum\ allowed""",
    re.VERBOSE | re.IGNORECASE,
)
_INCIDENTAL = re.compile(
    r"""(?P<kept>(?:status(?:\ code)?|http)\W{1,2}\d{3}\b|://[\w.-]+)
    |(?<![\w@./-])(?:[a-z]:\\|~?/|\.\.?/)[^\s'"`:,()]+   # a path from a root or from here
    |(?<![\w@./-])(?:[\w.-]+/)+[\w.-]+\.\w+              # a relative path to a file
    |\b(?=[a-f-]*\d)[0-9a-f][0-9a-f-]{6,}\b|\b[a-z]{2,8}_(?=[a-z]*\d)[a-z0-9]{10,}\b  # an id
    |(?<![\w])\d[\w.]*""",
    re.VERBOSE,
)
_SHELL_PREFIX = re.compile(r"^(?:/\S*/)?(?:(?:ba|z|da)?sh|\(eval\)):(?: line)? ?(?:\d+:)? *")
_SIDE_ARGUMENT = re.compile(r"\n(?:description|timeout\w*|yieldMs): .*| 2>&1")


class Gist(NamedTuple):
    """The few lines of an error that say what went wrong."""

    text: str
    signature: str
    """The same for errors that differ only in paths, numbers and ids."""

    @property
    def words(self) -> set[str]:
        return set(re.findall(r"\b[^\W\d]\w+", self.signature))


def gist_of(error: str) -> Gist | None:
    """None for noise, and for a failure that says nothing. `error` must be redacted already."""
    lines = _lines(error)
    errors = [line for line in lines if _ERROR_WORD.search(line) and not _TEST_REPORT.search(line)]
    if not errors and any(map(_TEST_REPORT.search, lines)):
        return None
    # With no error line, only a short output is a message: a long one is a diff or a listing.
    chosen = errors or (lines if len(lines) <= _GIST_LINES else [])
    distinct = list({_masked(line): line for line in chosen}.items())[:_GIST_LINES]
    gist = Gist(" ".join(line for _, line in distinct), "\n".join(mask for mask, _ in distinct))
    says_something = len(gist.words) > 1 or (len(gist.signature) > 5 and not gist.text.isascii())
    return gist if says_something and not _NOISE.search(gist.text) else None


def bare_call(call: str) -> str:
    """The call without what an agent words anew each time, and that changes nothing."""
    return " ".join(_SIDE_ARGUMENT.sub("", call).split())


def is_shell(tool: str) -> bool:
    return bool(_SHELL.fullmatch(tool))


def _lines(error: str) -> list[str]:
    if len(error) > 2 * _READ_CHARACTERS:
        error = f"{error[:_READ_CHARACTERS]}\n{error[-_READ_CHARACTERS:]}"
    error = re.sub(r"</?tool_use_error>|^Output: ", "", _COLOUR.sub("", error))
    lines = (" ".join(line[:_LINE_CHARACTERS].split()) for line in error.splitlines())
    # pytest marks an exception's lines with an E.
    return [line.removeprefix("E ") for line in lines if not _FRAME.match(line)]


def _masked(line: str) -> str:
    return _INCIDENTAL.sub(lambda found: found["kept"] or "#", _SHELL_PREFIX.sub("", line).lower())
