"""Chooses what a prompt has room for, beside all that it must show."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime

from hippo_core.clock import format_time
from hippo_core.notes import Note, lines
from hippo_core.prompting import json_lines
from hippo_core.storage import Scope, Turn
from hippo_core.terms import terms
from hippo_core.text import around, clip
from hippo_dream.window import Window
from hippo_recall.search.query import key_terms
from hippo_recall.search.scoring import Bag, rarity, term_scores

_CHARACTERS = {"human": 4000, "agent": 2500, "tool": 700}
_CLAIM_TERMS = 200
_FROM_PROJECT = 30
_STEM_LETTERS = 5
# A report of a change names the new state, which the note by its nature lacks. "Now" that opens
# a sentence or follows "I will" only announces the next step.
_REPORTS_A_CHANGE = re.compile(
    r"(?<=\w )(?<!will )(?<!'ll )(?<!me )(?<!for )now\b"
    r"|\b(?:no longer|any ?more|instead of|in place of|in favou?r of|replaced|renamed|deprecated"
    r"|(?:switched|migrated|upgraded|downgraded|raised|lowered) (?:\S+ ){0,4}(?:to|from))\b",
    re.IGNORECASE,
)

Rows = dict[Turn, str]
"""Turns, each with its line in a prompt."""


def claim_terms(notes: Sequence[Note]) -> list[str]:
    """The terms of what the notes say. A note of headings alone claims nothing."""
    said = [line for note in notes for line, code in lines(note.body) if code or line[:1] != "#"]
    if not "".join(said).strip():
        return []
    return key_terms("\n".join(f"{note.name}\n{note.body}" for note in notes))


def bears_on(claims: Sequence[str], turn: Turn) -> bool:
    """A generous test, since a correction seldom repeats the words that it corrects."""
    if turn.role == "tool_use":
        return False
    return len(set(terms(turn.text)).intersection(claims)) >= (1 if turn.is_prose else 2)


def project_turns(window: Window, claims: Sequence[str], since: datetime) -> list[Turn]:
    """What was said about the claims anywhere in the project since then."""
    index = window.app.index
    total, held = index.frequencies(claims)
    rarest = sorted(filter(held.get, claims), key=held.__getitem__)[:_CLAIM_TERMS]
    scope = Scope(project=window.project, since=since)
    found = (
        index.search(
            rarity(total, {t: held[t] for t in rarest}),
            scope,
            prose=True,
            require=(),
            limit=_FROM_PROJECT,
        )
        if rarest
        else ()
    )
    until = window.until
    return [t for t in found if t.ts <= until and len(set(terms(t.text)) & set(rarest)) > 1]


def select_turns(turns: Sequence[Turn], claims: Sequence[str], budget: int) -> Rows:
    """People's words first, then what answers them, then whatever best matches the claims."""
    turns = list(dict.fromkeys(turns))
    scores, weights = relevance([turn.text for turn in turns], claims)
    best = max(scores, default=0) or 1
    standing = _standing(turns)
    order = sorted(range(len(turns)), key=lambda at: (-standing[at] - 2 * scores[at] / best, -at))
    chosen: Rows = {}
    for at in order:
        line = turn_row(turns[at], _excerpt(turns[at], weights, budget))
        if (size := len(line.encode()) + 1) <= budget:
            chosen[turns[at]], budget = line, budget - size
    return chosen


def best_matches(
    texts: Sequence[str], topic: str, budget: int, *, unrelated: bool = True
) -> list[str]:
    """Those nearest to the topic that fit, in their own order."""
    scores, _ = relevance(texts, key_terms(topic))
    kept = set()
    for at in sorted(range(len(texts)), key=lambda at: -scores[at]):
        if (size := len(texts[at].encode()) + 1) <= budget and (unrelated or scores[at]):
            kept.add(at)
            budget -= size
    return [texts[at] for at in sorted(kept)]


def relevance(
    texts: Sequence[str], claims: Sequence[str]
) -> tuple[list[float], Mapping[str, float]]:
    """Each text's score, and each term's weight."""
    bags = [Bag.of(text) for text in texts]
    wanted = _with_longer_forms(claims, bags)
    held = [wanted & bag.counts.keys() for bag in bags]
    weights = rarity(len(bags), Counter(term for own in held for term in own))
    scores = [
        sum(term_scores({term: weights[term] for term in own}, (bag, 1)).values())
        for bag, own in zip(bags, held, strict=True)
    ]
    return scores, weights


def _with_longer_forms(claims: Sequence[str], bags: Sequence[Bag]) -> set[str]:
    """Notes abbreviate what programs spell out: Postgres and PostgreSQL, config and configmap."""
    stems = tuple(term for term in claims if len(term) >= _STEM_LETTERS and term.isalpha())
    said = {term for bag in bags for term in bag.counts}
    return {*claims, *(term for term in said if term.isalpha() and term.startswith(stems))}


def _standing(turns: Sequence[Turn]) -> list[float]:
    """Each turn's claim to a place, whatever it is about."""
    sessions_with = Counter(text for text, _ in {(turn.text, turn.session) for turn in turns})
    newest = {turn.text: at for at, turn in enumerate(turns)}
    standing: list[float] = []
    last_answer = None
    for at, turn in enumerate(turns):
        if last_answer is not None and (
            turn.origin == "human" or turns[last_answer].session != turn.session
        ):
            # An agent's conclusion, and what a person's "yes" or "no" refers to.
            standing[last_answer] += 1.5
            last_answer = None
        if turn.role == "assistant":
            last_answer = at
        standing.append(_by_speaker(turn))
        if turn.role == "assistant" and _REPORTS_A_CHANGE.search(turn.text):
            standing[at] += 1.5
    if last_answer is not None:
        standing[last_answer] += 1.5
    for at, turn in enumerate(turns):
        # Repetition is not importance. A short reply means something else each time, though.
        if len(turn.text) > 20 and (newest[turn.text] != at or sessions_with[turn.text] > 2):
            standing[at] -= 2.5 if newest[turn.text] == at else 8
    return standing


def _by_speaker(turn: Turn) -> float:
    if turn.origin == "human":
        return 4
    if turn.is_prose:
        return 1
    return 0.5 if turn.failed else 0


def turn_row(turn: Turn, text: str) -> str:
    row = {
        "session": turn.session,
        "ordinal": turn.ordinal,
        "time": format_time(turn.ts.replace(microsecond=0)),
        "role": turn.role,
        "origin": turn.origin,
        "tool": turn.tool_name,
        "failed": turn.failed or None,
        "text": text,
    }
    return json_lines([row])


def _excerpt(turn: Turn, weights: Mapping[str, float], budget: int) -> str:
    limit = _CHARACTERS[turn.origin if turn.is_prose else "tool"]
    if turn.origin == "human":
        limit = min(limit, max(budget // 2, 200))
    if len(turn.text) <= limit:
        return turn.text
    best, best_weight, position = 0, 0.0, 0
    for line in turn.text.split("\n"):
        weight = sum(weights.get(term, 0) for term in set(terms(line)))
        if weight > best_weight:
            best, best_weight = position, weight
        position += len(line) + 1
    if turn.failed or best < limit // 2:
        return clip(turn.text, limit)
    head = limit // 4
    return f"{turn.text[:head]} {around(turn.text[head:], best - head, limit - head)}"
