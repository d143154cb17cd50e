"""Recognises a value that was sealed on this machine, without the value or the identity."""

import re
from collections.abc import Iterable
from functools import cached_property
from hashlib import blake2b

from attrs import frozen

from hippo_core.app import Hippo
from hippo_core.files import signature
from hippo_core.records import RecordFile
from hippo_core.scrubber import DISTINCTIVE, Scrubber
from hippo_facts.names import words

_WORD = re.compile(r"[^\W_]+")
_FEWEST_LETTERS, _BYTES = 5, 6


@frozen
class _Record:
    marks: tuple[str, ...]
    """`LENGTH:HASH` of each value's letters and digits."""


class Fingerprints:
    """A value counts in any case and spacing, from the start of a word to the end of one."""

    def __init__(self, app: Hippo) -> None:
        self._app = app
        path = app.home / "sealed" / "fingerprints.json"
        self._file = RecordFile(_Record, path, version=1, remedy="remove it")

    def add(self, values: Iterable[str]) -> None:
        letters = ("".join(words(value)) for value in values if len(value.strip()) >= DISTINCTIVE)
        new = {self._mark(each) for each in letters if len(each) >= _FEWEST_LETTERS}
        if not new <= self._load():
            with self._app.lock("fingerprints"):
                self._file.path.parent.mkdir(mode=0o700, exist_ok=True)
                self._file.save(_Record(tuple(sorted(self._load() | new))))

    def found(self, text: str) -> list[str]:
        """The values in the text, as it spells them."""
        if not (marks := self._load()):
            return []
        lengths = {int(length) for mark in marks if (length := mark.partition(":")[0]).isdecimal()}
        parts = [(each.span(), "".join(words(each[0]))) for each in _WORD.finditer(text)]
        found, longest = [], max(lengths, default=0)
        for first, ((start, _), _) in enumerate(parts):
            letters = ""
            for (_, end), more in parts[first : first + longest]:
                if len(letters := letters + more) > longest:
                    break
                if len(letters) in lengths and self._mark(letters) in marks:
                    found.append(text[start:end])
        return found

    def scrub(self, text: str) -> str:
        return Scrubber(self.found(text)).scrub(text)

    def _load(self) -> set[str]:
        record = self._file.load(lambda marks: _Record(tuple(map(str, marks))))
        return set(record.marks if record else ())

    @cached_property
    def _key(self) -> bytes:
        return bytes.fromhex(signature(self._app.home, "fingerprints", b""))

    def _mark(self, letters: str) -> str:
        digest = blake2b(letters.encode(), key=self._key, digest_size=_BYTES)
        return f"{len(letters)}:{digest.hexdigest()}"
