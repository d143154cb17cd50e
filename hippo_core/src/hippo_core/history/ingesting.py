"""Brings the index up to date with every agent's transcripts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from attrs import asdict, define, field
from attrs.filters import exclude

from hippo_core.app import Hippo
from hippo_core.errors import NotYoursError
from hippo_core.grouping.admitting import Admitting
from hippo_core.history.cleaning import Cleaning
from hippo_core.history.discovery import Found, discover, exclusion_stamp, unread
from hippo_core.history.erasures import all_erased
from hippo_core.storage import Bookmark, IndexWriter, Session

if TYPE_CHECKING:
    from hippo_core.history.preparation import Batch
    from hippo_core.history.workers import Result

_WORTH_WORKERS_BYTES = 16 * 1024 * 1024

Progress = Callable[[str, int, int], None]
"""Told what is being done, the work done and the work in all."""


@define
class IngestReport:
    transcripts: int = 0
    """How many were found."""
    turns: int = 0
    """How many were new."""
    sessions: set[str] = field(factory=set)
    """Those that gained turns."""
    skipped: dict[str, Counter[str]] = field(factory=dict)
    """For each file, the records that could not be used, by cause."""
    empty: list[str] = field(factory=list)
    """Files that hold no turn."""
    excluded: int = 0
    withheld: int = 0
    """Transcripts of projects that are not opted in to the team's index."""
    failed: int = 0


def ingest(
    app: Hippo, *, full: bool = False, wait: float = 600, progress: Progress = lambda *_: None
) -> IngestReport:
    """Read what is new or, with `full`, everything. A transcript that fails is a warning.

    Then erase the secrets that were recognised only now, unless the caller cannot `wait` at all.
    """
    from hippo_core.exclusion import settle

    # First, so that a session which is excluded no more is back before it gains turns.
    settle(app, wait=wait)
    found = discover(app)
    cleaning = Cleaning(app, found)
    admitting = Admitting(app, wait)
    report = _read(app, found, cleaning, admitting, full, wait, progress)
    if late := _finish_admitting(app, found, admitting, full, wait):
        more = _read(app, late, cleaning, admitting, False, wait, progress)
        _finish_admitting(app, late, admitting, False, wait)
        report.turns += more.turns
        report.sessions |= more.sessions
        report.withheld += more.withheld - len(late)
    if wait:
        cleaning.finish(progress)
    return report


def _finish_admitting(
    app: Hippo, found: list[Found], admitting: Admitting, full: bool, wait: float
) -> list[Found]:
    """Returns the withheld transcripts whose project has turned out to be shared."""
    may_go = admitting.finish(full=full)
    if staying := [item for item in found if may_go.get(item.key) is False]:
        with app.index.writer(wait=wait) as writer:
            ending = exclusion_stamp(app)
            for item in staying:
                writer.append(Bookmark(item.key, item.transcript.stamp + ending), None, [])
    return [item for item in found if may_go.get(item.key)]


def _read(
    app: Hippo,
    found: list[Found],
    cleaning: Cleaning,
    admitting: Admitting,
    full: bool,
    wait: float,
    progress: Progress,
) -> IngestReport:
    report = IngestReport(transcripts=len(found))
    for item in found:
        if item.transcript.problem:
            _fail(app, report, item, item.transcript.problem)
    bookmarks = {} if full else app.index.bookmarks()
    pending = unread(app, [item for item in found if not item.transcript.problem], bookmarks)
    if not pending and not full and app.index.check() is None:
        return report

    from hippo_core.exclusion import settle
    from hippo_core.history.workers import Workers, read_here

    app.make_home()
    with ExitStack() as stack:
        read = read_here
        if (
            sum(_new_bytes(item, bookmarks.get(item.key)) for item in pending)
            > _WORTH_WORKERS_BYTES
        ):
            workers = Workers()
            stack.callback(workers.close)
            read = workers.read
        writer = stack.enter_context(app.index.writer(wait=wait))
        # Another ingest may have finished while this one waited.
        bookmarks = {} if full else app.index.bookmarks()
        pending = sorted(unread(app, pending, bookmarks), key=_modified)
        jobs = [
            (item, bookmarks[item.key].state if item.key in bookmarks else {}) for item in pending
        ]
        total = sum(item.transcript.size for item in pending)
        _store(
            app,
            writer,
            admitting,
            cleaning.watching(read(jobs)),
            {item.key: state for item, state in jobs},
            report,
            lambda done: progress("Reading transcripts", done, total),
        )
        if full:
            writer.rebuild()
    app.exclusion.reread()
    settle(app, wait=wait)
    return report


