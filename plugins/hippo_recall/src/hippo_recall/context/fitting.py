"""Fits the parts of a context into its budget."""

from collections import Counter
from collections.abc import Sequence
from math import inf

from hippo_core.errors import HippoError
from hippo_core.text import CHARACTERS_PER_TOKEN, beginning
from hippo_recall.context.parts import READ_THESE, Context, Part

_MOST_MATCHES = {"note": 5}
_ALWAYS = ("warning", "session")
_TOKENS_FOR_OMISSIONS = 20
# How much of the room a long part may take before the others have had theirs.
_ENTRY_SHARE, _SHARE = 2 / 3, 1 / 4
# In characters. Less than this would be little more than a label and a pointer.
_LEAST_OF_ENTRY, _LEAST = 120, 320


def fit(parts: Sequence[Part], budget: int) -> Context:
    """As `fit_most`, but raises `HippoError` if even what always stays is over the budget."""
    context = fit_most(parts, budget)
    if context.tokens > budget:
        raise HippoError(
            f"what every session is handed needs {context.tokens} tokens and the budget is "
            f"{budget}; raise context_tokens"
        )
    return context


def fit_most(parts: Sequence[Part], budget: int) -> Context:
    """The strongest parts that fit, long ones by their beginning. Warnings and the id stay."""
    if _are_few(parts) and Context(parts).tokens <= budget:
        return Context(parts)
    room = _Room(parts, (budget - _TOKENS_FOR_OMISSIONS) * CHARACTERS_PER_TOKEN)
    strongest = sorted(range(len(parts)), key=lambda at: -parts[at].strength)
    for at in strongest:
        room.admit(at)
    for at in strongest:
        room.lengthen(at)
    cut = [part.ref for at, part in room.taken.items() if part != parts[at]]
    context = Context(room.chosen(), len(parts) - len(room.taken), cut=cut)
    return context._replace(says_omitted=context.tokens <= budget)


class _Room:
    def __init__(self, parts: Sequence[Part], characters: int) -> None:
        self._parts, self._characters = parts, characters
        self.taken = {
            at: part if part.kind == "session" else _cut(part, self._share(part, characters))
            for at, part in enumerate(parts)
            if part.kind in _ALWAYS
        }
        self._shared = self._left()

    def chosen(self) -> list[Part]:
        return [part for _, part in sorted(self.taken.items())]

    def admit(self, at: int) -> None:
        part = self._parts[at]
        if at in self.taken or not _are_few([*self.taken.values(), part]):
            return
        share = self._share(part, self._shared)
        # What comes whatever the task is first in line, and could leave nothing for the rest.
        is_modest = part.strength < inf or len(part.text) <= share
        if is_modest and self._take(at, part):
            return
        size = min(share, self._left_for(at))
        may_cut = len(part.text) > share or part.kind == "entry"
        if may_cut and size >= _least(part):
            self._take(at, _cut(part, size))
        elif part.kind == "entry":
            self._take(at, by_path(part.ref))

    def lengthen(self, at: int) -> None:
        part, taken = self._parts[at], self.taken.get(at)
        if taken and taken != part and taken.kind == part.kind:
            self._take(at, _cut(part, len(taken.text) + max(0, self._left())))

    def _take(self, at: int, part: Part) -> bool:
        wanted = self.taken | {at: part}
        fits = len(Context([p for _, p in sorted(wanted.items())]).text) <= self._characters
        if fits:
            self.taken = wanted
        return fits

    def _left(self) -> int:
        return self._characters - len(Context(self.chosen()).text)

    def _left_for(self, at: int) -> int:
        part = self._parts[at]
        has_heading = any(other.heading == part.heading for other in self.taken.values())
        return self._left() - len("\n\n\n") - (0 if has_heading else len(part.heading))

    @staticmethod
    def _share(part: Part, room: int) -> int:
        return max(_least(part), int(room * (_ENTRY_SHARE if part.kind == "entry" else _SHARE)))


def by_path(path: str) -> Part:
    return Part("required", path, f"- {path}", READ_THESE)


def _least(part: Part) -> int:
    return _LEAST_OF_ENTRY if part.kind == "entry" else _LEAST


def _cut(part: Part, characters: int) -> Part:
    text = part.marking(characters) if part.marking and len(part.text) > characters else part.text
    return part._replace(text=beginning(text, characters, part.rest))


def _are_few(parts: Sequence[Part]) -> bool:
    kinds = Counter(part.kind for part in parts)
    return all(kinds[kind] <= most for kind, most in _MOST_MATCHES.items())
