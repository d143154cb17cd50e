"""Searches a project's history for a failure with the same cause, and a fix that carries over."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from hippo_core.failures import Cause, causes_in, is_verdict, lines_of
from hippo_core.shell import is_shell
from hippo_core.storage import Index, Mention, Scope, Turn
from hippo_core.terms import plain_words
from hippo_memory.failures import bare_call
from hippo_memory.fixes.likeness import is_specific, same_file

if TYPE_CHECKING:
    from hippo_memory.fixes.remedies import Fix

# These bound the work, however long the history.
_CANDIDATES, _SEARCH_WORDS, _ATTEMPTS = 100, 12, 8
_TURNS_BEFORE, _TURNS_AFTER = 30, 80

_PASSES = re.compile(r"\b[1-9]\d* pass")


def find_fix(
    index: Index, scope: Scope, cause: Cause, call: str, is_other: Callable[[str], bool]
) -> "Fix | None":
    """The latest that carries over to `call`, from a session whose id passes `is_other`."""
    found = list(_candidates(index, scope, cause))
    if _is_only_logged(cause, found):
        return None
    earlier = (turn for turn in found if is_other(turn.session))
    for turn in islice(earlier, _ATTEMPTS):
        same = [other for other in causes_in(turn.text) if other.key == cause.key]
        same.sort(key=lambda other: not same_file(other.file, cause.file))
        if same and (fix := _fix_at(index, turn, same[0])) and _carries_over(fix, cause, call):
            return fix
    return None


def _candidates(index: Index, scope: Scope, cause: Cause) -> Iterator[Turn]:
    lasting = set(plain_words(cause.key)) & set(plain_words(cause.text))
    words = sorted(lasting, key=lambda word: (-len(word), word))[:_SEARCH_WORDS]
    if words:
        weights = dict.fromkeys(words, 1.0)
        found = index.search(weights, scope, prose=False, require=words, limit=_CANDIDATES)
        results = (turn for turn in found if turn.role == "tool_result")
        ran = (turn for turn in results if turn.failed or is_shell(turn.tool_name))
        yield from sorted(ran, key=lambda turn: (turn.failed, turn.ts, turn.ordinal), reverse=True)


def _is_only_logged(cause: Cause, results: Sequence[Turn]) -> bool:
    """Tests of error handling print errors, and pass."""
    green = (turn.text for turn in results if not turn.failed and _PASSES.search(turn.text))
    return cause.kind != "diagnostic" and any(
        cause.key in (other.key for other in causes_in(text))
        and not any(map(is_verdict, lines_of(text)))
        for text in islice(green, 2)
    )


def _fix_at(index: Index, failure: Turn, cause: Cause) -> "Fix | None":
    from hippo_memory.fixes.remedies import fix_after, has_failed
    from hippo_memory.fixes.steps import steps_in

    start = max(0, failure.ordinal - _TURNS_BEFORE)
    turns = list(index.turns(failure.session, start, failure.ordinal + _TURNS_AFTER))
    mentioned: dict[int, list[Mention]] = defaultdict(list)
    for ordinal, mention in index.mentions(failure.session):
        mentioned[ordinal].append(mention)
    steps = steps_in(_from_a_pause(turns, start), mentioned)
    for at, step in enumerate(steps):
        if failure in step.results and has_failed(step) and not step.in_doubt:
            only_looked = is_shell(step.call.tool_name) and not step.script.runs
            asked = [t for t in turns if t.origin == "human" and t.ordinal > failure.ordinal]
            return None if only_looked else fix_after(cause, step, steps[at + 1 :], asked)
    return None


def _from_a_pause(turns: Sequence[Turn], start: int) -> Sequence[Turn]:
    """Beginning amid calls that ran side by side would give each the result of another."""
    first = next((at for at, turn in enumerate(turns) if turn.role != "tool_use"), 0)
    return turns[first:] if start else turns


def _carries_over(fix: "Fix", cause: Cause, call: str) -> bool:
    from hippo_memory.fixes.remedies import only_formats

    if not fix.edits:
        is_same_call = fix.failed.script.text == bare_call(call)
        return is_specific(cause) or (
            only_formats(fix) if cause.kind == "diagnostic" else is_same_call
        )
    # An edit of the file at fault says nothing about another file.
    is_local = any(same_file(edit.path, fix.cause.file) for edit in fix.edits)
    return is_specific(cause) and (not is_local or same_file(cause.file, fix.cause.file))
