"""Scores recall on conversations in LoCoMo's format."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.files import read_within
from hippo_eval.results import Result, share
from hippo_eval.scratch import Place, ingest_all, searching_as, write_transcript
from hippo_eval.searching import first_turns
from hippo_eval.sets import MAX_MEBIBYTES

_EVIDENCE = re.compile(r"D:?(\d+):(\d+)")
_TIME = "%I:%M %p on %d %B, %Y"
_UNANSWERABLE = 5


class _Conversation(NamedTuple):
    sessions: list[tuple[str, datetime, list[tuple[str, str]]]]
    questions: list[tuple[str, set[Place]]]


def measure_locomo(file: Path, user: Hippo) -> Result:
    scores = [score for conversation in _load(file) for score in _scores(conversation, user)]
    if not scores:
        raise HippoError(f"{file} has no question with evidence such as D1:3; check the file")
    names = ("turn R@5", "turn R@10", "session hit@1")
    totals = zip(names, map(sum, zip(*scores, strict=True)), strict=True)
    return Result("LoCoMo", len(scores), {name: share(n, len(scores)) for name, n in totals})


def _scores(conversation: _Conversation, user: Hippo) -> Iterator[tuple[float, float, float]]:
    with searching_as(user, {}) as scratch:
        written = sum(
            write_transcript(scratch, id, scratch.root, start, turns)
            for id, start, turns in conversation.sessions
        )
        ingest_all(scratch, written)
        app = scratch.app
        for question, evidence in conversation.questions:
            found = first_turns(app, question)
            at_5, at_10 = (len(evidence.intersection(found[:k])) / len(evidence) for k in (5, 10))
            sessions = {id for id, _ in evidence}
            yield at_5, at_10, 1 if found and found[0][0] in sessions else 0


def _load(file: Path) -> list[_Conversation]:
    try:
        return list(map(_conversation, json.loads(read_within(file, MAX_MEBIBYTES))))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)
        raise HippoError(
            f"{file} is not in LoCoMo's format ({cause}); "
            "give a JSON list of samples, each with `conversation` and `qa`"
        ) from None


def _conversation(sample: dict[str, Any]) -> _Conversation:
    talk, found = sample["conversation"], _Conversation([], [])
    for key in filter(re.compile(r"session_\d+").fullmatch, talk):
        start = datetime.strptime(talk[f"{key}_date_time"], _TIME).replace(tzinfo=UTC)
        roles = {talk["speaker_a"]: "person"}
        turns = [
            (roles.get(turn["speaker"], "agent"), f"{turn['speaker']}: {turn['text']}")
            for turn in talk[key]
        ]
        found.sessions.append((key, start, turns))
    for item in sample["qa"]:
        cited = _EVIDENCE.findall(str(item.get("evidence", "")))
        evidence = {(f"session_{int(session)}", int(turn) - 1) for session, turn in cited}
        if evidence and item.get("category") != _UNANSWERABLE:
            found.questions.append((str(item["question"]), evidence))
    return found
