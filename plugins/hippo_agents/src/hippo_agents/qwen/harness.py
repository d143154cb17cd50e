"""Tells what Qwen Code adds to prompts and tool results from the text itself."""

import re
from collections.abc import Iterable

SHELL = "run_shell_command"

_ATTACHED = "--- Content from referenced files ---"
# Qwen Code escapes `<` in a hook's context, so the first tag that follows is its end.
_ADDED = re.compile(
    r"<qwen:user-prompt-submit-context>[^<]*</qwen:user-prompt-submit-context>"
    r"|\A\s*(?:<system-reminder>.*?</system-reminder>\s*)+"
    r"|\A\s*\[User message received during tool execution\]: ",
    re.DOTALL,
)
_SHELL_OPENING = re.compile(r"\ACommand: .*?\nDirectory: [^\n]*\nOutput: ", re.DOTALL)
_SHELL_ENDING = re.compile(
    r"\n(?:Error: \(none\)\n)?Exit Code: (\S+)\nSignal: (\S+)\n"
    r"(?:Background PIDs: .*\n)?Process Group PGID: .*"
)


def typed_text(parts: Iterable[str]) -> str:
    """A prompt without the harness's additions: empty if the harness wrote all of it."""
    return "\n".join(_ADDED.sub("", part) for part in parts).partition(_ATTACHED)[0].strip()


def command_result(report: str) -> tuple[str, bool]:
    """A command's output without the form around it, and whether the form tells of a failure.

    Qwen Code calls the exit code 1 of programs such as `grep` and `test` a success.
    """
    if not (endings := list(_SHELL_ENDING.finditer(report))):
        return report, False
    ending = endings[-1]
    output = _SHELL_OPENING.sub("", report[: ending.start()])
    output = ("" if output == "(empty)" else output) + report[ending.end() :]
    code, signal = (value if value not in ("0", "(none)") else "" for value in ending.groups())
    if not (code or signal):
        return output, False
    return f"{f'Exit code {code}' if code else f'Signal {signal}'}\n{output}".strip(), True
