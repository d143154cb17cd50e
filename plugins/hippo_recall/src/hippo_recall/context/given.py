"""What a session has been told, so that nothing comes twice, not even in other words."""

from collections.abc import Iterable
from zlib import crc32

from hippo_core.text import squash
from hippo_recall.context.parts import Part
from hippo_recall.trail.names import subject_words

_GIST = "~"
# A dream rewords a lesson as it files it in a note, and sessions learn the same thing again.
_FEWEST_WORDS, _MOST_WORDS, _SAME_SHARE = 8, 40, 0.65


def key_of(text: str) -> str:
    return f"{crc32(squash(text).encode(errors='replace')):08x}"


def gist_of(text: str) -> tuple[str, ...]:
    """A key that is alike for texts that are alike. A short text has none."""
    words = subject_words(text)[:_MOST_WORDS]
    marks = (key_of(word)[:4] for word in words)
    return (_GIST + " ".join(sorted(marks)),) if len(words) >= _FEWEST_WORDS else ()


class Given:
    def __init__(self, keys: Iterable[str] = ()) -> None:
        self._keys = set(keys)

    def __contains__(self, key: str) -> bool:
        if not key.startswith(_GIST):
            return key in self._keys
        words = set(key[1:].split())
        others = (set(other[1:].split()) for other in self._keys if other.startswith(_GIST))
        return any(len(words & other) >= _SAME_SHARE * len(words) for other in others)

    def says(self, text: str) -> bool:
        return key_of(text) in self or any(gist in self for gist in gist_of(text))

    def add(self, parts: Iterable[Part]) -> None:
        self._keys.update(key for part in parts for key in part.keys)

    def without_repeats(self, parts: Iterable[Part]) -> list[Part]:
        """Without those that say what was given, or what an earlier one says."""
        kept, seen = [], Given(self._keys)
        for part in parts:
            gists = [key in seen for key in part.keys if key.startswith(_GIST)]
            if not (any(key in seen for key in part.keys[:1]) or (gists and all(gists))):
                kept.append(part)
                seen.add([part])
        return kept
