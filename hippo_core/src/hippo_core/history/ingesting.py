"""Brings the index up to date with every agent's transcripts."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from hippo_core.app import Hippo
from hippo_core.grouping.admitting import Admitting
from hippo_core.history.discovery import Found, discover, exclusion_stamp, unread
from hippo_core.history.fullest import Fullest, only_fullest
from hippo_core.history.report import IngestReport
from hippo_core.history.rereading import UPGRADED, Rereading, is_current, is_outdated
from hippo_core.storage import Bookmark, IndexWriter

if TYPE_CHECKING:
    from hippo_core.history.cleaning import Cleaning
    from hippo_core.history.workers import Job, Read

_WORTH_WORKERS_BYTES = 16 * 1024 * 1024

Progress = Callable[[str, int, int], None]
"""Told what is being done, the work done and the work in all."""


def ingest(
    app: Hippo, *, full: bool = False, wait: float = 600, progress: Progress = lambda *_: None
) -> IngestReport:
    """Read what is new or, with `full`, everything. A transcript that fails is a warning.

    Unless the caller cannot `wait` at all, also check the index when nothing is new, and then
    erase the secrets that were recognised only now.
    """
    from hippo_core.exclusion import settle

    # First, so that a session which is excluded no more is back before it gains turns.
    settle(app, wait=wait)
    found = discover(app)
    run = _Ingest(app, found, wait, progress)
    for item in found:
        if item.transcript.problem:
            run.report.note_failure(app, item, item.transcript.problem)
    if late := run.take_in([item for item in found if not item.transcript.problem], full=full):
        run.report.withheld -= len(late)
        run.take_in(late, full=False)
    if run.cleaning:
        run.cleaning.finish(progress)
    return run.report


class _Ingest:
    def __init__(self, app: Hippo, found: list[Found], wait: float, progress: Progress) -> None:
        self._app, self._wait, self._progress = app, wait, progress
        self.report = IngestReport(transcripts=len(found))
        self.cleaning = _cleaning(app, found) if wait else None
        self._admitting = Admitting(app, wait)

    def take_in(self, found: list[Found], *, full: bool) -> list[Found]:
        """Returns the withheld transcripts whose project has turned out to be shared."""
        app = self._app
        self._read(found, full)
        if not (may_go := self._admitting.finish(full=full)):
            return []
        if staying := [item for item in found if may_go.get(item.key) is False]:
            with app.index.writer(wait=self._wait) as writer:
                ending = exclusion_stamp(app)
                for item in staying:
                    writer.append(Bookmark(item.key, item.transcript.stamp + ending), None, [])
        return [item for item in found if may_go.get(item.key)]

    def _read(self, found: list[Found], full: bool) -> None:
        app, bookmarks = self._app, self._app.index.bookmarks()
        jobs, upgrading = _jobs(app, found, bookmarks, full), is_outdated(app, bookmarks)
        if not (jobs or full or upgrading or (self._wait and app.index.check())):
            return

        from hippo_core.exclusion import settle
        from hippo_core.history.everywhere import in_every_plugin
        from hippo_core.history.upgrading import keep_out_what_was_erased
        from hippo_core.history.workers import Workers, read_here

        app.make_home()
        if upgrading:
            keep_out_what_was_erased(app, found)
        with ExitStack() as stack:
            read = read_here
            new_bytes = sum(item.transcript.size - state.get("size", 0) for item, state in jobs)
            if new_bytes > _WORTH_WORKERS_BYTES:
                workers = Workers()
                stack.callback(workers.close)
                read = workers.read
            writer = stack.enter_context(app.index.writer(wait=self._wait))
            reread = self._write(writer, read, found, full)
        if reread:
            in_every_plugin(app, lambda data: data.erase_derived(app, reread))
        app.exclusion.reread()
        settle(app, wait=self._wait)

    def _write(self, writer: IndexWriter, read: Read, found: list[Found], full: bool) -> set[str]:
        """Returns the sessions in which a stored turn now has another origin."""
        from hippo_core.history.storing import Storing

        # Another ingest may have finished while this one waited.
        app, bookmarks = self._app, self._app.index.bookmarks()
        jobs, upgrading = _jobs(app, found, bookmarks, full), is_outdated(app, bookmarks)
        if not upgrading and UPGRADED.key not in bookmarks:
            writer.append(UPGRADED, None, [])
        rereading = Rereading(app.whole_index, bookmarks)
        fullest = Fullest(app.whole_index, bookmarks)
        storing = Storing(app, writer, self._admitting, rereading, fullest, self.report)
        states = {item.key: state for item, state in jobs}
        doing = "Reading history anew, once" if upgrading else "Reading transcripts"
        done, total = 0, sum(item.transcript.size for item, _ in jobs)
        results = read(jobs)
        for item, batch in self.cleaning.watching(results) if self.cleaning else results:
            if isinstance(batch, str):
                storing.store_failure(item, states[item.key], batch)
            else:
                storing.store(item, batch)
            if isinstance(batch, str) or not batch.more:
                done += item.transcript.size
                self._progress(doing, done, total)
        storing.finish()
        if full or upgrading:
            writer.rebuild()
            writer.append(UPGRADED, None, [])
        return rereading.sessions | fullest.sessions


def _cleaning(app: Hippo, found: list[Found]) -> Cleaning:
    from hippo_core.history.cleaning import Cleaning

    return Cleaning(app, found)


def _jobs(
    app: Hippo, found: list[Found], bookmarks: Mapping[str, Bookmark], full: bool
) -> list[Job]:
    """Each transcript that has more to read, with the state to go on from."""

    def state_of(item: Found) -> dict[str, Any]:
        mark = bookmarks.get(item.key)
        return dict(mark.state) if mark and is_current(mark.state) and not full else {}

    pending = only_fullest(found, bookmarks) if full else unread(app, found, bookmarks)
    return [(item, state_of(item)) for item in sorted(pending, key=_modified)]


def _modified(item: Found) -> float:
    """Oldest first, so that an original is stored before its forks."""
    try:
        return item.transcript.path.stat().st_mtime
    except OSError:
        return 0
