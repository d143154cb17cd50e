"""The topics and budgets of `packs.json`, and which topic a note belongs to."""

import json
import re
from functools import cache
from typing import Annotated

import msgspec

from hippo_catalog.roots import Root
from hippo_core.errors import HippoError
from hippo_core.records import check_version

VERSION = 1
_ID = re.compile(r"\w[\w.-]{0,59}")
_LATIN = "[0-9a-z\u00df-\u024f]"
_Size = Annotated[int, msgspec.Meta(ge=1)]


class Pack(msgspec.Struct, frozen=True):
    id: str
    title: str = ""
    read_when: str = ""
    strong: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()


class LegacyLink(msgspec.Struct, frozen=True):
    path: str
    target: str = "."


class Config(msgspec.Struct, frozen=True):
    version: int = VERSION
    router_budget_bytes: _Size = 12000
    pack_budget_bytes: _Size = 32000
    gist_clamp: _Size = 420
    pack_gist_clamp: _Size = 300
    hot_count: Annotated[int, msgspec.Meta(ge=0)] = 12
    packs: tuple[Pack, ...] = ()
    fallback: str = "misc"
    fallback_title: str = "Everything else"
    fallback_read_when: str = "No other pack fits"
    router_notes: tuple[str, ...] = ()
    legacy_links: tuple[LegacyLink, ...] = ()

    @property
    def all_packs(self) -> dict[str, Pack]:
        """By id, in the order given, with the fallback last."""
        packs = {pack.id: pack for pack in self.packs}
        fallback = Pack(self.fallback, self.fallback_title, self.fallback_read_when)
        packs[self.fallback] = packs.pop(self.fallback, fallback)
        return packs


def read_config(root: Root) -> Config:
    """People write this file, so unlike in a record its version may be left out."""
    file = root.folder / root.config_file
    data = root.read(root.config_file) or b""
    try:
        values = json.loads(data) if data.strip() else {}
        if isinstance(values, dict) and isinstance(values.get("version"), int):
            check_version(values["version"], VERSION, root.config_file)
        config = msgspec.convert(values, Config, strict=False)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise HippoError(f"cannot use {file}: {error}; correct it") from None
    for name in config.all_packs:
        if not _ID.fullmatch(name):
            raise HippoError(
                f"{name!r} in {file} is no pack id; use up to 60 letters, digits, `.`, `_` and `-`"
            )
    # Ids become file names, and many disks ignore case.
    ids = [pack.id.casefold() for pack in config.packs]
    if repeated := [name for name in ids if ids.count(name) > 1]:
        raise HippoError(f"{file} has the pack {repeated[0]} twice; merge or rename them")
    return config


class Classifier:
    def __init__(self, config: Config) -> None:
        self._fallback = config.fallback
        self._weights = [
            (term, pack.id, weight)
            for pack in config.packs
            for term, weight in (_terms(pack.keywords, 1) | _terms(pack.strong, 3)).items()
        ]

    def best_pack(self, text: str) -> str:
        text, scores = text.casefold(), dict[str, int]()
        for term, pack, weight in self._weights:
            if term in text and _at_word_start(term).search(text):
                scores[pack] = scores.get(pack, 0) + weight
        return max(scores, key=scores.__getitem__, default=self._fallback)


def _terms(terms: tuple[str, ...], weight: int) -> dict[str, int]:
    return {term.casefold(): weight for term in terms if term.strip()}


@cache
def _at_word_start(term: str) -> re.Pattern[str]:
    """Scripts that put no spaces between words match anywhere."""
    literal = re.escape(term)
    # Looking behind last lets the search skip ahead to the literal.
    return re.compile(f"{literal}(?<!{_LATIN}{literal})" if re.match(_LATIN, term) else literal)
