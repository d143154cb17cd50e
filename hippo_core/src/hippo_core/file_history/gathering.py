"""Joins a file's commits to the sessions that changed it."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from attrs import evolve

from hippo_core.app import Hippo
from hippo_core.code import redacted_lines
from hippo_core.errors import HippoError
from hippo_core.file_history.committing import CommitFinder
from hippo_core.file_history.conversation import Conversation
from hippo_core.file_history.reasons import reason_in_message, reasons_for
from hippo_core.file_history.records import FileChange, FileCommit, FileHistory, Visit
from hippo_core.file_history.writing import Line, with_known_text
from hippo_core.hookspecs import hippo_digests, hippo_file_log
from hippo_core.redaction import redact
from hippo_core.storage import Session
from hippo_core.text import one_line
from hippo_core.work import Edit, Family, Work, families_of, trace, work_of

_MAX_BYTES = 4 << 20
_SURROUNDING_LINES = 100


def history_of(
    app: Hippo, file: Path, *, line: int | None = None, limit: int | None = None
) -> FileHistory:
    """The latest `limit` sessions that changed the file, which may be gone, or a line's writer."""
    if file.is_dir():
        raise HippoError(f"{file} is a folder; `hippo sessions --file` lists who changed one")
    gathering = _Gathering(app, file)
    return gathering.of_line(line) if line else gathering.of_file(limit)


class _Worked(NamedTuple):
    family: Family
    work: Work
    edits: Sequence[Edit]
    """Those of the file, in order."""


