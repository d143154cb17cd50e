"""The rules of `IndexWriter.append` and `scrub`, for any index that supplies `Tables`."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Protocol

from attrs import evolve, frozen

from hippo_core.storage import (
    FORGOTTEN,
    Mention,
    NewTurn,
    Redacted,
    Session,
    Turn,
    could_be_scrubbed_to,
)
from hippo_core.terms import index_terms
from hippo_core.text import one_line

_TASK_CHARACTERS = 300


@frozen
class StoredTurn(Turn):
    """With the rest of what an index keeps of a `NewTurn`."""

    identity: int = 0
    slot: int = 0
    scrubbed: bool = False
    mentions: tuple[Mention, ...] = ()

    def as_new(self) -> NewTurn:
        return self.exported(self.identity, self.slot, self.mentions, self.scrubbed)


class Tables(Protocol):
    """One person's history, inside the caller's transaction."""

    def session(self, id: str) -> Session | None:
        """Where writers can overlap, lock it until the transaction ends."""

    def forked_from(self, session: str) -> str | None: ...

    def turns(self, session: str) -> Iterable[StoredTurn]:
        """All of them, in order."""

    def matches(self, session: str, turns: Sequence[NewTurn]) -> Sequence[StoredTurn]:
        """The scrubbed turns with one of their slots, and the turns with one of their identities.

        Leave other sessions' copies out of the latter. A turn may be listed twice.
        """

    def save(
        self, session: Session, changed: Sequence[StoredTurn], new: Mapping[int, NewTurn]
    ) -> None:
        """Give the session a new revision. `new` is by ordinal. Only originals keep mentions."""


def append(tables: Tables, session: Session, turns: Sequence[NewTurn]) -> int:
    """Store what is new, and return how many turns were. Do not pass a forgotten session."""
    stored = tables.session(session.id)
    if not (stored or turns):
        return 0
    session, known = _merged(stored, session), tables.matches(session.id, turns)
    replacements = dict(_as_scrubbed(session.id, turns, known))
    if replacements and not session.scrubbed:
        # A fork's title may repeat what was scrubbed, and nothing is left to tell by.
        session = evolve(session, title=None, branch=None, scrubbed=True)
    new: dict[int, NewTurn] = {}
    for given in turns:
        given = replacements.get(given.identity, given)
        new.setdefault(given.identity, given)
    changed = []
    for held in known:
        again = new.pop(held.identity, None) if held.session == session.id else None
        if again and (better := _read_again(held, again)):
            changed.append(better)
    shared = defaultdict(set)
    for held in known:
        if held.identity in new and not (held.copied or new[held.identity].copied):
            shared[held.session].add(held.identity)
    for holder, identities in shared.items():
        if _was_read_too_early(tables, holder, session) and (fork := tables.session(holder)):
            copies = [t for t in tables.turns(holder) if t.identity in identities]
            _save(tables, fork, [evolve(turn, copied=True) for turn in copies])
        else:
            new |= {identity: new[identity]._replace(copied=True) for identity in identities}
    _save(tables, session, changed, list(new.values()))
    return len(new)


def scrub(tables: Tables, sessions: Iterable[str], clean: Callable[[str], str]) -> set[str]:
    """Rewrite what `clean` changes, and return those sessions. Pass all of the person's."""

    def cleaned(turn: StoredTurn) -> StoredTurn:
        mentions = tuple(each._replace(target=clean(each.target)) for each in turn.mentions)
        return evolve(turn, text=Redacted(clean(turn.text)), mentions=mentions)

    stored = list(filter(None, map(tables.session, sessions)))
    renamed: dict[int, int] = {}
    holders = set()
    for session in stored:
        for turn in tables.turns(session.id):
            if any(clean(text) != text for text in (turn.text, *(m.target for m in turn.mentions))):
                # The old identity would confirm a guess at the text. Copies go on sharing one.
                renamed[turn.identity] = int.from_bytes(os.urandom(8), signed=True)
                holders.add(session.id)
            elif turn.copied:
                holders.add(session.id)  # A copy lacks the mentions that may change its original.
    scrubbed = set()
    for session in stored:
        changed = [
            evolve(cleaned(turn), identity=renamed[turn.identity], scrubbed=True)
            for turn in (tables.turns(session.id) if renamed and session.id in holders else ())
            if turn.identity in renamed
        ]
        title, branch = (label and clean(label) for label in (session.title, session.branch))
        if changed or (title, branch) != (session.title, session.branch):
            _save(tables, evolve(session, title=title, branch=branch, scrubbed=True), changed)
            scrubbed.add(session.id)
    return scrubbed


