"""Older evidence never overturns what a standing change wrote, or removed, from newer.

Sentences are compared by their words and not by their place, so that the rule still holds after
people and other changes have edited around them, or moved them to another note.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from difflib import SequenceMatcher
from typing import NamedTuple

from hippo_core import clock
from hippo_core.errors import HippoError
from hippo_core.gate.changes import RefusedError
from hippo_core.gate.drafting import Draft
from hippo_core.gate.editing import edits_of
from hippo_core.gate.flags import is_flag
from hippo_core.gate.following import Follower
from hippo_core.gate.ledger import Anchor, Citation, Ledger, Proposal, Receipt
from hippo_core.gate.pieces import parts
from hippo_core.gate.splicing import plain
from hippo_core.history import find_turn
from hippo_core.sessions import all_shared
from hippo_core.sessions.sharing import cited_record
from hippo_core.storage import Index
from hippo_core.terms import fold, is_unspaced, terms
from hippo_core.workspace import Workspace

_Words = tuple[str, ...]
_Group = list[tuple[Receipt, Proposal]]

_SENTENCE_END = re.compile(r"\n|(?<=[.!?])\s+|(?<=。)")
_MARKER = re.compile(r"(?m)^[ \t>]*(?:\d+[.)]\s)?")
_PUNCTUATION = ".,;:!?()[]{}\"'`*_~#|-\u2013\u2014\u2018\u2019“”…"
_ALIKE, _SAME = 0.6, 0.8
_FEWEST_WORDS = 3
_WORDS_THAT_TRAVEL = 8
"""A shorter sentence may mean something else in another note."""


class _Claim(NamedTuple):
    """A sentence that a change wrote or removed."""

    words: _Words
    own: frozenset[int]
    """Where those words stand that the change did not merely carry over."""

    def held_by(self, sentence: _Words, likeness: float) -> int:
        """How many of its own words the sentence has, if it is enough like this one."""
        if sum(word in sentence for word in self.words) < likeness * len(self.words):
            return 0
        shared = _shared(self.words, sentence)
        return len(shared & self.own) if len(shared) >= likeness * len(self.words) else 0

    def survives_in(self, sentence: _Words) -> bool:
        """Whether each of its own words is still beside a neighbour, whatever else changed."""
        return self.own <= _shared(self.words, sentence, run=2)


class _Effect(NamedTuple):
    """What a draft does to the sentences of its note."""

    before: set[_Words]
    lost: set[_Words]
    gained: set[_Words]
    """In any note of the submission, since text may move."""


def check(index: Index, workspace: Workspace, ledger: Ledger, drafts: Sequence[Draft]) -> None:
    """Raises `RefusedError`. Evidence with no time, such as a memory, is left to the reviewers."""
    if not any(draft.evidence_at for draft in drafts):
        return
    homes, effects = Follower(workspace, ledger).homes, _effects(drafts)
    for group in _groups(ledger):
        known = max(receipt.evidence_at or receipt.at for receipt, _ in group)
        notes = {home for _, proposal in group for home in homes(proposal.note)}
        for draft, effect in zip(drafts, effects, strict=True):
            said = draft.evidence_at
            if not said or said >= known:
                continue
            harm = _harm(group, effect, is_there=draft.change.note in notes)
            if harm and (since := max(_time(index, workspace, *each) for each in group)) > said:
                raise RefusedError(
                    f"its evidence ({clock.local_time(said)}) is older than that of receipt "
                    f"{group[0][0].id} ({clock.local_time(since)}), and it would {harm}"
                )


def _groups(ledger: Ledger) -> Iterable[_Group]:
    groups: dict[str, _Group] = {}
    for receipt, proposal in ledger.standing():
        if any(cited.session for cited in proposal.evidence):
            groups.setdefault(receipt.group or receipt.id, []).append((receipt, proposal))
    return groups.values()


def _effects(drafts: Sequence[Draft]) -> list[_Effect]:
    texts = [(plain(draft.before or ""), _undoubted(draft)) for draft in drafts]
    sides = [(_sentences(before), _sentences(after)) for before, after in texts]
    gained = {sentence for before, after in sides for sentence in after - before}
    return [
        _Effect(before, set() if _extends(*pair) else before - after, gained)
        for pair, (before, after) in zip(texts, sides, strict=True)
    ]


def _undoubted(draft: Draft) -> str:
    """The note afterwards, without what the draft flags: to doubt a claim is to overturn it."""
    text = plain(draft.after)
    for edit in edits_of(draft.change):
        if is_flag(edit.old, edit.new):
            text = text.replace(edit.new, "", 1)
    return text


def _extends(before: str, after: str) -> bool:
    """Whether every word stays, in order, however the sentences are then divided."""
    remaining = iter(_words(after))
    return all(word in remaining for word in _words(before))


def _harm(group: _Group, effect: _Effect, *, is_there: bool) -> str | None:
    old, new = _sides(group)
    written, removed = _claims(new - old, old - new), _claims(old - new, new - old)
    for claim in written:
        reaches = is_there or len(claim.words) >= _WORDS_THAT_TRAVEL
        if reaches and _overwrites(effect, claim, _ALIKE if is_there else 1):
            return "overwrite what that change wrote"
    for claim in removed:
        reaches = len(claim.words) >= (_FEWEST_WORDS if is_there else _WORDS_THAT_TRAVEL)
        if (reaches or (is_there and claim.words in effect.gained)) and _restores(
            effect, claim, written
        ):
            return "bring back what that change removed"
    return None


def _overwrites(effect: _Effect, claim: _Claim, likeness: float) -> bool:
    had = _most_held(claim, effect.lost, likeness)
    if not had or any(map(claim.survives_in, effect.gained)):
        return False
    return had > _most_held(claim, (effect.before - effect.lost) | effect.gained, likeness)


def _restores(effect: _Effect, claim: _Claim, written: Collection[_Claim]) -> bool:
    def says_it(sentence: _Words) -> bool:
        # "From 3 to 5 attempts" tells of the old value and keeps the new one.
        keeps_new = any(new.held_by(sentence, _SAME) == len(new.own) for new in written)
        return claim.held_by(sentence, _SAME) >= _SAME * len(claim.own) and not keeps_new

    return any(map(says_it, effect.gained)) and not any(map(says_it, effect.before))


def _most_held(claim: _Claim, sentences: Iterable[_Words], likeness: float) -> int:
    return max((claim.held_by(sentence, likeness) for sentence in sentences), default=0)


def _sides(group: _Group) -> tuple[set[_Words], set[_Words]]:
    """The sentences before and after, completed by what the receipts kept of their lines."""
    old: set[_Words] = set()
    new: set[_Words] = set()
    for receipt, proposal in group:
        # To move text is to say nothing of it.
        for part in (part for part in parts(proposal, receipt) if part.edit != "move"):
            # An addition is whole lines.
            around = part.anchor if part.old else Anchor(0)
            lead, trail = around.before.rpartition("\n")[2], around.after.partition("\n")[0]
            old |= _sentences(lead + part.old + trail)
            new |= _sentences(lead + part.new + trail)
    return old, new


def _claims(sentences: Iterable[_Words], others: Collection[_Words]) -> list[_Claim]:
    claims = []
    for words in sentences:
        carried = max((_shared(words, other) for other in others), key=len, default=set())
        claims.append(_Claim(words, frozenset(range(len(words))) - carried))
    return [claim for claim in claims if claim.own]


def _shared(words: _Words, other: _Words, run: int = 1) -> set[int]:
    blocks = SequenceMatcher(None, words, other, autojunk=False).get_matching_blocks()
    return {at for start, _, size in blocks if size >= run for at in range(start, start + size)}


def _sentences(text: str) -> set[_Words]:
    return set(filter(None, map(_words, _SENTENCE_END.split(_MARKER.sub("", plain(text))))))


def _words(text: str) -> _Words:
    """Names, numbers and signs stay whole: `5.5` does not extend `5`."""
    words: list[str] = []
    for word in fold(text).casefold().split():
        is_run = not word.isascii() and any(map(is_unspaced, word))
        words += terms(word) if is_run else [word.strip(_PUNCTUATION)]
    return tuple(filter(None, words))


def _time(index: Index, workspace: Workspace, receipt: Receipt, proposal: Proposal) -> datetime:
    """When its newest evidence was said. A turn's wrong clock must not protect a line for ever."""
    cited = (c for c in proposal.evidence if c.session)
    said = receipt.evidence_at or max(_looked_up(index, workspace, c) or receipt.at for c in cited)
    return min(said, receipt.at)


def _looked_up(index: Index, workspace: Workspace, cited: Citation) -> datetime | None:
    """For a receipt that does not say: the turn's time, or else the end of its session."""
    session = cited.session or ""
    with suppress(HippoError):  # A teammate may cite what cannot be a session.
        if cited.ordinal is not None and (turn := find_turn(index, session, cited.ordinal)):
            return turn.ts
    return min(_endings(workspace, session), default=None)


def _endings(workspace: Workspace, session: str) -> Iterator[datetime]:
    with suppress(HippoError):
        if (record := cited_record(workspace, session)) and record.ended:
            yield record.ended
    yield from (s.ended for _, s in all_shared(workspace, lambda _: None) if s.session == session)
