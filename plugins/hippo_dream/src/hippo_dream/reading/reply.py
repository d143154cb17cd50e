"""Turns a reader's reply into digests. A lesson stands only on a quote that is really there."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from attrs import evolve

from hippo_core.prompting import UnreadableReplyError
from hippo_core.redaction import redact
from hippo_core.storage import Turn
from hippo_core.text import one_line
from hippo_dream.digests.record import Digest, Lesson, Quote
from hippo_dream.quotes import own_words
from hippo_dream.reading.parts import Part
from hippo_dream.wave import Wave

KINDS = ("rule", "decision", "rejected", "trap", "fact", "reversal", "change")
_MOST_QUOTES, _MOST_ITEMS = 4, 12
_LESSON_CHARACTERS, _QUOTE_CHARACTERS, _ITEM_CHARACTERS = 1200, 600, 400
# Fewer could stand in any turn.
_TELLING_CHARACTERS = 25

_TEXTS = {"type": ["array", "null"], "items": {"type": "string"}}
_LESSON = {
    "type": "object",
    "required": ["kind", "text", "quotes"],
    "properties": {
        "kind": {"enum": list(KINDS)},
        "text": {"type": "string", "minLength": 1},
        "quotes": {
            "type": "array",
            "items": {
                "type": "object",
                "required": ["turn", "quote"],
                "properties": {"turn": {"type": "integer"}, "quote": {"type": "string"}},
            },
        },
        "files": _TEXTS,
        "notes": _TEXTS,
        "needs_landing": {"type": ["boolean", "null"]},
    },
}


def _digest_schema(lesson: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "required": ["session"],
        "properties": {
            "session": {"type": "string", "minLength": 1},
            "outcome": {"type": ["string", "null"]},
            "open": _TEXTS,
            "lessons": {"type": ["array", "null"], "items": lesson},
        },
    }


DIGEST_SCHEMA = _digest_schema(_LESSON)
# One faulty lesson is dropped alone.
DIGEST_OUTLINE = _digest_schema({"type": "object"})


class Reading(NamedTuple):
    digests: dict[str, Digest]
    """Of the sessions that the reply speaks of."""
    dropped: list[str]
    """Each lesson that did not stand, and why."""


def read_digests(items: Sequence[Mapping[str, Any]], wave: Wave, parts: Sequence[Part]) -> Reading:
    """`items` follow `DIGEST_OUTLINE`. Raises `UnreadableReplyError`."""
    digests: dict[str, Digest] = {}
    dropped = []
    for item in items:
        part = _part_named(item["session"], parts)
        id = part.session.id
        digest, lessons = digests.get(id) or read_through(wave, part), []
        for given in item.get("lessons") or ():
            try:
                lessons.append(checked_lesson(given, wave, part))
            except ValueError as why:
                dropped.append(_clean(f"{id}: {why}: {given.get('text')}", _ITEM_CHARACTERS))
        still_open = digest.open if item.get("open") is None else item["open"][:_MOST_ITEMS]
        known = {lesson.text for lesson in digest.lessons}
        digests[id] = evolve(
            digest,
            outcome=_clean(item.get("outcome") or digest.outcome, _LESSON_CHARACTERS),
            open=tuple(filter(None, (_clean(text, _ITEM_CHARACTERS) for text in still_open))),
            lessons=(*digest.lessons, *(new for new in lessons if new.text not in known)),
        )
    return Reading(digests, dropped)


def read_through(wave: Wave, part: Part) -> Digest:
    return evolve(wave.digests[part.session.id], turns=part.turns, characters=part.characters)


def _part_named(name: str, parts: Sequence[Part]) -> Part:
    """Models shorten long ids."""
    exact = [part for part in parts if part.session.id == name]
    found = exact or [part for part in parts if part.session.id.startswith(name)]
    if len(found) != 1:
        raise UnreadableReplyError("it has a digest of a session that was not shown")
    return found[0]


def checked_lesson(given: Mapping[str, Any], wave: Wave, part: Part) -> Lesson:
    """Raises `ValueError`, which says why it does not stand."""
    from jsonschema import Draft202012Validator

    for error in Draft202012Validator(_LESSON).iter_errors(given):
        raise ValueError(f"it is malformed at {error.json_path}")
    turns = {line.turn.ordinal: line.turn for line in part.lines}
    found = (_quote(cited["turn"], cited["quote"], turns) for cited in given["quotes"])
    quotes = tuple(dict.fromkeys(filter(None, found)))[:_MOST_QUOTES]
    quoted = [turns[quote.ordinal] for quote in quotes]
    if not any(turn.is_prose for turn in quoted):
        raise ValueError("it quotes nothing that a person or the agent said")
    session = part.session
    by_person = any(turn.origin == "human" for turn in quoted)
    needs_landing = not by_person if given.get("needs_landing") is None else given["needs_landing"]
    notes = filter(None, map(wave.names.resolve, given.get("notes") or ()))
    # Another project's session has a say only in the notes that it used.
    allowed = (*session.pointed_at, *session.read) if session.visit else wave.names
    return Lesson(
        given["kind"],
        _clean(given["text"], _LESSON_CHARACTERS),
        quotes,
        at=max(turn.ts for turn in quoted),
        read_to=part.lines[-1].turn.ordinal + 1,
        files=tuple(_known_files(given.get("files") or (), part))[:_MOST_ITEMS],
        notes=tuple(path for path in dict.fromkeys(notes) if path in allowed),
        needs_landing=needs_landing and not (by_person and given["kind"] == "rule"),
    )


def _quote(ordinal: int, words: str, turns: Mapping[int, Turn]) -> Quote | None:
    """Models miscount turns."""
    others = turns.values() if len(words) >= _TELLING_CHARACTERS else ()
    for turn in filter(None, (turns.get(ordinal), *others)):
        if stretch := own_words(turn.text, words):
            return Quote(turn.ordinal, stretch[:_QUOTE_CHARACTERS])
    return None


def _known_files(files: Sequence[str], part: Part) -> Iterator[str]:
    changed = part.session.work.files if part.session.work else ()
    for file in filter(None, dict.fromkeys(map(str.strip, files))):
        if file in changed or any(file in line.text for line in part.lines):
            yield _clean(file, _ITEM_CHARACTERS)


def _clean(text: str, limit: int) -> str:
    return one_line(redact(text), limit)