def _new_bytes(item: Found, bookmark: Bookmark | None) -> int:
    return item.transcript.size - (bookmark.state.get("size", 0) if bookmark else 0)


def _modified(item: Found) -> float:
    """Oldest first, so that an original is stored before its forks."""
    try:
        return item.transcript.path.stat().st_mtime
    except OSError:
        return 0


def _store(
    app: Hippo,
    writer: IndexWriter,
    admitting: Admitting,
    results: Iterable[Result],
    states: Mapping[str, Mapping[str, Any]],
    report: IngestReport,
    advance: Callable[[int], object],
) -> None:
    from hippo_core.redaction import redact

    done, erased, forgotten = 0, _erasures_to_copy(app), all_erased(app)
    excluded: dict[str, Bookmark] = {}
    for found, batch in results:
        if isinstance(batch, str):
            _fail(app, report, found, batch)
            # For doctor. Without a stamp the transcript stays unread, and a success drops this.
            failed = {**states[found.key], "failure": redact(batch)}
            writer.append(Bookmark(found.key, "", failed), None, [])
        elif batch.session and app.exclusion.bars(batch.session, batch.turns, batch.folder):
            excluded[found.key] = Bookmark(found.key, found.transcript.stamp + exclusion_stamp(app))
        else:
            try:
                _store_batch(
                    app, writer, admitting, found, forgotten.left_of(batch), report, erased
                )
            except NotYoursError as error:
                _fail(app, report, found, str(error))
        if isinstance(batch, str) or not batch.more:
            done += found.transcript.size
            advance(done)
    # The verdicts first: once a transcript counts as read, nothing would come to them again.
    app.exclusion.save()
    for bookmark in excluded.values():
        writer.append(bookmark, None, [])
    report.excluded = len(excluded)


def _fail(app: Hippo, report: IngestReport, found: Found, cause: str) -> None:
    report.failed += 1
    app.warn(f"cannot read {found.transcript.path}: {cause}")


def _store_batch(
    app: Hippo,
    writer: IndexWriter,
    admitting: Admitting,
    found: Found,
    batch: Batch,
    report: IngestReport,
    erased: Mapping[str, str],
) -> None:
    transcript, info = found.transcript, batch.session
    if info and admitting.withholds(found.key, info, batch.turns, batch.folder):
        report.withheld += not batch.more
        writer.append(Bookmark(found.key, ""), None, [])  # Unread, until its project is settled.
        return
    if info and (index := erased.get(info.id) or erased.get(info.forked_from or "")):
        remedy = f"run `hippo storage copy {index} {app.config.index}` first"
        _fail(app, report, found, f"it holds text that you forgot or scrubbed; {remedy}")
        return
    # Only the last chunk carries the stamp, so an interrupted transcript still counts as unread.
    bookmark = (
        Bookmark(found.key, "", batch.state)
        if batch.more
        else Bookmark(found.key, transcript.stamp, {**batch.state, "size": transcript.size})
    )
    if info is None:
        writer.append(bookmark, None, [])
        return
    described = asdict(info, filter=exclude("remote", "commit"))
    session = Session(agent=found.agent, project=admitting.project(info.cwd), **described)
    if new := writer.append(bookmark, session, batch.turns):
        report.turns += new
        report.sessions.add(info.id)
    if batch.skipped:
        report.skipped.setdefault(str(transcript.path), Counter()).update(batch.skipped)
    if not batch.more and not batch.state["ts"]:
        report.empty.append(str(transcript.path))


def _erasures_to_copy(app: Hippo) -> dict[str, str]:
    """Sessions that this person forgot or scrubbed in an index of their own, but not in the team's.

    Their transcripts still hold what was erased. Each comes with the name of that index.
    """
    if not (shared := app.whole_index).team:
        return {}
    waiting: dict[str, str] = {}
    for name in app.providers.names("indexes"):
        if name != app.config.index and not (own := app.open_index(name)).team:
            waiting |= dict.fromkeys(own.forgotten(), name)
            for session in own.sessions():
                if session.scrubbed and not ((up := shared.session(session.id)) and up.scrubbed):
                    waiting[session.id] = name
    for id in app.index.forgotten() if waiting else ():
        waiting.pop(id, None)
    return waiting
