"""The subcommands, scripts and targets that a command line runs."""

import re
from collections.abc import Iterator

from hippo_core.lazy import regex
from hippo_drift.code.excuses import OTHERS_PROGRAMS
from hippo_drift.markdown.mention import Kind, Mention

_BUILT_IN = (
    "install i add remove rm update up upgrade run exec dlx x link unlink publish pack init create "
    "audit outdated list ls why info config ci version help require workspace workspaces"
)
_NO_SCRIPTS = frozenset(_BUILT_IN.split(" "))
_SEPARATOR = regex(r"&&|\|\|?\s|;\s|\$\(")
_WRAPPER = regex(
    r"\s*(?:[$%>\u276f]\s+|[A-Z_][A-Z\d_]*=\S*\s+"
    r"|(?:sudo|time|env|npx|bunx|uvx|bash|sh|node|tsx|ruby|php|python3?(?: -m)?"
    r"|(?:uv|poetry|pipx|pipenv|pdm) run|(?:bundle|pnpm) (?:exec|dlx))\s+(?!-))*"
)
_OWN_PROGRAM = regex(r"(?:cargo run\b.*? --|go run \S+)(?= )")
_OPTIONS = r"(?:\s+(?:(?:--filter|-F|--prefix|--cwd|--dir|-C|-f|-w|workspace)[ =]\S+|-[\w=-]+))*"
_SCRIPT = regex(
    rf"(?:npm{_OPTIONS}\s+run(?:-script)?|(?:pnpm|yarn|bun|composer){_OPTIONS}(?:\s+run)?|deno task"
    rf"|npm(?= (?:test|start)\b)){_OPTIONS}\s+(\w[\w:-]*)(?![\w./:*<{{-])"
)
_RUNNER = regex(rf"(make|gmake|just|rake|task){_OPTIONS}(?=\s)")
_TARGET = regex(r"(?:\s+(?:\w+=\S*|-j ?\d*))*\s+(\w[\w:./-]*)(?!\S)")
_PROGRAM = regex(r"[\w./@-]+")
_SUBCOMMAND = regex(r"(?:\s+--[\w-]+=\S+)*\s+([a-z][a-z\d:_-]+)(?!\S)")
_DEEPEST = 3


def commands_in(line: str) -> Iterator[tuple[str, list[Mention], bool]]:
    """Each command, what it runs, and whether its flags are another program's."""
    for command in _SEPARATOR.split(line):
        wrapper = _WRAPPER.match(command)
        text = command[wrapper.end() if wrapper else 0 :]
        program = _OWN_PROGRAM.match(text) or _PROGRAM.match(text)
        if script := _SCRIPT.match(text):
            is_built_in = "run" not in text[: script.start(1)] and (
                script[1] in _NO_SCRIPTS or script[0] in ("bun test", "bun build")
            )
            found = [Mention(Kind.TARGET, script[1], text[: script.start(1)], "script")]
            yield command, [] if is_built_in else found, is_built_in
        elif runner := _RUNNER.match(text):
            kind = runner[1].removeprefix("g")
            yield command, _following(text, runner.end(), _TARGET, Kind.TARGET, kind), True
        elif program:
            name = "" if " " in program[0] else program[0].rpartition("/")[2]
            found = _following(text, program.end(), _SUBCOMMAND, Kind.COMMAND, name)
            if name == program[0] and name not in OTHERS_PROGRAMS and text[len(name) :].strip():
                found.append(Mention(Kind.WORD, name, within="program"))
            yield command, found, name in OTHERS_PROGRAMS
        else:
            yield command, [], False


def _following(text: str, at: int, word: re.Pattern[str], kind: Kind, within: str) -> list[Mention]:
    found: list[Mention] = []
    most = 1 if within == "just" else _DEEPEST
    while len(found) < most and (next_word := word.match(text, at)):
        found.append(Mention(kind, next_word[1], text[: next_word.start(1)], within))
        at = next_word.end()
    return found
