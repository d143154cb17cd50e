"""Decides what becomes of each batch that an ingest has read, and writes it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from attrs import asdict
from attrs.filters import exclude

from hippo_core.app import Hippo
from hippo_core.errors import NotYoursError
from hippo_core.grouping.admitting import Admitting
from hippo_core.history.discovery import Found, exclusion_stamp
from hippo_core.history.erasures import all_erased
from hippo_core.history.fullest import Fullest
from hippo_core.history.report import IngestReport
from hippo_core.history.rereading import Rereading
from hippo_core.redaction import redact
from hippo_core.storage import FORGOTTEN, Bookmark, IndexWriter, NewTurn, Session

if TYPE_CHECKING:
    from hippo_core.history.preparation import Batch

_NOT_STORED = ("remote", "commit", "imported_from", "imported_until")


class Storing:
    """Lasts as long as its writer. Call `finish` after the last batch."""

    def __init__(
        self,
        app: Hippo,
        writer: IndexWriter,
        admitting: Admitting,
        rereading: Rereading,
        fullest: Fullest,
        report: IngestReport,
    ) -> None:
        self._app, self._writer, self._report = app, writer, report
        self._admitting, self._rereading, self._fullest = admitting, rereading, fullest
        self._uncopied, self._erased = _erasures_to_copy(app), all_erased(app)
        self._excluded: dict[str, Bookmark] = {}

    def store(self, found: Found, batch: Batch) -> None:
        app = self._app
        if batch.session and app.exclusion.bars(batch.session, batch.turns, batch.folder):
            stamp = found.transcript.stamp + exclusion_stamp(app)
            self._excluded[found.key] = Bookmark(found.key, stamp)
            return
        batch = self._counted_once(self._erased.left_of(batch))
        try:
            self._offer(found, self._rereading.squared(found.key, batch))
        except NotYoursError as error:
            self._report.note_failure(app, found, str(error))

    def store_failure(self, found: Found, state: Mapping[str, Any], cause: str) -> None:
        """For doctor. Without a stamp the transcript stays unread, and a success drops this."""
        self._report.note_failure(self._app, found, cause)
        self._writer.append(Bookmark(found.key, "", {**state, "failure": redact(cause)}), None, [])

    def finish(self) -> None:
        # The verdicts first: once a transcript counts as read, nothing would come to them again.
        self._app.exclusion.save()
        for bookmark in self._excluded.values():
            self._writer.append(bookmark, None, [])
        self._report.excluded += len(self._excluded)

    def _counted_once(self, batch: Batch) -> Batch:
        """An import's turns have new keys and times, so the index cannot tell them for copies."""
        info, index = batch.session, self._app.whole_index
        if not (info and (original := info.imported_from) and (until := info.imported_until)):
            return batch
        is_forgotten = original in self._erased.sessions or original in index.forgotten()
        if not (is_forgotten or index.session(original)):
            return batch

        def repeated(turn: NewTurn) -> NewTurn:
            text = FORGOTTEN if is_forgotten else turn.text
            return turn._replace(origin="system", text=text, terms="", mentions=())

        return batch._replace(turns=[repeated(t) if t.ts <= until else t for t in batch.turns])

    def _offer(self, found: Found, batch: Batch) -> None:
        app, info, uncopied = self._app, batch.session, self._uncopied
        if info and self._admitting.withholds(found.key, info, batch.turns, batch.folder):
            self._report.withheld += not batch.more
            # Unread, until its project is settled.
            self._writer.append(Bookmark(found.key, ""), None, [])
        elif info and (index := uncopied.get(info.id) or uncopied.get(info.forked_from or "")):
            remedy = f"run `hippo storage copy {index} {app.config.index}` first"
            cause = f"it holds text that you forgot or scrubbed; {remedy}"
            self._report.note_failure(app, found, cause)
        else:
            self._append(found, self._fullest.counted(found, batch))

    def _append(self, found: Found, batch: Batch) -> None:
        transcript, info, report = found.transcript, batch.session, self._report
        # Only the last chunk has the stamp, so an interrupted transcript still counts as unread.
        bookmark = (
            Bookmark(found.key, "", batch.state)
            if batch.more
            else Bookmark(found.key, transcript.stamp, {**batch.state, "size": transcript.size})
        )
        if info is None:
            self._writer.append(bookmark, None, [])
            return
        described = asdict(info, filter=exclude(*_NOT_STORED))
        session = Session(agent=found.agent, project=self._admitting.project(info.cwd), **described)
        if new := self._writer.append(bookmark, session, batch.turns):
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
