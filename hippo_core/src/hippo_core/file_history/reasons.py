"""Chooses, from all that an agent said, the passages that explain its change to one file."""

import posixpath
import re
from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from hippo_core.file_history.conversation import Said
from hippo_core.prose import explains, opening, passages, sentences
from hippo_core.work import Edit

_CHARACTERS = 360
_MOST = 2
_ENOUGH, _ENOUGH_FOR_A_SECOND = 3, 5
_FEWEST_WORDS = 5
_NEAR_TURNS = 30
_WORD = re.compile(r"[^\W\d][\w-]{2,}|\d{2,}")
_NAME = re.compile(r"\w[_-]\w|[a-z][A-Z]|\d")
_QUOTED = re.compile(r"`([^`]+)`")
_FILE = re.compile(r"[\w@./-]*\w\.[A-Za-z]\w*")
# What an agent says of its next step, or of its checks, is no reason.
_NARRATION = re.compile(
    r"(?:(?:now|next|first|then|finally|also|ok(?:ay)?|good|great|perfect|excellent|done)\W+)*"
    r"(?:$|let me\b|let.s\b|I.ll\b|I will\b|I.m (?:going to|now |\w+ing\b)|I (?:now )?have\b"
    r"|here(?:.s| is| are)\b|want me\b|would you\b|sh(?:all|ould) I\b|if you want\b)"
    r"|now (?:\w+ (?:the|an?)|the|an?) ",
    re.IGNORECASE,
)
_LOOKING = re.compile(
    r"\b(?:let me|let.s|I.ll|I.m)\b.{0,20}?\b(?:read|check|look|verif|run|rerun|explor|search|see)"
    r"|\b(?:tests?|checks?|build|lint|typecheck)\b.{0,40}?\b(?:pass|green|clean|succe)",
    re.IGNORECASE,
)


class _Scored(NamedTuple):
    score: float
    place: int
    text: str


def reasons_for(
    edits: Sequence[Edit], said: Iterable[Said], files: Collection[str], line: str = ""
) -> tuple[str, ...]:
    """`files` are all that the session changed. With a `line`, what names its words comes first."""
    judge, scored = _Judge(edits, files, line), list[_Scored]()
    for each in said:
        found = [text for text in map(_without_narration, passages(each.turn.text)) if text]
        for at, text in enumerate(found):
            text = judge.best_part(text)
            score = judge.score(text, each, is_first=not at, is_only=len(found) <= 2)
            scored.append(_Scored(score, len(scored), text))
    chosen: list[_Scored] = []
    for candidate in sorted(scored, key=lambda s: (-s.score, s.place)):
        if len(chosen) == _MOST or candidate.score < (_ENOUGH_FOR_A_SECOND if chosen else _ENOUGH):
            break
        if not any(s.text[:60] in candidate.text or candidate.text[:60] in s.text for s in chosen):
            chosen.append(candidate)
    return tuple(s.text for s in sorted(chosen, key=lambda s: s.place))


def reason_in_message(body: str) -> tuple[str, ...]:
    """An agent that worked in silence may have explained itself in its commit."""
    prose = re.sub(r"(?m)^\w+(?:-\w+)+: .*", "", body)
    found = filter(None, map(_without_narration, passages(prose)))
    return tuple(opening(text, _CHARACTERS) for text in islice(found, 1))


def _without_narration(passage: str) -> str:
    kept = (
        sentence
        for sentence in sentences(passage)
        if not _NARRATION.match(sentence) or _explains_too(sentence)
    )
    text = " ".join(s for s in kept if not _LOOKING.search(s) or len(s) > 200)
    is_sentence = len(text.split()) >= _FEWEST_WORDS or (len(text) > 12 and not text.isascii())
    return text if is_sentence else ""


def _explains_too(narration: str) -> bool:
    return explains(narration) and "?" not in narration and len(narration.split()) > 9


class _Judge:
    def __init__(self, edits: Sequence[Edit], files: Collection[str], line: str) -> None:
        self._paths = {path for edit in edits for path in (edit.path, edit.moved_from) if path}
        self._others = {posixpath.basename(file) for file in files if file not in self._paths}
        self._is_alone = not self._others
        self._changed: set[str] = set()
        for edit in edits:
            old, new = (set(text.split("\n")) for text in (edit.old, edit.new))
            self._changed.update(_WORD.findall("\n".join(old ^ new)))
        self._of_line = set(_WORD.findall(line))

    def best_part(self, passage: str) -> str:
        """Of a long one, the sentences from the first that bears on the change."""
        parts = sentences(passage) if len(passage) > _CHARACTERS else [passage]
        first = next((at for at, part in enumerate(parts) if self._bearing(part)), 0)
        return opening(" ".join(parts[first:]), _CHARACTERS)

    def score(self, text: str, said: Said, *, is_first: bool, is_only: bool) -> float:
        bearing = self._bearing(text)
        is_elsewhere = not self._names_file(text) and any(
            posixpath.basename(name) in self._others for name in _FILE.findall(text)
        )
        place = 2.5 * (said.is_lead_in and is_only) + 1.0 * (said.is_lead_in or said.is_proposal)
        place += said.is_answer * (1 + 2 * is_first + self._is_alone)
        reason = 2.5 if explains(text) and (bearing or place or self._is_alone) else 0
        is_fragment = len(text.split()) < 2 * _FEWEST_WORDS
        # One request may take hundreds of turns, over many subjects.
        remoteness = 0 if said.is_answer else min(said.distance / _NEAR_TURNS, 3)
        doubts = 3 * is_elsewhere + 1.5 * (is_fragment and not reason) + remoteness
        return bearing + place + reason - doubts

    def _bearing(self, text: str) -> float:
        words = set(_WORD.findall(text))
        names = {word for word in words if _NAME.search(word)}
        names.update(_WORD.findall(" ".join(_QUOTED.findall(_FILE.sub("", text)))))
        shared = min(len(names & self._changed), 3) + 2 * min(len(names & self._of_line), 2)
        return 3 * self._names_file(text) + shared

    def _names_file(self, text: str) -> bool:
        """`a/index.ts` does not name `b/index.ts`."""
        return any(
            f"/{path}".endswith(f"/{name}") or name.endswith(f"/{path}")
            for path in self._paths
            for name in re.findall(
                rf"(?<![\w@./-])(?:[\w@./-]*/)?{re.escape(posixpath.basename(path))}(?![\w-])", text
            )
        )
