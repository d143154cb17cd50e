"""Works out what made one failure's cause go away, from what its session did next."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hippo_core.failures import Cause, causes_in, is_verdict, lines_of
from hippo_core.shell import is_shell
from hippo_core.storage import Turn
from hippo_core.work import Edit
from hippo_memory.fixes.commands import Script
from hippo_memory.fixes.likeness import same_file
from hippo_memory.fixes.steps import Step

# After more changes than these, nobody can say which one was the fix.
_MAX_COMMANDS, _MAX_FILES = 2, 3
_REWORDED_WITHIN = 3

_PROSE = re.compile(r"(?i)\.(?:mdx?|rst)$")
_UNFINISHED = re.compile(r"Command running in background|Chunk ID:.*\n.*\nProcess running")
_MISSING = re.compile(r"not found|not (?:find|locate|resolve)|no module named|not installed")
_SUPPLYING = re.compile(r"\S+ (?:\S+ ){0,3}?(?:i|install|add|ci|sync|get|tidy|build)(?: |$)")
_SURROUNDINGS = re.compile(
    r"not permitted|permission denied|eacces|eperm|refused|no such host|resolve host|already in use"
    r"|: not found$|no space left|read-only file"
)
_SETTINGS_FILE = re.compile(
    r"(?i)(?:\.(?:json|toml|ya?ml|ini|cfg|conf|txt|sh)|/\.[\w.-]+|file|\.config\.\w+)$"
)
_SETTING_ASIDE = re.compile(r"git (?:stash|checkout|switch|restore|revert|reset)\b")
_FORMATTING = re.compile(r"fmt|format|prettier|black|fix\b|--write")


class Fix(NamedTuple):
    cause: Cause
    failed: Step
    commands: Sequence[str]
    edits: Sequence[Edit]
    passed: Step
    reworded: bool = False
    """The fix was to make the call that `passed` in place of the one that failed."""


def fix_after(
    cause: Cause, failed: Step, later: Sequence[Step], asked: Sequence[Turn]
) -> Fix | None:
    """`asked` are the person's messages among the `later` steps."""
    between: list[Step] = []
    gone = False
    for step in later:
        is_retry = _is_retry(step, failed)
        if not is_retry and _is_reworded(step, failed, between, cause):
            return Fix(cause, failed, (), (), step, reworded=True)
        causes = causes_in(step.output) if step.script.runs or is_retry else []
        if any(other.key == cause.key and other.file == cause.file for other in causes):
            if any(map(_changed, between)):
                return None  # Those changes did not help. This later failure has its own turn.
            continue
        if not gone:
            between.append(step)
        if is_retry and _passed(step) and not step.edits:
            if not any(map(_changed, between)) and step.script.rewords(failed.script, cause.text):
                return Fix(cause, failed, (), (), step, reworded=True)
            interrupted = any(turn.ordinal < between[-1].call.ordinal for turn in asked)
            return _among(cause, failed, between, step, interrupted)
        # It now fails for another reason, so what follows mends that one.
        # But an edit that does not compile only keeps the program from getting as far.
        may_hide = cause.kind != "diagnostic" and any(each.edits for each in between)
        gone |= is_retry and bool(causes) and any(map(_changed, between)) and not may_hide
    return None


def only_formats(fix: Fix) -> bool:
    return not fix.edits and all(map(_FORMATTING.search, fix.commands))


def has_failed(step: Step) -> bool:
    """By its status or, where a pipe hid that, by what it printed."""
    return step.failed or (step.script.is_piped and any(map(is_verdict, lines_of(step.output))))


def _is_retry(step: Step, failed: Step) -> bool:
    if is_shell(failed.call.tool_name):
        return step.script.repeats(failed.script)
    return (step.call.tool_name, step.script.text) == (failed.call.tool_name, failed.script.text)


def _is_reworded(step: Step, failed: Step, between: Sequence[Step], cause: Cause) -> bool:
    return (
        cause.kind in ("error", "remark")
        and len(between) < _REWORDED_WITHIN
        and bool(step.script.runs)
        and not any(map(_changed, between))
        and step.script.rewords(failed.script, cause.text)
        and _passed(step)
    )


def _passed(step: Step) -> bool:
    script = step.script
    if step.in_doubt or has_failed(step) or _UNFINISHED.match(step.results[-1].text):
        return False
    if script.is_piped and any(cause.kind != "remark" for cause in causes_in(step.output)):
        return False
    return not (script.runs and (script.hides_failure or script.evades))


def _changed(step: Step) -> bool:
    return not step.failed and bool(step.edits or step.script.changes)


def _among(
    cause: Cause, failed: Step, between: Sequence[Step], passed: Step, interrupted: bool
) -> Fix | None:
    """Leaves out the changes that cannot have mattered. With none left, it was a fluke."""
    scripts = list(_commands(between, failed.script))
    edits = [edit for step in between if not step.failed for edit in step.edits]
    at_cause = [edit for edit in edits if same_file(edit.path, cause.file)]
    edits = [edit for edit in edits if edit in at_cause or not _PROSE.search(edit.path)]
    if _SURROUNDINGS.search(cause.key):
        # No edit of the code lifts a sandbox or starts a server, and a person may have done that.
        edits = [edit for edit in edits if _SETTINGS_FILE.search(edit.path)]
    is_about_git = any(run.startswith(("git ", "gh ")) for run in failed.script.runs)
    if not is_about_git and any(_SETTING_ASIDE.match(r) for s in scripts for r in s.runs):
        return None  # What passed was other code.
    supplying = [script for script in scripts if any(map(_SUPPLYING.match, script.changes))]
    if supplying and _MISSING.search(cause.key):
        scripts = supplying
        edits = [edit for edit in edits if _names_the_missing(edit, cause)]
    elif at_cause and cause.kind == "diagnostic":
        edits, scripts = at_cause, scripts if _FORMATTING.search(cause.key) else []
    elif interrupted and edits:
        return None  # A person asked for something meanwhile, and the edits may be for that.
    elif cause.kind != "diagnostic":
        scripts = [s for s in scripts if not all(map(_FORMATTING.search, s.changes))]
    commands = list(dict.fromkeys(script.text for script in scripts))
    if len(commands) > _MAX_COMMANDS or len({edit.path for edit in edits}) > _MAX_FILES:
        return None
    if any(script.evades for script in scripts) or not (commands or edits):
        return None
    return Fix(cause, failed, commands, edits, passed)


def _commands(steps: Sequence[Step], retried: Script) -> Iterator[Script]:
    for step in steps:
        is_new = set(step.script.changes) - set(retried.runs)
        if is_new and not step.edits and (not step.failed or step.script.repeats(retried)):
            yield Script.of(step.script.text.removesuffix(f" && {retried.text}"))


def _names_the_missing(edit: Edit, cause: Cause) -> bool:
    """Such as a new line in a list of dependencies."""
    names = re.findall(r"""['"`]([^'"`]+)['"`]""", cause.text)
    return any((name in edit.new) != (name in edit.old) for name in names[:1])
