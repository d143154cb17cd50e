"""What a dream would cost: its first calls exactly, and what follows from their replies roughly."""

from collections.abc import Sequence
from math import ceil

from attrs import frozen

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.models import Request
from hippo_core.storage import Session
from hippo_core.text import estimate_tokens
from hippo_dream.calling import REVIEW_TOKENS, Rehearsal
from hippo_dream.reply import REPLY_WITH_CODE_SCHEMA
from hippo_dream.report import Report

# docs/figures.md compares what these give with a real run.
_TOKENS_READ_FOR_A_LESSON = 1700
_TOKENS_WRITTEN_FOR_A_LESSON = 500
_LESSONS_FOR_A_PASS_CALL, _TOKENS_OF_A_PASS_CALL = 6, 10_000
_FACTS_OF_A_COMPARISON = 2
# Reading adds the instructions, and a line for each edit, commit and failure.
_READ_FOR_EACH_SAID, _TOKENS_OF_A_READING_CALL = 1.5, 16_000
_SESSIONS_SAMPLED = 100


@frozen
class Estimate:
    sessions: int
    reading_calls: int
    pass_calls: int
    reviews: int
    calls: int
    tokens: int
    nights: int
    """The runs that the caps divide it into, one a day."""
    payers: dict[str, str]
    """By role."""


def estimate(app: Hippo, report: Report, rehearsal: Rehearsal) -> Estimate:
    read, passed = _tokens(rehearsal.readings), _tokens(rehearsal.passes)
    of_sessions = [r for r in rehearsal.passes if r.schema != REPLY_WITH_CODE_SCHEMA]
    corrections = (len(rehearsal.passes) - len(of_sessions)) * _FACTS_OF_A_COMPARISON
    from_reading = ceil(read / _TOKENS_READ_FOR_A_LESSON)
    # Each pass that is asked now is shown the same sessions.
    lessons = from_reading + max((_tokens([r]) for r in of_sessions), default=0) // (
        2 * _TOKENS_READ_FOR_A_LESSON
    )
    further_calls = ceil(from_reading / _LESSONS_FOR_A_PASS_CALL)
    reviews = rehearsal.reviews + lessons + corrections
    if "model" not in (*app.config.reviewers, *app.require_workspace().settings.extra_reviewers):
        reviews = 0
    pass_calls = len(rehearsal.passes) + further_calls
    calls = len(rehearsal.readings) + pass_calls + reviews
    tokens = read + passed + _further_tokens(lessons, further_calls, reviews)
    nights = _nights(app, calls, tokens)
    payers = {
        "reading": _payer(app, reading=True),
        "passes": _payer(app),
        "reviews": _payer(app, reviewing=True),
    }
    readings = len(rehearsal.readings)
    return Estimate(report.sessions, readings, pass_calls, reviews, calls, tokens, nights, payers)


def rough_cost(app: Hippo, sessions: Sequence[Session]) -> tuple[int, int, int]:
    """The calls, tokens and nights of these sessions alone, from the size of what was said.

    It builds no prompt and compares no document, which is what takes `estimate` its time.
    """
    sample = sessions[:: ceil(len(sessions) / _SESSIONS_SAMPLED)]
    turns = (turn for session in sample for turn in app.index.turns(session.id))
    said = sum(estimate_tokens(turn.text) for turn in turns if turn.is_prose and turn.is_original)
    scale = sum(s.turns for s in sessions) / max(1, sum(s.turns for s in sample))
    read = ceil(said * scale * _READ_FOR_EACH_SAID)
    lessons = ceil(read / _TOKENS_READ_FOR_A_LESSON)
    passes = ceil(lessons / _LESSONS_FOR_A_PASS_CALL)
    reviews = lessons if "model" in app.config.reviewers else 0
    calls = ceil(read / _TOKENS_OF_A_READING_CALL) + passes + reviews
    tokens = read + _further_tokens(lessons, passes, reviews)
    return calls, tokens, _nights(app, calls, tokens)


def _further_tokens(lessons: int, pass_calls: int, reviews: int) -> int:
    written = lessons * _TOKENS_WRITTEN_FOR_A_LESSON
    return written + pass_calls * _TOKENS_OF_A_PASS_CALL + reviews * REVIEW_TOKENS


def _nights(app: Hippo, calls: int, tokens: int) -> int:
    config = app.config
    return max(ceil(calls / config.max_model_calls), ceil(tokens / config.max_model_tokens))


def _tokens(requests: Sequence[Request]) -> int:
    return sum(estimate_tokens(request.system + request.prompt) for request in requests)


def _payer(app: Hippo, **role: bool) -> str:
    try:
        return app.model(**role).account()
    except HippoError as error:
        return f"nobody yet ({error})"
