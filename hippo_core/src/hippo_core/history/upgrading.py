"""What an index needs once, when hippo reads transcripts or cuts terms in a new way."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import islice

from hippo_core.app import Hippo
from hippo_core.history.discovery import Found
from hippo_core.history.erasures import Erasure, keep_out, note_erasure
from hippo_core.scrubber import DISTINCTIVE, MARK
from hippo_core.sources import Entry
from hippo_core.storage import FORGOTTEN, Index, NewTurn, Turn

_CONTEXT = 30
_LONGEST_VALUE = 500


def keep_out_what_was_erased(app: Hippo, found: Sequence[Found]) -> None:
    """Note what an earlier hippo did not, before a new reading finds it in further turns.

    Of a forgotten session it kept only the id, which a fork's copy may lack, and of a scrubbed
    value nothing.
    """
    index = app.whole_index
    forgotten = set(index.forgotten())
    scrubbed = {each.id for each in index.sessions() if each.scrubbed and not each.owner}
    identities: set[int] = set()
    values: set[str] = set()
    for item in found if forgotten or scrubbed else ():
        with suppress(Exception):  # Ingest reports a transcript that cannot be read.
            id = next(item.chunks()).session.id
            if id in forgotten:
                identities.update(_not_inherited(index, list(_turns_in(item))))
            if id in scrubbed:
                values.update(_scrubbed_from(item, index.turns(id)))
    if identities:
        note_erasure(app, Erasure(turns=frozenset(identities)))
    keep_out(app, values)


def _turns_in(item: Found) -> Iterator[NewTurn]:
    """Without their texts, to spare memory."""
    from hippo_core.history.workers import read_here

    for _, batch in read_here([(item, {})]):
        for turn in () if isinstance(batch, str) else batch.turns:
            yield turn._replace(text=FORGOTTEN, terms="")


def _not_inherited(index: Index, turns: Sequence[NewTurn]) -> list[int]:
    """A forgotten fork opens with the turns of a session that stays."""
    times = {turn.slot: turn.ts for turn in turns}
    first, last = min(times.values(), default=None), max(times.values(), default=None)
    inherited = (
        times[held.slot]
        for each in index.sessions()
        if first and last and (each.started or first) <= last and (each.ended or last) >= first
        for held in index.export(each.id)
        if held.slot in times and not held.copied and held.text != FORGOTTEN
    )
    until = max(inherited, default=None)
    return [turn.identity for turn in turns if not until or turn.ts > until]


def _scrubbed_from(item: Found, stored: Iterable[Turn]) -> Iterator[str]:
    marked: dict[tuple[str, int | None], list[Turn]] = defaultdict(list)
    for turn in stored:
        if MARK in turn.text:
            marked[turn.role, _second(turn.ts)].append(turn)
    for entry in (entry for chunk in item.chunks() for entry in chunk.entries):
        for turn in marked.get((entry.role, _second(entry.ts)), ()):
            yield from _under_marks(turn.text, entry)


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
