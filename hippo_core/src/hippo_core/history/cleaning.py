"""After an ingest, takes out of what is stored the secrets that were recognised only later.

That happens when the rules have changed, and when a session names as a secret a value that it,
a sub-agent or a fork had already used bare.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING

from attrs import define, field
from attrs.validators import instance_of

from hippo_core.app import Hippo
from hippo_core.errors import BusyError, HippoError
from hippo_core.history.discovery import Found
from hippo_core.records import RecordFile
from hippo_core.redaction.version import rules_version
from hippo_core.storage import Session

if TYPE_CHECKING:
    from hippo_core.history.ingesting import Progress
    from hippo_core.history.workers import Result


@define
class _Record:
    rules: str = ""
    revisions: dict[str, int] = field(factory=dict, validator=instance_of(dict))
    """For each index that has passed these rules, how far its sessions were checked for repeats."""
    workspaces: list[str] = field(factory=list, validator=instance_of(list))
    """Those that have passed these rules."""
    erasing: bool = False
    """An erasure began. If it was cut short, it may have left nothing to tell by but this."""


class Cleaning:
    """Make one before an ingest reads, and `finish` it once the writer is closed."""

    def __init__(self, app: Hippo, found: Sequence[Found]) -> None:
        self._app, self._found = app, found
        self._file = RecordFile(_Record, app.home / "cache/cleaned-1.json", 1, "delete it")
        self._secrets: dict[str, dict[str, str]] = {}
        self._outdated = self._stored_under_other_rules()

    def watching(self, results: Iterable[Result]) -> Iterator[Result]:
        """Note the secrets that pass by, which saves reading their transcripts again."""
        for found, batch in results:
            if not isinstance(batch, str) and batch.session and batch.secrets:
                self._secrets.setdefault(batch.session.id, {}).update(batch.secrets)
            yield found, batch

    def finish(self, advance: Progress) -> None:
        """What fails is a warning, and is left to the next ingest."""
        if not self._app.home.exists() or not self._is_due():
            return
        try:
            with ExitStack() as stack:
                try:
                    stack.enter_context(self._app.lock("cleaning", wait=0))
                except BusyError:
                    return  # Another process is at it, or this one: erasing starts with an ingest.
                self._clean(advance)
        except (HippoError, OSError) as error:
            self._app.warn(f"secrets may remain in what is stored, until the next ingest: {error}")

    def _stored_under_other_rules(self) -> list[Session]:
        revision = self._load().revisions.get(self._app.config.index)
        # An index that has gone back, as after a restore, is not the one that was cleaned.
        if revision == 0 or (revision and self._own_sessions(after=revision - 1)):
            return []
        return self._own_sessions()

    def _is_due(self) -> bool:
        record = self._load()
        revision = record.revisions.get(self._app.config.index)
        if revision is None or self._outdated or record.erasing or self._new_roots(record):
            return True
        return bool(self._own_sessions(after=revision))

    def _clean(self, advance: Progress) -> None:
        from hippo_core.history.erasing import erase_text
        from hippo_core.history.everywhere import places
        from hippo_core.history.leftovers import Leftovers

        def step(done: int) -> None:
            if self._outdated:
                advance("Applying new redaction rules", done, 2)

        app, record = self._app, self._load()
        revision = 0 if self._outdated else record.revisions.get(app.config.index, 0)
        changed, roots = self._own_sessions(after=revision), self._new_roots(record)
        by_rules = bool(self._outdated or roots or app.config.index not in record.revisions)

        step(0)
        leftovers = Leftovers(places(app)[0], by_rules=by_rules)
        leftovers.find(changed, self._outdated, self._found, self._secrets)
        if leftovers or self._outdated or record.erasing:
            record.erasing = True
            self._file.save(record)
            step(1)
            in_index = None if self._outdated else leftovers.clean_repeats
            erase_text(app, leftovers.clean, in_index=in_index)
        step(2)
        record.erasing = False
        record.workspaces += roots
        record.revisions[app.config.index] = max((s.revision for s in changed), default=revision)
        self._file.save(record)

    def _load(self) -> _Record:
        try:
            record = self._file.load(_Record)
        except HippoError:
            record = None
        return record if record and record.rules == rules_version() else _Record(rules_version())

    def _new_roots(self, record: _Record) -> list[str]:
        roots = set(self._app.registered_roots)
        with self._app.as_warning():
            roots.update(filter(None, [self._app.workspace_root]))
        return sorted(set(map(str, roots)).difference(record.workspaces))

    def _own_sessions(self, after: int = 0) -> list[Session]:
        return [
            each for each in self._app.whole_index.sessions(after_revision=after) if not each.owner
        ]