class _Gathering:
    def __init__(self, app: Hippo, file: Path) -> None:
        # A link stands for its target, if that is there: editors and agents write through it.
        whole = Path(os.path.abspath(file))
        self._file = whole.resolve() if whole.exists() else whole.parent.resolve() / whole.name
        self._app, self._all = app, app.index.sessions()
        folder = self._file.parent
        if checkout := app.checkout(folder):
            root, self._project = checkout.root, app.project(checkout.root)
        else:
            projects = {session.project for session in self._all}
            root = next((up for up in self._file.parents if str(up) in projects), folder)
            self._project = str(root)
        path = self._file.relative_to(root).as_posix()
        self._log = app.plugins.first(hippo_file_log, app, root, path)
        self._path = normalize("NFC", path)
        self._names: dict[str, datetime | None] = {self._path: None}
        self._names |= self._log.names() if self._log else {}
        self._commits = CommitFinder(self._log.commits() if self._log else ())

    def of_file(self, limit: int | None) -> FileHistory:
        found = sorted(self._worked(), key=_last_change, reverse=True)
        if not (found or self._commits.latest or self._file.exists()):
            raise HippoError(f"there is no file {self._path}, and no session or commit had one")
        visits = tuple(self._visit(each, self._changes(each)) for each in found[:limit])
        latest = _shown(self._commits.latest)
        history = FileHistory(self._path, visits, len(found) - len(visits), commit=latest)
        return history if found else evolve(history, committed_by=self._maker_of(latest))

    def of_line(self, number: int) -> FileHistory:
        text = self._text()
        lines = text.removesuffix("\n").split("\n") if text else []
        if number > len(lines):
            raise HippoError(f"{self._path} has no line {number}")
        blamed = self._log.blame(text, number) if self._log else None
        commit = blamed.commit if blamed else None
        line = Line(blamed.text, blamed.line) if blamed else Line(text, number)
        first = max(number - _SURROUNDING_LINES, 1)
        safe = redacted_lines(lines[first - 1 : number + _SURROUNDING_LINES])[number - first]
        history = FileHistory(
            self._path,
            line=number,
            text=one_line(safe, 200),
            commit=_shown(commit),
            reformatted=_shown(blamed.reformatted if blamed else None),
        )
        writers = [
            ((bool(commit and commit.id in each.work.commits), fit, edit.at), each, edit)
            for each in self._worked()
            for edit in with_known_text(each.edits)
            if self._commits.could_be_from(commit, edit, line.bare) and (fit := line.fit(edit))
        ]
        if not writers:
            return evolve(history, committed_by=self._maker_of(commit))
        _, writer, edit = max(writers, key=lambda found: found[0])
        change = self._change(writer, Conversation(self._app.index, writer.family), [edit], safe)
        if commit:
            # On a branch, blame names a commit that a squash may have brought in as another.
            change = evolve(change, commit=history.commit, landed=commit.landed or change.landed)
        return evolve(history, visits=(self._visit(writer, [change]),))

    def _maker_of(self, commit: FileCommit | None) -> Session | None:
        return next((f[0] for f, work in self._works if commit and commit.id in work.commits), None)

    def _text(self) -> str:
        if not self._file.is_file():
            raise HippoError(f"{self._path} is not there, so it has no lines; ask for the file")
        if self._file.stat().st_size > _MAX_BYTES:
            raise HippoError(f"{self._path} is over {_MAX_BYTES >> 20} MiB; ask for the file")
        if b"\0" in (data := self._file.read_bytes()):
            raise HippoError(f"{self._path} is not text; ask for the file")
        return data.decode("utf-8-sig", "replace")

    @cached_property
    def _works(self) -> list[tuple[Family, Work]]:
        own = {session.id: session for session in self._all if session.project == self._project}
        heads = [session for session in own.values() if session.parent not in own]
        return list(zip(families_of(self._app, heads), work_of(self._app, heads), strict=True))

    def _worked(self) -> Iterator[_Worked]:
        """Newest first, so that a move which is not committed yet leads on to the earlier name."""
        tracked = {*self._names, *chain.from_iterable(work.files for _, work in self._works)}
        for family, work in self._works:
            if self._names.keys().isdisjoint(work.files):
                continue
            edits = []
            for edit in reversed(trace(self._app, family, tracked).edits):
                if _has_name(self._names, edit.path, edit.at):
                    edits.append(edit)
                    if edit.moved_from:
                        self._names.setdefault(edit.moved_from, edit.at)
                elif edit.moved_from == self._path:
                    edits.append(edit)
            if edits:
                yield _Worked(family, work, edits[::-1])

    def _changes(self, worked: _Worked) -> list[FileChange]:
        conversation = Conversation(self._app.index, worked.family)
        by_request: dict[int | None, list[Edit]] = defaultdict(list)
        for edit in with_known_text(worked.edits):
            asked = conversation.request_for(edit)
            by_request[asked.turn if asked else None].append(edit)
        changes = (self._change(worked, conversation, edits) for edits in by_request.values())
        return sorted(changes, key=lambda change: (change.at, change.turn), reverse=True)

    def _change(
        self, worked: _Worked, conversation: Conversation, edits: Sequence[Edit], line: str = ""
    ) -> FileChange:
        work, last = worked.work, edits[-1]
        main = max(reversed(edits), key=lambda edit: len(edit.new) + len(edit.old))
        commit = self._commits.holding(edits, work)
        why = reasons_for(edits, conversation.around(edits), work.files, line)
        if not why and commit and commit.id in work.commits:
            why = reason_in_message(redact(commit.body))
        return FileChange(
            main.session,
            main.turn,
            last.at,
            conversation.request_for(main),
            why,
            _shown(commit),
            # A session may land without this change of it.
            True if commit and commit.landed else None if work.landed else work.landed,
            last.path,
            last.deleted,
        )

    def _visit(self, worked: _Worked, changes: Sequence[FileChange]) -> Visit:
        lessons = (
            lesson
            for digest in self._app.plugins.call(hippo_digests, self._app, worked.family[0])
            for lesson in digest.lessons
            if any(map(self._is_covered_by, lesson.files))
        )
        pulls = worked.work.pull_requests
        return Visit(worked.family[0], tuple(changes), tuple(dict.fromkeys(lessons)), pulls)

    def _is_covered_by(self, file_or_folder: str) -> bool:
        start = f"{normalize('NFC', file_or_folder).rstrip('/')}/"
        return any(f"{name}/".startswith(start) for name in self._names)


def _has_name(names: Mapping[str, datetime | None], path: str, at: datetime) -> bool:
    return path in names and at <= (names[path] or at)


def _last_change(worked: _Worked) -> tuple[datetime, str]:
    return worked.edits[-1].at, worked.family[0].id


def _shown(commit: FileCommit | None) -> FileCommit | None:
    return commit and FileCommit(
        commit.id, commit.at, one_line(redact(commit.subject), 200), commit.landed
    )
