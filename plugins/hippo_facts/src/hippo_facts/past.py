"""Recognises the part of a text that gives a value which lost to a ruling or a newer fact."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from hippo_core.terms import terms
from hippo_facts.entity import Claim, Entity
from hippo_facts.names import comparable, words
from hippo_facts.vault import Vault

_SENTENCE_END = re.compile(r"((?<=[.!?;])\s+|\n)")
_CONJUNCTION = re.compile(r"(,?\s+(?:and|but)\s+)")
_STATED = re.compile(r"(?m)^.+?: (.+?) = (.*)$")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")


class Claimed(NamedTuple):
    """One value that was claimed for a field."""

    entity: Entity
    field: str
    claim: Claim
    is_on_record: bool = False
    """In a dispute or among the earlier values, and not just as the fact itself."""

    def parted(self, text: str, *, is_source: bool = False) -> tuple[str, str]:
        """The text without what gives this value, and that. A source may use other words."""
        value = self.claim.value
        if not _says(text, value):
            is_all = is_source and not _STATED.search(text) and not self._tells_of_change(text)
            return ("", text) if is_all else (text, "")
        names = (self.entity.slug, self.entity.title, *self.entity.aliases)
        if not (is_source or any(_says(text, name) for name in names)):
            return text, ""
        # In a source, a value that never stands beside its field is still the one reported.
        prose = _STATED.sub("", text)
        is_loose = is_source and not any(map(self._gives, _SENTENCE_END.split(prose)))
        lines = [self._parted_line(line, is_loose) for line in text.split("\n")]
        lost = "\n".join(gone for _, gone in lines if gone)
        rest = "\n".join(kept for kept, gone in lines if kept or not gone).strip()
        return (rest, lost) if lost else (text, "")

    def is_given_in(self, text: str) -> bool:
        return bool(self.parted(text)[1])

    def _parted_line(self, line: str, is_loose: bool) -> tuple[str, str]:
        value = self.claim.value
        stated = _STATED.fullmatch(line)
        if stated and self.entity.field(stated[1]):
            is_it = words(stated[1]) == words(self.field) and _spaced(stated[2]) == _spaced(value)
            return ("", line) if is_it else (line, "")
        kept, lost = [], []
        for sentence in _SENTENCE_END.split(line)[::2]:
            is_given = _says(sentence, value) and (is_loose or self._gives(sentence))
            if is_given and not self._tells_of_change(sentence):
                rest, gone = self._parted_sentence(sentence)
                kept.append(rest)
                lost.append(gone)
            else:
                kept.append(sentence)
        if _says(line, value) and _SENTENCE_END.search(value) and (is_loose or self._gives(line)):
            return "", line
        return (" ".join(filter(None, kept)), " ".join(lost)) if lost else (line, "")

    def _parted_sentence(self, sentence: str) -> tuple[str, str]:
        """What an `and` or a `but` joins to the statement is another one."""
        parts = _CONJUNCTION.split(sentence)
        places = [n for n in range(0, len(parts), 2) if _says(parts[n], self.claim.value)]
        if not places:
            return "", sentence
        named = (n for n in range(0, places[0], 2) if self._names_field(parts[n]))
        first = next(named, places[0])
        end = places[-1] + 1
        rest = parts[: first - 1] + parts[end:] if first else parts[end + 1 :]
        return "".join(rest), "".join(parts[first:end])

    def _gives(self, sentence: str) -> bool:
        """Not if the field follows in another clause: "the deposit is 900, apart from the rent"."""
        clauses = sentence.split(", ")
        starts = (", ".join(clauses[: n + 1]) for n in range(len(clauses)))
        return self._names_field(next((s for s in starts if _says(s, self.claim.value)), ""))

    def _names_field(self, text: str) -> bool:
        field = self.field.replace("_", " ")
        return set(terms(field) or words(field)) <= {*terms(text), *words(text)}

    def _tells_of_change(self, text: str) -> bool:
        """One value may be a part of the other, as York is of New York."""
        new = self.entity.fact(self.field)
        return bool(new and _says(text, new.value) and not _says(self.claim.value, new.value))


def parted(
    text: str, past: Iterable[Claimed], sources: Mapping[str, str] | None = None
) -> tuple[str, str]:
    """What is still true of a text, and what is not. `sources` has episodes' texts by id."""
    rest, lost = text, []
    for each in past:
        told = (sources[id] for id in each.claim.src if sources and id in sources)
        is_source = any(_spaced(source) == _spaced(text) for source in told)
        rest, gone = each.parted(rest, is_source=is_source)
        lost.append(gone)
    return rest, "\n".join(filter(None, lost))


def is_told_by(text: str, standing: Claimed, sources: Mapping[str, str]) -> bool:
    """Whether the text gives the value, or is taken from a report of it."""
    told = (sources[id] for id in standing.claim.src if id in sources)
    # A value that was edited by hand keeps the sources of the one before.
    may_be_it = standing.is_on_record or _says(text, standing.claim.value)
    return standing.is_given_in(text) or (may_be_it and any(_says(each, text) for each in told))


def past_values(vault: Vault, entity: Entity) -> Iterator[Claimed]:
    """As the note and its settled disputes record them."""
    return (report for report, stands in claimed_values(vault, entity) if not stands)


def claimed_values(vault: Vault, entity: Entity) -> Iterator[tuple[Claimed, bool]]:
    """Each plain one, and whether it is the fact's value or part of an open dispute."""
    for field, fact in entity.facts.items():
        dispute = vault.dispute(entity, field)
        standing = {comparable(claim.value) for claim in dispute.claims if dispute.is_open}
        if fact.status != "retconned":
            standing.add(comparable(fact.value))
        recorded = (*fact.was, *dispute.claims)
        for claim in (*recorded, fact.claim):
            value = comparable(claim.value)
            # A ruling cites the sources of every claim.
            rivals = {id for c in dispute.claims if comparable(c.value) != value for id in c.src}
            own = claim._replace(src=tuple(id for id in claim.src if id not in rivals))
            if not claim.is_secret:
                yield Claimed(entity, field, own, claim in recorded), value in standing


def without_values(text: str, values: Iterable[str]) -> str:
    """The text without its sentences that name any of the values."""
    values, sentences = list(values), re.split(r"(?<=[.!?])\s+", text)
    kept = [each for each in sentences if not any(_says(each, value) for value in values)]
    return text if kept == sentences else " ".join(kept)


def without_past(text: str, past: Sequence[Claimed]) -> str:
    """A text on one entity, without its sentences that give a field's old value alone."""
    sentences = re.split(r"(?<=[.!?])\s+", text)
    return " ".join(
        sentence
        for sentence in sentences
        if not any(each.is_given_in(f"{each.entity.slug}\n{sentence}") for each in past)
    )


def _says(text: str, phrase: str) -> bool:
    wanted = _spaced(phrase)
    return bool(wanted.strip()) and wanted in _spaced(text)


@lru_cache(maxsize=64)
def _spaced(text: str) -> str:
    """Its words, with a number as one, so that 1,900 and 900.50 do not say 900."""
    return f" {' '.join(_WORD.findall(_THOUSANDS.sub('', comparable(text))))} "
