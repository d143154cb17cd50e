"""Turns the reasons in a repository's commits into memories, each once."""

import re
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.history import all_erased
from hippo_core.redaction import redact
from hippo_core.text import one_line
from hippo_git.commits import Commit, commits_since, files_changed
from hippo_memory.meetings import digest
from hippo_memory.memory import Memory
from hippo_memory.reasons import Reason, reasons_in
from hippo_memory.remembering import draft
from hippo_memory.store import MemoryStore

_MESSAGE_CHARACTERS, _PATH_CHARACTERS = 20_000, 200
_NAMED_FILES, _FEW_FILES = 3, 8
_TAGS = ("error", "git-learned")

_REVERTED = re.compile(r"This reverts commit ([0-9a-f]{40,})")
_INCIDENTAL = re.compile(r"(?i)\.(?:mdx?|rst|lock|sum|snap)$|-lock\.\w+$|(?:^|/)changes?(?:log)?\b")
_TEST = re.compile(r"(?:^|[/_.])(?:tests?|spec|testdata)[/_.]")


class Lesson(NamedTuple):
    memory: Memory
    mark: str
    """Stands for its reason, which a rebase or a squash repeats under another commit's id."""


def unlearned(app: Hippo, store: MemoryStore, folder: Path, days: int) -> list[Lesson] | None:
    """Drafts of the lessons in these days' commits. None if `folder` is in no repository."""
    commits = commits_since(folder, clock.now() - timedelta(days=days))
    if commits is None:
        return None
    erased = all_erased(app)
    undone = {id for commit in commits for id in _REVERTED.findall(commit.message)}
    found: dict[str, tuple[Commit, Reason]] = {}
    for commit in commits:
        if commit.id not in undone and not store.meta(_source(commit)):
            for reason in reasons_in(redact(erased.clean(commit.message[:_MESSAGE_CHARACTERS]))):
                if not store.meta(mark := _mark(reason)):
                    found.setdefault(mark, (commit, reason))
    files = files_changed(folder, {commit.id for commit, _ in found.values()})
    return [
        Lesson(_memory(erased.clean(_text(reason, commit, files[commit.id])), commit), mark)
        for mark, (commit, reason) in found.items()
    ]


def learn(store: MemoryStore, lessons: Sequence[Lesson]) -> None:
    for memory, mark in lessons:
        with store.writing():
            # The marks outlive the memory, so that a forgotten lesson is not learned again.
            if not store.meta(mark):
                store.set_meta(mark, "learned")
                store.add(memory)
    for memory, _ in lessons:
        store.set_meta(memory.source, "learned")


def _source(commit: Commit) -> str:
    return f"git:{commit.id[:12]}"


def _mark(reason: Reason) -> str:
    return f"git-reason:{digest(reason.gist.lower())}"


def _text(reason: Reason, commit: Commit, files: Sequence[str]) -> str:
    said = str(reason)
    own = [file for file in files if not _INCIDENTAL.search(file)] or files
    code = [file for file in own if not _TEST.search(file)] or own
    # Of many files, only those that the reason names are known to be its own.
    named = [file for file in own if file.rpartition("/")[2] in said]
    chosen = list(dict.fromkeys([*named, *(code if len(code) <= _FEW_FILES else ())]))
    listed = ", ".join(one_line(file, _PATH_CHARACTERS) for file in chosen[:_NAMED_FILES])
    more = f" and {len(chosen) - _NAMED_FILES} more" if chosen[_NAMED_FILES:] else ""
    return f"{said} (commit {commit.id[:7]}{': ' if listed else ''}{listed}{more})"


def _memory(text: str, commit: Commit) -> Memory:
    """Dated by its commit, but it fades from today: nobody could have used it earlier."""
    memory = draft(text, tags=_TAGS, confidence="observed", reporter="git", source=_source(commit))
    return memory._replace(created=min(commit.written, memory.created))