def _read_again(held: StoredTurn, again: NewTurn) -> StoredTurn | None:
    """The turn as a better parser or redactor has read it, if that differs."""
    # Only its first reading may know that the session entered a folder here.
    entered = [m for m in held.mentions if m.action == "enter" and m not in again.mentions]
    is_news = held.is_original and any(m not in held.mentions for m in again.mentions)
    if (again.text, again.origin) == (held.text, held.origin) and not is_news:
        return None
    return evolve(held, text=again.text, origin=again.origin, mentions=(*entered, *again.mentions))


def _merged(stored: Session | None, given: Session) -> Session:
    if stored is None:
        return evolve(given, task=None, started=None, ended=None, turns=0)
    parent = given.parent or stored.parent
    keeps_title = stored.scrubbed and given.title != FORGOTTEN
    return evolve(
        stored,
        parent=None if parent == stored.id else parent,
        forked_from=given.forked_from or stored.forked_from,
        cwd=stored.cwd or given.cwd,
        project=stored.project or given.project,
        branch=stored.branch if stored.scrubbed else given.branch or stored.branch,
        title=stored.title if keeps_title else given.title or stored.title,
        input_tokens=max(stored.input_tokens, given.input_tokens),
        output_tokens=max(stored.output_tokens, given.output_tokens),
        scrubbed=stored.scrubbed or given.scrubbed,
    )


def _as_scrubbed(
    session: str, turns: Sequence[NewTurn], known: Sequence[StoredTurn]
) -> Iterator[tuple[int, NewTurn]]:
    """For each turn that was scrubbed before: its identity, and what to store in its place."""
    by_slot = defaultdict(list)
    for held in sorted(known, key=lambda held: (held.session != session, held.copied)):
        if held.scrubbed:
            by_slot[held.slot].append(held)
    for turn in turns:
        for held in by_slot.get(turn.slot, ()):
            if (turn.identity, turn.text) == (held.identity, FORGOTTEN):
                break
            if held.session == session or could_be_scrubbed_to(turn.text, held.text):
                terms = index_terms(held.text, prose=held.is_prose)
                clean = turn._replace(text=held.text, terms=terms, mentions=held.mentions)
                yield turn.identity, clean._replace(identity=held.identity, scrubbed=True)
                break


def _was_read_too_early(tables: Tables, holder: str, newcomer: Session) -> bool:
    """Whether the holder of shared turns is only a fork, which was read before their origin."""
    line = [holder]
    while (origin := tables.forked_from(line[-1])) and origin not in line:
        line.append(origin)
    return newcomer.id in line or (len(line) > 1 and newcomer.forked_from is None)


def _save(
    tables: Tables, session: Session, changed: Sequence[StoredTurn], new: Sequence[NewTurn] = ()
) -> None:
    """Derive the task and the times: anew if the past changes, or else from the new turns."""
    turns: list[NewTurn | StoredTurn] = [*new]
    if changed or (session.ended and any(t.role == "user" and t.ts < session.ended for t in new)):
        session = evolve(session, task=None, started=None, ended=None)
        by_ordinal = {turn.ordinal: turn for turn in (*tables.turns(session.id), *changed)}
        turns = [*by_ordinal.values(), *new]
    originals = [turn for turn in turns if turn.is_original]
    if session.task is None:
        session = evolve(session, task=_task(originals))
    times = [*filter(None, (session.started, session.ended)), *(turn.ts for turn in originals)]
    if times:
        session = evolve(session, started=min(times), ended=max(times))
    numbered = dict(enumerate(new, session.turns))
    tables.save(evolve(session, turns=session.turns + len(new)), changed, numbered)


def _task(originals: Iterable[NewTurn | StoredTurn]) -> str | None:
    """By time, since a better reading of a transcript adds its turns at the end."""
    requests: list[tuple[datetime, str]] = []
    for turn in originals:
        # With a tool's name, it answers a question or turns down a call.
        if turn.origin == "human" and not turn.tool_name:
            requests.append((turn.ts, turn.text))
        requests += [(turn.ts, target) for action, target in turn.mentions if action == "plan"]
    first = min(requests, key=lambda request: request[0], default=None)
    return first and one_line(first[1], _TASK_CHARACTERS)
