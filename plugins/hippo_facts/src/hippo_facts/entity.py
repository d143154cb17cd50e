"""An entity note, read. `entity_writing` changes one."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from hippo_core.errors import HippoError
from hippo_core.notes import Note, as_text, front_matter_values
from hippo_facts.config import texts
from hippo_facts.names import unlinked, words

SECRET_SCHEME = "secret://"
LOCK = "🔒 secret"
STATUSES = ("canon", "rumor", "disputed", "retconned")
REGION = re.compile(
    r"^%% hippo:begin (\w+) %%[ \t]*\r?\n((?:(?!^%% hippo:begin ).)*?)^%% hippo:end \1 %%",
    re.DOTALL | re.MULTILINE,
)


class Claim(NamedTuple):
    """What somebody reported. Without `by` it is the human's; `at` is ISO 8601 as written."""

    value: str
    by: str | None = None
    at: str | None = None
    src: tuple[str, ...] = ()

    @property
    def is_secret(self) -> bool:
        """A lock stands for a value that somebody typed into a secret field of the note."""
        return self.value == LOCK or self.value.startswith(SECRET_SCHEME)


class Fact(NamedTuple):
    value: str
    """Always the text as written: `007`, `no` and `null` are those characters."""
    status: str = "canon"
    by: str | None = None
    """The highest-ranking reporter of this value. None is the human."""
    at: str | None = None
    src: tuple[str, ...] = ()
    seen_by: tuple[str, ...] = ()
    was: tuple[Claim, ...] = ()

    @property
    def is_secret(self) -> bool:
        return self.value.startswith(SECRET_SCHEME)

    @property
    def shown(self) -> str:
        return LOCK if self.is_secret else self.value

    @property
    def claim(self) -> Claim:
        return Claim(self.value, self.by, self.at, self.src)


class Relation(NamedTuple):
    rel: str
    target: str


class Entity(NamedTuple):
    note: Note
    type: str
    title: str
    id: str | None
    aliases: tuple[str, ...]
    tags: tuple[str, ...]
    authority: tuple[str, ...]
    """In a party note, the tags and types over which that agent has authority."""
    relations: tuple[Relation, ...]
    facts: Mapping[str, Fact]
    """By field as written, retconned ones included."""

    @property
    def path(self) -> str:
        return self.note.path

    @property
    def slug(self) -> str:
        return self.note.name

    @property
    def current_facts(self) -> dict[str, Fact]:
        return {field: fact for field, fact in self.facts.items() if fact.status != "retconned"}

    @property
    def summary(self) -> str:
        regions = (found[2] for found in REGION.finditer(self.note.body) if found[1] == "summary")
        return next(regions, "").strip()

    @property
    def prose(self) -> str:
        """The body without its generated regions."""
        return re.sub(r"\n{3,}", "\n\n", REGION.sub("", self.note.body)).strip()

    def field(self, name: str) -> str | None:
        """How this note spells the field, if it has it."""
        alike = (field for field in self.facts if words(field) == words(name))
        return name if name in self.facts else next(alike, None)

    def fact(self, name: str) -> Fact | None:
        """The field's fact under any spelling, unless it is retconned."""
        return self.current_facts.get(self.field(name) or "")


def parse_entity(note: Note, folder_type: str) -> Entity:
    """Raises `HippoError`, naming the note and never a value."""
    try:
        values = front_matter_values(note)
        listed = values.get("facts")
        if not isinstance(listed, dict) and texts(listed):
            raise ValueError("facts must hold `field: value` lines")
        written = listed if isinstance(listed, dict) else {}
        facts = {field: _fact(field, value) for field, value in written.items() if value != ""}
    except ValueError as error:
        raise HippoError(f"{note.path}: {error}") from None
    return Entity(
        note=note,
        type=(as_text(values.get("type")) or folder_type).lower(),
        title=as_text(values.get("title")) or note.title,
        id=as_text(values.get("id")),
        aliases=texts(values.get("aliases")),
        tags=tuple(tag.removeprefix("#") for tag in texts(values.get("tags"))),
        authority=texts(values.get("authority")),
        relations=tuple(
            Relation(str(each["rel"]), unlinked(_text(each["target"])))
            for each in _mappings(values.get("relations"), "rel", "target")
        ),
        facts=facts,
    )


def from_plain_markdown(text: str) -> str:
    return re.sub(r"\\([\W_])", r"\1", text)


def parse_claims(listed: object) -> tuple[Claim, ...]:
    return tuple(map(_claim, _mappings(listed, "value")))


def _fact(field: str, written: object) -> Fact:
    if not isinstance(written, dict):
        return Fact(_text(written))
    if "value" not in written:
        raise ValueError(f"the fact {field} has no `value`; add one")
    status = (as_text(written.get("status")) or "canon").lower().replace("rumour", "rumor")
    if status not in STATUSES:
        raise ValueError(f"the status of {field} must be one of {', '.join(STATUSES)}")
    value, by, at, src = _claim(written)
    seen_by, was = texts(written.get("seen_by")), parse_claims(written.get("was"))
    return Fact(value, status, by, at, src, seen_by, was)


def _claim(written: dict[str, Any]) -> Claim:
    by, at = as_text(written.get("by")), as_text(written.get("at"))
    return Claim(_text(written["value"]), by and unlinked(by), at, texts(written.get("src")))


def _text(value: object) -> str:
    """People also write lists, and YAML takes an unquoted `[[link]]` for one."""
    match value:
        case str():
            return value
        case [[str(target)]]:
            return f"[[{target}]]"
        case list() if all(isinstance(item, str) for item in value):
            return ", ".join(value)
    raise ValueError("a value is nested; put it in quotes")


def _mappings(listed: object, *keys: str) -> list[dict[str, Any]]:
    items = listed if isinstance(listed, list) else []
    return [each for each in items if isinstance(each, dict) and all(key in each for key in keys)]
