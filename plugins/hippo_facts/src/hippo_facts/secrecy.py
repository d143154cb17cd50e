"""Decides which reported values are secret, and which words in a text may be."""

import re

from hippo_core.redaction import redact
from hippo_core.scrubber import DISTINCTIVE
from hippo_facts.entity import Entity
from hippo_facts.episode import Episode
from hippo_facts.names import words
from hippo_facts.vault import Vault

DATE = re.compile(r"\d{4}-\d\d-\d\d")

_IDENTIFIER = re.compile(r"(?=.*[0-9])[A-Za-z0-9-]{6,}")
_PLAIN_WORD = re.compile(r"[^\W\d_]+(?:['\u2019.-][^\W\d_]+)?|[\d.,:]{1,5}|\W+")
_ASSIGNED = re.compile(r"\w=([^\s,;]{3,})")
_CREDENTIAL_FIELD = re.compile(
    r"\b(?:pass(?:word|wd|phrase|code)?|pwd?|secret|token|phrase|key|pin|code|wi ?fi)\b"
)
_AROUND = "=.,;:!?\"'`()[]{}<>"


def is_secret(
    vault: Vault,
    entity: Entity,
    field: str,
    value: str,
    *,
    flagged: bool = False,
    marked: bool = False,
) -> bool:
    """Whether a reported value is surely a secret.

    It is if the type lists the field, the field holds a secret already, the model `flagged` it,
    or the episode was `marked` secret and the field or the value looks like a credential.
    """
    likely = marked and looks_secret(field, value)
    return flagged or likely or vault.is_secret_field(entity, field)


def looks_secret(field: str, value: str) -> bool:
    return bool(
        is_identifier(value) or _CREDENTIAL_FIELD.search(" ".join(words(field))) or odd_words(value)
    )


def is_identifier(value: str) -> bool:
    return bool(_IDENTIFIER.fullmatch("".join(value.split())))


def odd_words(text: str) -> list[str]:
    """Those that no dictionary has, by their shape, and the value of each `name=value`."""
    bare = (each.strip(_AROUND) for each in re.split(r"\s|\[redacted[^\]]*\]|(?<=\w)=(?=\w)", text))
    odd = [each for each in bare if len(each) >= DISTINCTIVE and not _is_plain(each)]
    return [*odd, *(each.strip(_AROUND) for each in _ASSIGNED.findall(text) if "[" not in each)]


def _is_plain(word: str) -> bool:
    parts = re.split(r"['\u2019.-]", word)
    is_mixed = any(not (each.islower() or each.istitle() or each.isupper()) for each in parts)
    is_plain = _PLAIN_WORD.fullmatch(word) and not (is_mixed and word.lower() != word.upper())
    return bool(is_plain or DATE.fullmatch(word))


def suspects(episode: Episode) -> list[str]:
    """What may be the secret of an episode that no model has read."""
    kept = redact(episode.statement)
    parts = (each.strip(_AROUND) for each in re.split(r"[\s=:]", episode.statement))
    removed = (each for each in parts if each not in kept)
    return [*removed, *(odd_words(episode.statement) if episode.marked else ())]
