"""What is different for documents: a person approves a change, and it may only correct them."""

import re
from functools import cached_property

from attrs import evolve

from hippo_core.gate.changes import Change, RefusedError, Submission
from hippo_core.gate.flags import is_flag
from hippo_core.notes import instruction_files, is_instructions, with_imports
from hippo_core.real_paths import real_path
from hippo_core.text import squash
from hippo_core.workspace import Workspace

_SPARE_CHARACTERS = 100
_ADDED_WORDS = 12
_SENTENCE_BREAK = re.compile(r"(?<!e\.g)(?<!i\.e)[.!?][*_)]*\s+(?![a-z])\S|。.")


class Guarded:
    """The files that no model changes without a person's approval."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    @cached_property
    def _loaded_by_agents(self) -> set[str]:
        return with_imports(self._workspace.root, instruction_files(self._workspace))

    def __contains__(self, item: object) -> bool:
        path = str(item)
        return (
            is_instructions(path)
            or self._workspace.is_document(path)
            or path in self._loaded_by_agents
        )


def behind_link(workspace: Workspace, path: str) -> str:
    """The file that a change to `path` is made in. A link among plain notes is not followed."""
    real = real_path(workspace.root, path) or path
    if real == path or {"", ".", ".."} & set(path.split("/")):
        return path
    is_plain_note = workspace.is_note(path) and not is_instructions(path)
    return path if is_plain_note and not workspace.is_document(real) else real


def by_real_paths(workspace: Workspace, submission: Submission) -> Submission:
    changes = tuple(evolve(c, note=behind_link(workspace, c.note)) for c in submission.changes)
    if changes == submission.changes:
        return submission
    return evolve(submission, changes=tuple(dict.fromkeys(changes)))


def check_place(workspace: Workspace, change: Change, submission: Submission) -> None:
    path = change.note
    if (workspace.gated if submission.maintained else workspace).is_note(path):
        return
    is_open = workspace.is_markdown if submission.wording == "fixed" else workspace.is_document
    if change.kind == "create" or not is_open(path):
        raise RefusedError(f"{path} is not a note")
    if real_path(workspace.root, path) != path:
        raise RefusedError(f"{path} is a link that leads out of the workspace")


def check_correction(workspace: Workspace, change: Change, submission: Submission) -> None:
    if submission.wording == "fixed" or not workspace.is_document(change.note):
        return
    if change.kind != "replace" or change.moves_to:
        raise RefusedError(f"{change.note} is a document, which is corrected and never added to")
    old, new = change.old, change.new
    if change.pieces:
        old, new = "".join(p.old for p in change.pieces), "".join(p.new for p in change.pieces)
    if is_flag(old, new):
        return
    if new.count("\n") > old.count("\n"):
        raise RefusedError("a document must not grow: `new` has more lines than `old`")
    growth = len(squash(new)) - len(squash(old))
    if growth > max(_SPARE_CHARACTERS, len(old) // 4) or _only_adds(old, new):
        raise RefusedError("a document must not grow: `new` says more than a correction needs")


def _only_adds(old: str, new: str) -> bool:
    """Whether all of `old` stays, with another sentence or a long clause. A value is neither."""
    old_words, new_words = (re.findall(r"\w[\w./-]*\w|\w", text) for text in (old, new))
    remaining = iter(new_words)
    return all(word in remaining for word in old_words) and (
        len(new_words) - len(old_words) > _ADDED_WORDS
        or len(_SENTENCE_BREAK.findall(new)) > len(_SENTENCE_BREAK.findall(old))
    )
