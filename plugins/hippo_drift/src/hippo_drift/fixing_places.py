"""Where on its line a finding stands. The line may hold the same letters in another sense."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import zip_longest
from typing import NamedTuple

from hippo_core.code import Drift
from hippo_core.gate import name_places
from hippo_core.notes import Note


class Place(NamedTuple):
    found: Drift
    start: int
    end: int
    """In the note's text, as it was checked."""


Check = Callable[[Sequence[Note]], Sequence[Drift]]


def swap_of(found: Drift) -> tuple[str, str]:
    """What goes and what comes. A member is renamed whatever object it is written with."""
    old, new = found.name, found.now or ""
    owner = old[: old.rfind(".") + 1]
    if found.kind == "name" and new.startswith(owner):
        return old.removeprefix(owner), new.removeprefix(owner)
    return old, new


def places_of(notes: Mapping[str, Note], drift: Sequence[Drift], check: Check) -> list[Place]:
    """Of several on a line, only those that `check` still reports with the others blanked out."""

    @cache
    def by_line(path: str, old: str, new: str) -> dict[int, list[tuple[int, int]]]:
        text, spans = notes[path].text, defaultdict(list)
        for span in name_places(text, old, new):
            spans[text.count("\n", 0, span[0]) + 1].append(span)
        return spans

    sure: list[Place] = []
    rivals: dict[Drift, list[Place]] = {}
    doubts: dict[tuple[str, int], list[Place]] = defaultdict(list)
    for found in drift:
        rivals[found] = [Place(found, *s) for s in by_line(found.path, *swap_of(found))[found.line]]
        for place in rivals[found]:
            is_sure = len(rivals[found]) == 1 or _is_links_text(notes[found.path].text, place)
            (sure if is_sure else doubts[found.path, found.line]).append(place)
    # One check settles a place on every line.
    for batch in zip_longest(*doubts.values()):
        asked: list[Place] = list(filter(None, batch))
        others = [other for place in asked for other in rivals[place.found] if other != place]
        reported = set(map(_claim, check(list(_without(notes, others)))))
        sure += (place for place in asked if _claim(place.found) in reported)
    return sure


def _claim(found: Drift) -> object:
    return found.path, found.line, swap_of(found)


def _is_links_text(text: str, place: Place) -> bool:
    """As in `[setup.md](setup.md)`, which should go on saying where it leads."""
    return text[place.start - 1 : place.end + 2 + len(place.found.name)] == (
        f"[{place.found.name}]({place.found.name}"
    )


def _without(notes: Mapping[str, Note], places: Sequence[Place]) -> Iterator[Note]:
    texts: dict[str, str] = {}
    for found, start, end in places:
        text = texts.get(found.path, notes[found.path].text)
        texts[found.path] = text[:start] + "x" * (end - start) + text[end:]
    return (Note(path, text) for path, text in texts.items())
