"""Compares the names in Markdown with a repository's past and present."""

import os
import shutil
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from posixpath import join, normpath
from sqlite3 import Connection
from typing import NamedTuple
from unicodedata import normalize

from hippo_core.app import Hippo
from hippo_core.code import Drift
from hippo_core.errors import HippoError
from hippo_core.notes import Note
from hippo_drift import stored
from hippo_drift.last_answer import Document, LastAnswers
from hippo_drift.repository.clone import Clone
from hippo_drift.repository.past import Past, fill_gaps
from hippo_drift.repository.present import Present
from hippo_drift.repository.reading import Reader
from hippo_git.checkout import find_checkout, git_folders
from hippo_git.code_files import LARGEST
from hippo_git.landing.program import Git, GitError
from hippo_git.landing.repository import log

_HURRIED_SECONDS = 0.6


class Found(NamedTuple):
    drift: Sequence[Drift]
    """By note and line. Nothing in it is redacted."""
    is_shallow: bool = False
    """The clone lacks a part of the past."""
    is_checked: bool = True
    """False if it was hurried and gave up, so that no drift means nothing."""


def find(
    app: Hippo,
    folder: Path,
    notes: Sequence[Note],
    *,
    landed: bool = False,
    since: str | None = None,
    hurried: bool = False,
    progress: Callable[[str, int, int], None] = lambda doing, done, total: None,
) -> Found | None:
    """None outside a repository. The notes' paths start at `folder`, which is in the working copy.

    The present is the working copy, or with `landed` the default branch. With `since`, only what
    went stale after the working copy parted from that ref; a bad ref raises `HippoError`.
    `hurried` answers from as much of the past as is known or quickly read. A call with no notes
    makes the past known.
    """
    checkout = find_checkout(folder)
    if not (checkout and (folders := git_folders(checkout.root))):
        return None
    if not (program := shutil.which("git")):
        if hurried:
            return Found((), is_checked=False)
        raise HippoError("git is not on the PATH, and hippo needs it to find drift")
    seconds = _HURRIED_SECONDS if hurried else None
    git = Git(os.path.abspath(program), folders[0]).limited(LARGEST, seconds)
    clone = Clone(git, checkout.root, folders[1])
    below = Path(os.path.realpath(folder)).relative_to(checkout.root).as_posix()
    documents = [(normalize("NFC", normpath(join(below, note.path))), note) for note in notes]

    def work(database: Connection) -> Found:
        with closing(Reader(git, database, progress, hurried)) as reader:
            return _search(clone, reader, documents, landed, base)

    try:
        base = clone.parting_from(since) if since is not None else None
        file = stored.file_of(app, folders[1], clone.boundary)
        return stored.with_database(app, file, work, hurried=hurried)
    except TimeoutError:
        return Found((), bool(clone.boundary), is_checked=False)
    except GitError as error:
        raise HippoError(
            f"cannot read {checkout.root}: {error}; check it with `git fsck`"
        ) from None


def _search(
    clone: Clone, reader: Reader, documents: Sequence[Document], landed: bool, base: str | None
) -> Found:
    fill_gaps(reader, clone.packs)
    tip = clone.default_tip() if landed else clone.head
    if landed and not tip:
        return Found((), bool(clone.boundary))
    past = Past(reader, "landed" if landed else "head", tip)
    present = committed = Present.at(reader, tip)
    if not landed:
        present = Present.in_work_tree(reader, clone.root, clone.algorithm)
        past.pending = present.edits_since(committed, clone.root, clone.algorithm)
    last = LastAnswers(reader, clone, present, f"{landed} {tip} {base} {past.pending}")
    answers = [last.recalled(document) for document in documents]
    if new := [each for each, answer in zip(documents, answers, strict=True) if answer is None]:
        # Compiling its patterns takes longer than all the rest of a repeated run.
        from hippo_drift.judging import Judge
        from hippo_drift.parting import new_since

        judge, found = Judge(reader, present, past, clone), []
        for done, (path, note) in enumerate(new):
            reader.progress("Checking documents", done, len(new))
            found.append(judge.drift_in(note, path))
        if base and any(found):
            found = new_since(base, clone, reader, judge, new, found)
        answers = [found.pop(0) if answer is None else answer for answer in answers]
        last.keep(documents, [answer or () for answer in answers])
    drift = [each for answer in answers for each in answer or ()]
    is_partial = any(pack.endswith(".promisor") for pack in clone.packs) and past.has_gaps
    return Found(_with_subjects(reader.git, drift), bool(clone.boundary) or is_partial)


def _with_subjects(git: Git, drift: Sequence[Drift]) -> list[Drift]:
    commits = {each.commit for each in drift if each.commit}
    logged = log(git, "--no-walk", given=commits) if commits else ()
    subjects = {commit.id: commit.message.partition("\n")[0].strip() for commit in logged}
    return [each._replace(subject=subjects.get(each.commit or "", "")) for each in drift]
