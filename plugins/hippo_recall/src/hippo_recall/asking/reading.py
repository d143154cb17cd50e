"""Runs the searches, and reads around their best hits until the prompt is full."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from hippo_core.app import Hippo
from hippo_core.history import find_turn
from hippo_core.prompting import json_lines
from hippo_core.recallable import Asking
from hippo_core.stale_marks import StaleMarks
from hippo_core.storage import Session, Turn
from hippo_core.text import one_line
from hippo_recall.recall import passage, recall
from hippo_recall.search.hits import Hit, Results
from hippo_recall.search.snippets import snippet

_HITS_A_SEARCH, _HITS_A_SESSION, _RANK_OFFSET = 16, 4, 3
_HIT_WIDTH, _NEIGHBOUR_WIDTH, _REACH = 1500, 600, 30
# What a row holds beside its text, and a session's own row.
_SOURCE_BYTES, _SESSION_BYTES = 100, 500


class Source(NamedTuple):
    """A text as the model is shown it."""

    kind: str
    text: str
    name: str = ""
    """A note's path, or a record's id."""
    session: str | None = None
    ordinal: int | None = None
    ts: datetime | None = None
    speaker: str | None = None
    remark: str = ""
    is_evidence: bool = True

    @property
    def label(self) -> str:
        if self.kind == "turn":
            return f"turn {self.ordinal} of {self.session}"
        return f"{self.kind} {self.name}"


class Reading(NamedTuple):
    sources: list[Source]
    """What is kept today, and then each session's part, from the oldest session on."""
    sessions: dict[str, Session]


def read_for(app: Hippo, searches: Sequence[str], asking: Asking, room: int) -> Reading:
    """`room` is in bytes."""
    found = [recall(app, search, asking, limit=_HITS_A_SEARCH) for search in searches]
    weights = {term: weight for results in found for term, weight in results.weights.items()}
    reader = _Reader(app, asking, weights, room)
    for hit, results in _merged(found):
        reader.read(hit, results)
    return Reading(sorted(reader.sources.values(), key=reader.place), reader.sessions)


def _merged(found: Iterable[Results]) -> list[tuple[Hit, Results]]:
    """By rank, since the scores of different searches cannot be compared."""
    votes: dict[Hashable, float] = defaultdict(float)
    hits: dict[Hashable, tuple[Hit, Results]] = {}
    for results in found:
        for rank, hit in enumerate(results.hits):
            votes[hit.identity] += 1 / (_RANK_OFFSET + rank)
            hits.setdefault(hit.identity, (hit, results))
    return [hits[identity] for identity in sorted(hits, key=votes.__getitem__, reverse=True)]


def _exchange(hit: Turn, near: Sequence[Turn]) -> list[Turn]:
    """What prompted the hit, the agent's conclusion, and what the person said to that.

    The turns right beside an agent's are mostly its remarks between calls.
    """
    before = [turn for turn in near if turn.ordinal < hit.ordinal]
    after = [turn for turn in near if turn.ordinal > hit.ordinal]
    if hit.origin != "human":
        before = [turn for turn in before if turn.origin == "human"]
    reply = next((at for at, turn in enumerate(after) if turn.origin == "human"), len(after))
    return [*before[-1:], *after[max(0, reply - 1) : reply + 1]]


class _Reader:
    def __init__(self, app: Hippo, asking: Asking, weights: Mapping[str, float], room: int) -> None:
        self._app, self._asking, self._weights, self._room = app, asking, weights, room
        # In a small window, several narrow hits tell more than one wide one.
        self._width = min(_HIT_WIDTH, room // 8)
        self._hits: Counter[str] = Counter()
        self.sources: dict[str, Source] = {}
        self.sessions: dict[str, Session] = {}

    def read(self, hit: Hit, results: Results) -> None:
        if hit.turn:
            self._around(hit.turn)
            return
        text = passage(hit, results, self._width).text
        if hit.note:
            marks = StaleMarks(self._app, self._asking.workspace, [hit.note])
            stale = marks.line(hit.note.path, text, self._width).strip()
            self._add(Source(hit.kind, text, hit.note.path, remark=stale))
        elif (item := hit.item) and not item.session:
            self._add(Source(hit.kind, text, item.id, remark=item.facts))
        elif item and (session := self._app.index.session(item.session)):
            # An account of a session, such as a digest, only says where to read.
            last = session.turns - 1 if item.ordinal is None else item.ordinal
            if turn := find_turn(self._app.index, session.id, last):
                self._around(turn)
            self._add(Source(hit.kind, text, item.id, session.id, is_evidence=False))

    def place(self, source: Source) -> tuple[float, str, int]:
        session = self.sessions.get(source.session or "")
        started = session.started.timestamp() if session and session.started else 0
        return started, source.session or "", -1 if source.ordinal is None else source.ordinal

    def _around(self, turn: Turn) -> None:
        self._hits[turn.session] += 1
        if self._hits[turn.session] > _HITS_A_SESSION:
            return
        if turn.is_original and not self._add_turn(turn, self._width):
            return
        index = self._app.index
        if not (session := index.session(turn.session)):
            return
        # A session often ends otherwise than it stood at the hit.
        ending = index.around(session.id, session.turns - 1, 1)[-1:]
        for other in (*_exchange(turn, index.around(session.id, turn.ordinal, _REACH)), *ending):
            self._add_turn(other, min(self._width, _NEIGHBOUR_WIDTH))

    def _add_turn(self, turn: Turn, width: int) -> bool:
        if (since := self._asking.scope.since) and turn.ts < since:
            return False
        event = "call" if turn.role == "tool_use" else "error" if turn.failed else "output"
        tool = f"{one_line(turn.tool_name or 'tool', 40)} {event}"
        speaker = "person" if turn.origin == "human" else "agent" if turn.is_prose else tool
        text = snippet(turn.text, self._weights, width).text
        return self._add(Source("turn", text, "", turn.session, turn.ordinal, turn.ts, speaker))

    def _add(self, source: Source) -> bool:
        """Whether it is there now. A turn that was read as a neighbour widens as a hit."""
        known = self.sources.get(source.label)
        if known and len(known.text) >= len(source.text):
            return True
        is_new = source.session and source.session not in self.sessions
        cost = _size(source) - (_size(known) if known else 0) + (_SESSION_BYTES if is_new else 0)
        if cost > self._room or not source.text:
            return False
        if is_new:
            if not (session := self._app.index.session(source.session or "")):
                return False
            self.sessions[session.id] = session
        self._room -= cost
        self.sources[source.label] = source
        return True


def _size(source: Source) -> int:
    row = json_lines([{"text": source.text + source.name + source.remark}])
    return _SOURCE_BYTES + len(row.encode())
