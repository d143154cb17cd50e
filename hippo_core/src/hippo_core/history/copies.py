"""What other sessions hold of something forgotten: a fork's copies, and hippo's own echoes."""

import re
from collections.abc import Collection, Iterator, Mapping

from attrs import evolve

from hippo_core.history.erasures import Erasure
from hippo_core.scrubber import Scrubber
from hippo_core.storage import FORGOTTEN, Index, IndexWriter, Session, Turn

_TELLING_CHARACTERS = 12
"""A shorter text may well stand somewhere by chance."""
_OPENING_CHARACTERS = 120


def telling_parts(items: Mapping[str, str]) -> Scrubber:
    """Finds these records' texts, also where they were cut short."""
    openings = (text.strip().partition("\n")[0][:_OPENING_CHARACTERS] for text in items.values())
    return Scrubber(opening for opening in openings if len(opening) >= _TELLING_CHARACTERS)


def turns_to_forget(
    index: Index, sessions: Collection[str], items: Mapping[str, str]
) -> Iterator[int]:
    """The sessions' own turns, and those in which hippo handed any of this to an agent."""
    for id in sessions:
        for turn in index.export(id):
            if not turn.copied:
                yield from (turn.identity, turn.slot) if turn.scrubbed else (turn.identity,)
    names = "|".join(map(_as_shown, (*sessions, *items)))
    naming, texts = re.compile(rf"(?:{names})(?!\w)"), telling_parts(items)

    def echoes(turn: Turn) -> bool:
        return turn.origin == "system" and (_names(naming, turn.text) or texts.finds(turn.text))

    for session in _others(index, sessions):
        if ordinals := {turn.ordinal for turn in index.turns(session.id) if echoes(turn)}:
            exported = enumerate(index.export(session.id))
            yield from (turn.identity for ordinal, turn in exported if ordinal in ordinals)


def blank_copies(index: Index, writer: IndexWriter, erasure: Erasure) -> set[str]:
    """Returns the sessions that hold a blank."""
    holders = set()
    for session in _others(index, erasure.sessions) if erasure.turns or erasure.titles else ():
        covered = [turn for turn in index.export(session.id) if erasure.covers(turn)]
        blanks = list(map(erasure.cleaned, covered))
        retitled = erasure.covers_title(session.title)
        if blanks or retitled:
            writer.append(None, evolve(session, title=FORGOTTEN if retitled else None), blanks)
            holders.add(session.id)
    return holders


def _others(index: Index, sessions: Collection[str]) -> list[Session]:
    """A team's index lets nobody change a teammate's session."""
    found = (session for session in index.sessions() if session.id not in sessions)
    return [session for session in found if not (session.owner and index.team)]


def _as_shown(id: str) -> str:
    """Lists shorten a UUID to its first part."""
    first = re.search(r"\b[0-9a-f]{8}(?=-[0-9a-f]{4}-)", id)
    return first[0] if first else re.escape(id)


def _names(naming: re.Pattern[str], text: str) -> bool:
    # Looking behind in the pattern would keep the search from skipping ahead.
    return any(not text[: found.start()][-1:].isalnum() for found in naming.finditer(text))
