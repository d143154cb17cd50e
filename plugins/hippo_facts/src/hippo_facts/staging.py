"""Turns what an episode states into a draft that holds none of its secrets. Writes nothing."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from hippo_core.errors import HippoError
from hippo_core.notes import Note
from hippo_core.redaction import redact
from hippo_core.scrubber import MARK, Scrubber
from hippo_facts.chronicle import append_entry, visible
from hippo_facts.drafts import MAX_VALUE_CHARACTERS, Draft
from hippo_facts.entity import Entity
from hippo_facts.episode import Episode, holds_credential
from hippo_facts.extraction import Reading, StatedFact, Subject
from hippo_facts.names import field_name, words
from hippo_facts.progress import Secret
from hippo_facts.sealing import is_secret
from hippo_facts.vault import Vault

Clean = Callable[[str], str]

_MARKS = re.compile(r"\[redacted[^\]]*\]")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_IDENTIFIER = re.compile(r"(?<![\w-])(?=[\w-]*\d)[\w-]{6,}")


class Staged(NamedTuple):
    draft: Draft
    secrets: list[Secret]
    text: str
    """The episode's, fit for anyone to read."""
    changes: list[str]
    """A line for each fact, without its value."""


def stage(vault: Vault, episode: Episode, reading: Reading, sealed: Iterable[str]) -> Staged:
    """`sealed` are other episodes' secrets, which this one must not repeat."""
    hidden = _secret_values(vault, episode, reading)
    scrubber = Scrubber([*hidden.values(), *sealed])
    _check_nothing_missed(episode, scrubber, found=bool(hidden))
    clean = _cleaner(episode, reading, scrubber)
    draft, secrets, changes = Draft(vault), [], []
    notes = {
        key: _note_for(draft, episode, subject, clean, scrubber)
        for key, subject in reading.subjects.items()
    }
    for fact in reading.facts:
        entity, field = notes[fact.subject], field_name(_name(fact.field, clean) or "secret")
        if fact in hidden:
            start = episode.statement.index(hidden[fact])
            secrets.append(Secret(entity.path, field, start, start + len(hidden[fact])))
            made = draft.report_secret(entity, field, episode.agent, episode.at, [episode.id])
        elif _MARKS.sub("", value := clean(fact.value)).strip():
            made = draft.report(entity, field, value, episode.agent, episode.at, [episode.id])
        else:
            continue
        status = f"{made.fact.status}, sealed" if fact in hidden else made.fact.status
        changes.append(f"{entity.slug} {field}: {made.action} ({status})")
    for source, rel, target in reading.relations:
        if name := _name(rel, clean):
            draft.relate(notes[source], name, notes[target])
    text = clean(episode.statement)
    append_entry(draft, episode, text, list(dict.fromkeys(each.slug for each in notes.values())))
    return Staged(draft, secrets, text, changes)


def _secret_values(vault: Vault, episode: Episode, reading: Reading) -> dict[StatedFact, str]:
    """The facts to seal, each with its value as the episode spells it."""
    hidden = {}
    for fact in reading.facts:
        if fact.value == MARK:
            continue  # Erased while its episode waited. It must not replace the sealed value.
        subject = reading.subjects[fact.subject]
        entity = subject.entity or _blank(vault, subject.type)
        # No note may hold what the redactor would remove, such as an email address.
        flagged = fact.flagged or redact(fact.value) != fact.value
        certain = is_secret(vault, entity, fact.field, fact.value, flagged=flagged)
        if certain or is_secret(vault, entity, fact.field, fact.value, marked=episode.marked):
            if spelled := _as_spelled(episode.statement, fact.value):
                hidden[fact] = spelled
            elif certain or not _DATE.fullmatch(fact.value):
                raise HippoError("the model gave a secret that the episode lacks; sleep again")
    if episode.secret and episode.facts and not hidden:
        hidden = {fact: fact.value for fact in reading.facts}
    if any(len(value) > MAX_VALUE_CHARACTERS for value in hidden.values()):
        raise HippoError(f"a secret is over {MAX_VALUE_CHARACTERS:,} characters; keep it elsewhere")
    # A field that this very episode makes secret takes no plain value beside it.
    fields = {(fact.subject, *words(fact.field)) for fact in hidden}
    for fact in reading.facts:
        if fact not in hidden and (fact.subject, *words(fact.field)) in fields:
            raise HippoError("the model gave one field a secret and a plain value; sleep again")
    return hidden


def _blank(vault: Vault, kind: str) -> Entity:
    return Entity(Note("", ""), kind, "", None, (), (), (), (), {})


def _as_spelled(text: str, value: str) -> str | None:
    """A password that the model put in another case would be sealed wrong, and so be lost."""
    if value in text:
        return value
    for line in text.splitlines():
        before, found, after = Scrubber([value]).scrub(line.replace(MARK, "")).partition(MARK)
        if found:
            following = re.escape(after.partition(MARK)[0]) + ("" if MARK in after else "$")
            if spelled := re.match(f"{re.escape(before)}(.+?){following}", line):
                return spelled[1]
    return None


def _check_nothing_missed(episode: Episode, scrubber: Scrubber, *, found: bool) -> None:
    """Filing removes the inbox file, and with it any secret that was not sealed."""
    if episode.secret and (not found or holds_credential(scrubber.scrub(episode.statement))):
        raise HippoError(
            "withheld, since it holds a secret that was not extracted; "
            "seal that with `hippo secrets set`, then delete the file"
        )


def _cleaner(episode: Episode, reading: Reading, scrubber: Scrubber) -> Clean:
    """In a marked episode, an identifier that no fact accounts for may be a missed secret."""
    rest = scrubber.scrub(episode.statement) if episode.marked else ""
    names = (each.entity.slug for each in reading.subjects.values() if each.entity)
    known = {tuple(words(name)) for name in (*names, *(episode.about if episode.facts else ()))}
    doubtful = Scrubber(
        each
        for each in _IDENTIFIER.findall(rest)
        if not _DATE.fullmatch(each) and tuple(words(each)) not in known
    )
    return lambda text: redact(doubtful.scrub(scrubber.scrub(visible(text))))


def _name(text: str, clean: Clean) -> str:
    name = " ".join(_MARKS.sub("", clean(text)).replace("()", "").split()).strip(" ,:#-")
    return name if words(name) else ""


def _note_for(
    draft: Draft, episode: Episode, subject: Subject, clean: Clean, scrubber: Scrubber
) -> Entity:
    aliases = [alias for alias in subject.aliases if words(alias) and clean(alias) == alias]
    if entity := subject.entity:
        if scrubber.finds(entity.slug):
            raise HippoError("the file name of its entity's note holds the secret; rename the note")
        if clean(subject.name) == subject.name and not episode.facts:
            aliases.insert(0, subject.name)
        return draft.add_aliases(draft.scrub(entity, scrubber.scrub), aliases)
    party = draft.vault.party(episode.agent)
    domains = [each for each in subject.domains if words(each) and clean(each) == each]
    title = _name(subject.name, clean) or subject.type.capitalize()
    entity = draft.create(subject.type, title, tags=domains or (party.tags if party else ()))
    return draft.add_aliases(entity, aliases)
