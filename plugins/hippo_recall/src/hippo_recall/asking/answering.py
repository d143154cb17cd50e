"""From a question to the statements whose citations hold."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.recallable import Asking
from hippo_core.redaction import redact
from hippo_core.text import find_quote, one_line, squash
from hippo_recall.asking import calls
from hippo_recall.asking.reading import Source, read_for
from hippo_recall.trail.standing import Standing, standings

MAX_QUESTION_CHARACTERS = 2000
_STATEMENT_CHARACTERS = 800
# A shorter quote stands in almost any text.
_LEAST_QUOTE_BYTES = 8


class Citation(NamedTuple):
    source: Source
    quote: str
    standing: Standing


class Statement(NamedTuple):
    text: str
    citations: tuple[Citation, ...]


class Answer(NamedTuple):
    question: str
    searches: tuple[str, ...]
    statements: tuple[Statement, ...] = ()
    """Empty if history does not tell."""
    rejected: tuple[str, ...] = ()
    """For each statement that was left out, what was wrong with its citations."""


def answer(app: Hippo, question: str, asking: Asking) -> Answer:
    """Makes two model calls, or one if the searches find nothing."""
    if not question.strip():
        raise HippoError("the question is empty; say what you want to know")
    if len(question) > MAX_QUESTION_CHARACTERS:
        raise HippoError(f"the question is over {MAX_QUESTION_CHARACTERS:,} characters; shorten it")
    question = redact(question.strip())
    room = calls.room_for_sources(app, question)
    searches = tuple(dict.fromkeys([question, *calls.reword(app, question)]))
    reading = read_for(app, searches, asking, room)
    if not any(source.is_evidence for source in reading.sources):
        return Answer(question, searches)
    stand = standings(app, reading.sessions.values())
    given = {f"S{number}": source for number, source in enumerate(reading.sources, 1)}
    statements, rejected = [], []
    for stated in calls.write_answer(app, question, given, reading.sessions, stand):
        try:
            statements.append(_checked(stated, given, stand))
        except _UnsupportedError as error:
            rejected.append(str(error))
    return Answer(question, searches, tuple(statements), tuple(rejected))


class _UnsupportedError(Exception):
    pass


def _checked(
    stated: Mapping[str, Any], given: Mapping[str, Source], stand: Mapping[str, Standing]
) -> Statement:
    """One false citation is enough: code cannot tell which of them the statement rests on."""
    citations = []
    for cited in stated["citations"]:
        if not (source := given.get(cited["source"].strip())):
            raise _UnsupportedError("it cites a source that the model was not given")
        if not source.is_evidence:
            raise _UnsupportedError(f"it cites a {source.kind}, which is no evidence")
        quote = _quote_in(source, cited["quote"])
        citations.append(Citation(source, quote, stand.get(source.session or "", Standing())))
    if not citations:
        raise _UnsupportedError("it cites nothing")
    if not (text := one_line(redact(stated["text"]), _STATEMENT_CHARACTERS)):
        raise _UnsupportedError("it says nothing")
    return Statement(text, tuple(citations))


def _quote_in(source: Source, quote: str) -> str:
    """As the source has it. The marks of a cut are hippo's, and no part of the source."""
    quote, text = quote.strip().strip("…"), source.text.strip("…")
    if not (span := find_quote(text, quote)):
        raise _UnsupportedError(f"its quote is not in {source.label}")
    if len(squash(quote).encode()) < _LEAST_QUOTE_BYTES and squash(quote) != squash(text):
        raise _UnsupportedError(f"its quote from {source.label} is too short to show anything")
    return " ".join(text[span[0] : span[1]].split())
