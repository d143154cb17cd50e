"""What else history, notes and documents hold on the subject of a change, for its reviewer."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from heapq import nlargest
from typing import NamedTuple

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.notes import Note, documents_beside_notes, read_notes
from hippo_core.redaction import redact
from hippo_core.review import Exhibit, Passage, Subject
from hippo_core.storage import Index, Scope, Turn
from hippo_core.workspace import Workspace
from hippo_recall.search.forms import forms_for
from hippo_recall.search.query import Query, subject_terms
from hippo_recall.search.ranking import Search
from hippo_recall.search.snippets import snippet

_SUBJECT_CHARACTERS = 4000
_PASSAGE_CHARACTERS = 500
_TURN_CANDIDATES, _NOTE_CANDIDATES = 30, 6
_MOST_TURNS = {"human": 3, "agent": 2}
_FROM_OTHER_NOTES, _FROM_OWN_NOTE = 3, 5
_TELLING_TERMS, _CLEAR_SHARE = 8, 0.65
_REMARK_CHARACTERS = 300
_ITEM_START = re.compile(r"\n\s*\n|\n(?=[-*+] |\d+[.)] |\|)")


class _Bar(NamedTuple):
    """What a text must share with the subject."""

    share: float
    terms: int
    focus: float
    """A short text cannot cover a long subject. It passes by being about little else."""

    def is_met(self, text: str, held: Collection[str], share: float) -> bool:
        return share >= self.share or (
            len(held) >= self.terms and len(held) >= self.focus * len(subject_terms(text))
        )


# People reverse a decision in a few words. Longer texts share more of them by chance.
_REMARK, _ITEM, _PROSE = _Bar(0.25, 2, 0.33), _Bar(0.4, 2, 0.5), _Bar(0.5, 3, 0.4)


class _Said(NamedTuple):
    share: float
    turn: Turn
    passage: str


def later_turns(app: Hippo, subject: Subject) -> list[Exhibit]:
    times = [clock.parse_time(item.ts) for item in subject.cited if item.ts]
    if not times:
        return []
    index, now = app.index, clock.now()
    sessions = {item.source for item in subject.cited}
    ends = (s.ended for s in map(index.session, sessions) if s and s.ended)
    # A search of their own keeps months of later talk from crowding the cited sessions out.
    limits = {now, min(now, max(ends, default=now))}
    scopes = [Scope(p, since=min(times), until=end) for p in subject.projects for end in limits]
    found = {_key(s.turn): s for scope in scopes for s in _said(index, subject, scope)}
    chosen: dict[tuple[str, int], _Said] = {}
    for origin, most in _MOST_TURNS.items():
        said = sorted((s for s in found.values() if s.turn.origin == origin), key=_time)
        best = nlargest(most, reversed(said), key=lambda s: s.share)
        # The closest match often just repeats the claim, while the last word may reverse it.
        there = [s for s in said if s.turn.session in sessions]
        others = [s for s in said if s.turn.session not in sessions]
        clear = [s for s in others if origin == "human" or s.share >= _CLEAR_SHARE]
        chosen |= {_key(s.turn): s for s in (*best, *there[-1:], *clear[-1:])}
    return [
        Exhibit("turn", t.session, t.origin, passage, t.ordinal, clock.format_time(t.ts))
        for _, t, passage in chosen.values()
    ]


def _said(index: Index, subject: Subject, scope: Scope) -> Iterator[_Said]:
    search = Search(_query(subject), index, (), scope, tools=False)
    weights = search.results.weights
    cited = {(item.source, item.ordinal) for item in subject.cited}
    for hit in search.best(_TURN_CANDIDATES):
        turn = hit.turn
        if not (turn and turn.is_original and turn.origin in _MOST_TURNS) or _key(turn) in cited:
            continue
        # The search adds the turns around its best ones, however late they are.
        if scope.until and turn.ts > scope.until:
            continue
        bar = _PROSE
        if turn.origin == "human":
            bar = _REMARK if len(turn.text) <= _REMARK_CHARACTERS else _ITEM
        passage = snippet(turn.text, weights, _PASSAGE_CHARACTERS, hit.forms)
        if bar.is_met(passage.text, passage.terms, share := _share(weights, passage.terms)):
            yield _Said(share, turn, passage.text)


def like_passages(app: Hippo, workspace: Workspace, subject: Subject) -> list[Passage]:
    notes, query = list(read_notes(workspace, app.warn)), _query(subject)
    documents = list(documents_beside_notes(workspace, app.warn))
    search = Search(query, None, notes, Scope(), documents=documents)
    weights = search.results.weights
    best = [hit.note for hit in search.best(_NOTE_CANDIDATES) if hit.note]
    others = [note for note in best if note.path not in subject.notes][:_NOTE_CANDIDATES]
    found = _best_items(others, query, weights, _FROM_OTHER_NOTES)
    for note in (note for note in (*notes, *documents) if note.path in subject.notes):
        found += _best_items([note], query, weights, _FROM_OWN_NOTE)
    return found


def _best_items(
    notes: Sequence[Note], query: Query, weights: Mapping[str, float], most: int
) -> list[Passage]:
    # That no note has a term says that the change is about something else.
    everything = dict.fromkeys(query.terms, max(weights.values(), default=0)) | dict(weights)
    shares = {}
    for note in notes:
        for heading, text in Note(note.path, redact(note.text)).sections():
            for item in _ITEM_START.split(text):
                found = snippet(item, weights, _PASSAGE_CHARACTERS, query.forms)
                if _ITEM.is_met(item, found.terms, share := _share(everything, found.terms)):
                    shares[Passage(note.path, heading, found.text)] = share
    return nlargest(most, shares, key=shares.__getitem__)


def _query(subject: Subject) -> Query:
    text = subject.text[:_SUBJECT_CHARACTERS]
    wanted = subject_terms(text)
    return Query(tuple(wanted), forms=forms_for(text, wanted, guessing=False))


def _share(weights: Mapping[str, float], held: Iterable[str]) -> float:
    """How much of the subject these terms cover. A long one need not be covered whole."""
    whole = sum(nlargest(_TELLING_TERMS, weights.values()))
    return sum(weights.get(term, 0) for term in held) / whole if whole else 0


def _key(turn: Turn) -> tuple[str, int]:
    return turn.session, turn.ordinal


def _time(said: _Said) -> datetime:
    return said.turn.ts
