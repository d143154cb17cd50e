"""A failed call's output, without what agents, terminals and task runners put around it."""

import re

from hippo_core.lazy import regex

_READ_CHARACTERS = 20_000
_LINE_CHARACTERS = 500

_MARKUP = regex(r"\x1b(?:\[[0-9;?]*[A-Za-z]|\][^\a\x1b]*(?:\a|\x1b\\))|</?tool_use_error>")
_SEARCH_HIT = regex(r"(?:[^\s:]+:)?\d+:(?:\t|  |(?!in )[^\s\d\[])")
# Those that run several tasks at once say whose each line is.
_PREFIX = regex(
    r"""(?:(?:Output|\[?(?:stderr|stdout)\]?):\ |remote:\ |E\ (?=\S)   # an agent, git, pytest
    |(?:\S+\ ){0,12}?\d{4}-\d\d-\d\dT[\d:.]+Z\ |\[?\d\d:\d\d:\d\d[\d.]*\]?\ |\#\d+\ \d+\.\d+\ (?!\|)
    |[a-z@][\w@/.-]*(?::[a-z][\w-]*)+:(?:\ |$)                         # turbo, lerna
    |(?:[\w@.-]+/[\w./-]+|[\w-]+(?=\ (?:build|lint|test|typecheck|check)\b))\ [a-z][\w:-]*:(?:\ |$)
    |\[(?!error\]|warn|fatal\]|vite\])[a-z\d@][\w@/:.\ -]*\]\ |[a-z][\w.-]*[-_.]\d+\ \|[ ]
    |[│┃]\ )*""",
    re.VERBOSE,
)
_VERDICT = regex(
    r"""(?:\(?(?:Command|Process)\ )?(?:(?:exited|failed)\ with\ )?(?:exit\ )?(?:code
    |status):?\ -?[1-9]
    |g?make(?:\[\d+\])?:\ \*\*\*\ (?:\[|Waiting)|ninja:\ build\ stopped|collect2:|rake\ aborted
    |npm\ (?:error|ERR!)(?:$|\ (?:code|errno|path|command|location|workspace|syscall|Lifecycle
        |A\ complete\ log|Failed\ at|This\ is\ probably|Test\ failed|Exit\ status)\b)
    |\W*(?:ELIFECYCLE|ERR_PNPM_RECURSIVE_\w+|NX)\b|Failed:\ \S+\#|(?:husky|lefthook)\ -
    |\W*(?:\w+:\ )?(?:error\W*)?(?:(?:sub|the\ )?(?:command|process|script|task|recipe|run|target
        |job|hook|step|build|compilation|tests?|execution|evaluation)\b
        (?:\ (?:["'`(][^"'`)]*+["'`)]|[^\s:/#]*+[:/#]\S*+)){0,3}
        \ (?:has\ )?(?:failed|failure|exited|finished\ with)
        (?!.*\b(?:because|ENOENT|not\ found)\b)
      |failed\ to\ (?:run\ task|push\ some\ refs|compile\W*$|solve:\ process)
      |could\ not\ compile|aborting\ due\ to|problems?\ found|linting\ failed)
    |\[ERROR\]\ (?:Failed\ to\ execute\ goal|COMPILATION|To\ see|Re-run|For\ more|->|\[Help)
    |>\ Task\ \S+\ FAILED|.*\.{4}Failed$|-\ (?:hook\ id|exit\ code):
    |\S+:\ (?:FAIL\ code|exit\ [1-9])
    |.*\bCalledProcessError:|(?:ERROR:\ )?InvocationError
    |FAIL(?:$|\ \S+\ (?:\[\w+\ failed\]|[\d.]+s$))
    |(?:\W*|(?:error:\ )?Found\ |Tests?:?\ |Test\ \w+:?\ (?:FAILED\.\ )?)(?:\d+\ \w+[,;]\ )*
        [1-9]\d*\ (?:tests?\ )?(?:errors?|problems?|issues?|fail(?:ed|ing|ures?)?)\b
    |\W*Some\ \w+\ were\ emitted""",
    re.VERBOSE | re.IGNORECASE,
)


def lines_of(output: str) -> list[str]:
    """Each line that holds something, with single spaces."""
    if len(output) > 2 * _READ_CHARACTERS:
        output = f"{output[:_READ_CHARACTERS]}\n{output[-_READ_CHARACTERS:]}"
    printed = _MARKUP.sub("", output.removeprefix("\ufeff")).splitlines()
    cut = (line[:_LINE_CHARACTERS] for line in printed)
    spaced = (" ".join(line.split()) for line in cut if not _SEARCH_HIT.match(line))
    return [own for line in spaced if (own := _PREFIX.sub("", line, count=1))]


def is_verdict(line: str) -> bool:
    """Whether the line tells that something failed, and not why, as a task runner's last does."""
    return bool(_VERDICT.match(line))
