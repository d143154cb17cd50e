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
from hippo_facts.entity import Claim, Entity
from hippo_facts.episode import Episode, holds_credential
from hippo_facts.extraction import Reading, StatedFact, Subject
from hippo_facts.hiding import Hidden
from hippo_facts.names import comparable, field_name, words
from hippo_facts.overtaking import since
from hippo_facts.past import Claimed
from hippo_facts.progress import Secret
from hippo_facts.secrecy import DATE, is_identifier, is_secret, odd_words
from hippo_facts.vault import Vault

Clean = Callable[[str], str]

_MARKS = re.compile(r"\[redacted[^\]]*\]")
_ASIDE = {
    "kept": "outdated, so sealed as an earlier value",
    "disputed": "sealed as a claim; see `hippo conflicts`",
}


class _Sealed(NamedTuple):
    text: str
    sure: bool


class Staged(NamedTuple):
    draft: Draft
    secrets: list[Secret]
    values: list[Secret]
    """Those of `secrets` that the notes will refer to. The rest are claims, or outdated."""
    text: str
    """The episode's, fit for anyone to read."""
    is_abridged: bool
    """Whether `text` lacks words that no fact holds."""
    overruled: list[Claimed]
    changes: list[str]
    """A line for each fact, without its value."""


def stage(vault: Vault, episode: Episode, reading: Reading, known: Hidden) -> Staged:
    """`known` are other episodes' secrets, which this one must not repeat."""
    hidden = _secret_values(vault, episode, reading, known)
    own = Scrubber(sealed=(each.text for each in hidden.values() if each.sure))

    def scrub(text: str) -> str:
        return known.scrub(own.scrub(text))

    _check_nothing_missed(episode, scrub, found=bool(hidden or known.found(episode.statement)))
    doubtful = Scrubber(_doubtful(episode, reading, scrub))

    def clean(text: str) -> str:
        return redact(doubtful.scrub(scrub(visible(text))))

    draft = Draft(vault)
    notes = {
        key: _note_for(draft, episode, subject, clean, own)
        for key, subject in reading.subjects.items()
    }
    text = _chronicled(episode, hidden, clean)
    is_abridged = doubtful.finds(scrub(episode.statement)) or _is_unread(episode)
    staged = Staged(draft, [], [], text, is_abridged, [], [])
    for fact in reading.facts:
        entity = notes[fact.subject]
        # A field of the note keeps its name, or its value would escape precedence.
        field = field_name(entity.field(fact.field) or _name(fact.field, clean) or "secret")
        _report(staged, episode, entity, field, hidden.get(fact) or clean(fact.value))
    for source, rel, target in reading.relations:
        if name := _name(rel, clean):
            draft.relate(notes[source], name, notes[target])
    append_entry(draft, episode, text, list(dict.fromkeys(each.slug for each in notes.values())))
    return staged


def _report(
    staged: Staged, episode: Episode, entity: Entity, field: str, value: _Sealed | str
) -> None:
    draft = staged.draft
    told = (episode.agent, episode.at, [episode.id])
    meanwhile = since(draft.vault, episode, draft.current(entity), field)
    if isinstance(value, _Sealed):
        start = episode.statement.index(value.text)
        secret = Secret(entity.path, field, start, start + len(value.text), value.sure)
        if rivals := [s for s in staged.secrets if (s.note, s.field) == (entity.path, field)]:
            if rivals[0] != secret:
                raise HippoError("two of its secrets would share a field; rename one field")
            return
        made = draft.report_secret(entity, field, *told, meanwhile)
        staged.secrets.append(secret)
        if made.action not in ("kept", "disputed"):
            staged.values.append(secret)
        status = _ASIDE.get(made.action) or f"{made.fact.status}, sealed"
    elif _MARKS.sub("", value).strip():
        made = draft.report(entity, field, value, *told, meanwhile)
        if made.action == "kept" and comparable(value) != comparable(made.fact.value):
            lost = Claim(value, src=(episode.id,))
            staged.overruled.append(Claimed(draft.current(entity), field, lost))
        status = made.fact.status
    else:
        return
    staged.changes.append(f"{entity.slug} {field}: {made.action} ({status})")


def _secret_values(
    vault: Vault, episode: Episode, reading: Reading, known: Hidden
) -> dict[StatedFact, _Sealed]:
    """The facts to seal, each with its value as the episode spells it."""
    hidden = {}
    stated = [fact for fact in reading.facts if fact.value != MARK]  # The rest were erased.
    for fact in stated:
        subject = reading.subjects[fact.subject]
        entity = subject.entity or _blank(vault, subject.type)
        # No note may hold what the redactor would remove, such as an email address.
        flagged = fact.flagged or redact(fact.value) != fact.value
        certain = is_secret(vault, entity, fact.field, fact.value, flagged=flagged)
        likely = not DATE.fullmatch(fact.value) and (
            is_secret(vault, entity, fact.field, fact.value, marked=episode.marked)
            or (episode.marked and f"={fact.value}" in episode.text)
        )
        # It is sealed in this field too, since `[redacted]` would lose it.
        is_repeat = words(known.scrub(fact.value)) == words(MARK) != words(fact.value)
        if certain or likely or is_repeat:
            if spelled := _as_spelled(episode.statement, fact.value):
                is_name = not odd_words(spelled) and Scrubber([spelled]).finds(subject.name)
                hidden[fact] = _Sealed(spelled, certain or (likely and not is_name))
            elif certain or (likely and is_identifier(fact.value)):
                raise HippoError("the model gave a secret that the episode lacks; sleep again")
    if episode.facts and episode.marked:
        hidden = {fact: _Sealed(fact.value, sure=False) for fact in stated} | hidden
    if any(len(each.text) > MAX_VALUE_CHARACTERS for each in hidden.values()):
        raise HippoError(f"a secret is over {MAX_VALUE_CHARACTERS:,} characters; keep it elsewhere")
    # A field that this very episode makes secret takes no plain value beside it.
    fields = {(fact.subject, *words(fact.field)) for fact in hidden}
    for fact in stated:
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


def _check_nothing_missed(episode: Episode, scrub: Clean, *, found: bool) -> None:
    """Filing removes the inbox file, and with it any secret that was not sealed."""
    if episode.secret and (not found or holds_credential(scrub(episode.statement))):
        raise HippoError(
            "withheld, since it holds a secret that was not extracted; "
            "seal that with `hippo secrets set`, then delete the file"
        )


def _doubtful(episode: Episode, reading: Reading, scrub: Clean) -> list[str]:
    """In a marked episode, an odd word that no fact accounts for may be a missed secret."""
    names = (each.entity.slug for each in reading.subjects.values() if each.entity)
    known = [words(name) for name in (*names, *(episode.about if episode.facts else ()))]
    odd = odd_words(scrub(episode.text)) if episode.marked else []
    return [each for each in odd if words(each) not in known]


def _is_unread(episode: Episode) -> bool:
    """No model looks for the secret in the text that comes with stated facts."""
    return bool(episode.marked and episode.facts and episode.text)


def _chronicled(episode: Episode, hidden: Iterable[StatedFact], clean: Clean) -> str:
    """A stated value is left out by its place, since one may be too short to search for."""
    sealed = {(fact.field, fact.value) for fact in hidden}
    facts = tuple((f, MARK if (f, value) in sealed else value) for f, value in episode.facts)
    text = MARK if _is_unread(episode) else episode.text
    return clean(episode._replace(text=text, facts=facts).statement)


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
