"""What an index needs once, when hippo reads transcripts or cuts terms in a new way."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import islice

from hippo_core.app import Hippo
from hippo_core.history.discovery import Found
from hippo_core.history.erasures import keep_out
from hippo_core.history.rereading import READING
from hippo_core.scrubber import DISTINCTIVE, MARK
from hippo_core.sources import Entry
from hippo_core.storage import Bookmark, Turn
from hippo_core.terms import TERMS_VERSION

UPGRADED = Bookmark("reading", f"{READING} {TERMS_VERSION}")
"""Stands among the transcripts' bookmarks, so that it goes wherever the index goes."""

_CONTEXT = 30
_LONGEST_VALUE = 500


def is_outdated(app: Hippo, bookmarks: Mapping[str, Bookmark]) -> bool:
    return bookmarks.get(UPGRADED.key) != UPGRADED and bool(app.whole_index.sessions())


def keep_out_what_was_scrubbed(app: Hippo, found: Sequence[Found]) -> None:
    """An earlier hippo kept no record of it, and a new reading may find it in further turns."""
    index = app.whole_index
    scrubbed = {each.id for each in index.sessions() if each.scrubbed and not each.owner}
    for item in found if scrubbed else ():
        values: set[str] = set()
        with suppress(Exception):  # Ingest reports a transcript that cannot be read.
            chunk, cursor = item.source.read(item.transcript, None), None
            if chunk.session.id not in scrubbed:
                continue
            marked: dict[tuple[str, int | None], list[Turn]] = defaultdict(list)
            for turn in index.turns(chunk.session.id):
                if MARK in turn.text:
                    marked[turn.role, _second(turn.ts)].append(turn)
            while True:
                for entry in chunk.entries:
                    for turn in marked.get((entry.role, _second(entry.ts)), ()):
                        values.update(_under_marks(turn.text, entry))
                if not chunk.more or chunk.cursor == cursor:
                    break
                chunk, cursor = item.source.read(item.transcript, chunk.cursor), chunk.cursor
        keep_out(app, values)


def _second(moment: datetime | None) -> int | None:
    return int(moment.timestamp()) if moment else None


def _under_marks(stored: str, entry: Entry) -> Iterator[str]:
    """What the entry has where the stored text has marks, going by the words on either side."""
    for mark in re.finditer(re.escape(MARK), stored):
        before = re.split(r"[\]\n]", stored[max(0, mark.start() - _CONTEXT) : mark.start()])[-1]
        after = re.split(r"[\[\n]", stored[mark.end() : mark.end() + _CONTEXT])[0]
        value = f"(.{{{DISTINCTIVE},{_LONGEST_VALUE}}}?)"
        place = (re.escape(before) or "^") + value + (re.escape(after) or "$")
        if (before + after).strip() or stored == MARK:
            found = re.findall(place, entry.text, re.MULTILINE)
            yield from islice((each for each in found if each not in stored), 1)
