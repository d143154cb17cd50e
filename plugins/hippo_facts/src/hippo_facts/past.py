"""Recognises a text that gives a value which has lost: to a ruling, or to a newer fact."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from hippo_core.terms import terms
from hippo_facts.entity import Claim, Entity
from hippo_facts.names import comparable, words
from hippo_facts.vault import Vault

_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|\n")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")


class Past(NamedTuple):
    entity: Entity
    field: str
    lost: Claim

    def is_outdated_report(self, text: str) -> bool:
        """For the text of one of its sources. After a ruling those include the winner's."""
        current = self.entity.fact(self.field)
        if current is None or not _tells_of_change(text, self.lost.value, current.value):
            return True
        return self.is_given_in(text)

    def is_given_in(self, text: str) -> bool:
        """By a sentence with the field and its old value alone, in a text about the entity."""
        entity, current = self.entity, self.entity.fact(self.field)
        if not _says(text, self.lost.value):
            return False
        names, field = (entity.slug, entity.title, *entity.aliases), self.field.replace("_", " ")
        return any(_says(text, name) for name in names) and any(
            _says(sentence, self.lost.value)
            and set(terms(field) or words(field)) <= {*terms(sentence), *words(sentence)}
            and not (current and _tells_of_change(sentence, self.lost.value, current.value))
            for sentence in _SENTENCE_END.split(text)
        )


def past_values(vault: Vault, entity: Entity) -> Iterator[Past]:
    """As the note and its settled disputes record them."""
    for field, fact in entity.facts.items():
        dispute = vault.dispute(entity, field)
        standing = {comparable(claim.value) for claim in dispute.claims if dispute.is_open}
        if fact.status != "retconned":
            standing.add(comparable(fact.value))
        for claim in (*fact.was, *dispute.claims, fact.claim):
            if comparable(claim.value) not in standing and not claim.is_secret:
                yield Past(entity, field, claim)


def without_values(text: str, values: Iterable[str]) -> str:
    """The text without its sentences that name any of the values."""
    values, sentences = list(values), re.split(r"(?<=[.!?])\s+", text)
    kept = [each for each in sentences if not any(_says(each, value) for value in values)]
    return text if kept == sentences else " ".join(kept)


def without_past(text: str, past: Sequence[Past]) -> str:
    """A text on one entity, without its sentences that give a field's old value alone."""
    sentences = re.split(r"(?<=[.!?])\s+", text)
    return " ".join(
        sentence
        for sentence in sentences
        if not any(each.is_given_in(f"{each.entity.slug}\n{sentence}") for each in past)
    )


def _tells_of_change(sentence: str, old: str, new: str) -> bool:
    """One value may be a part of the other, as York is of New York."""
    return _says(sentence, new) and not _says(old, new)


def _says(text: str, phrase: str) -> bool:
    wanted = _spaced(phrase)
    return bool(wanted.strip()) and wanted in _spaced(text)


@lru_cache(maxsize=64)
def _spaced(text: str) -> str:
    """Its words, with a number as one, so that 1,900 and 900.50 do not say 900."""
    return f" {' '.join(_WORD.findall(_THOUSANDS.sub('', comparable(text))))} "
