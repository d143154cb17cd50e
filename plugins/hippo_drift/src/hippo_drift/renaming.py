"""Proves from one commit what a name or a file became. In doubt it says nothing."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from posixpath import basename

from hippo_drift.code.words import parts_of
from hippo_drift.repository.past import Edit
from hippo_drift.repository.reading import Reader
from hippo_git.code_files import extension, is_code

_MOST_FILES = 300
EMPTY = (
    "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
    "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
)
_SHARED, _SHARED_BY_STRANGERS = 0.5, 0.7


def new_name(
    reader: Reader, edits: Sequence[Edit], losing: Sequence[Edit], name: str
) -> str | None:
    """The one word that took its place on lines that are otherwise the same."""
    joined = "-" if "-" in name else ""
    old = re.compile(rf"(?<![\w{joined}]){re.escape(name)}(?![\w{joined}])")
    votes: Counter[str] = Counter()
    lines, is_firm = 0, False
    for edit in losing[:_MOST_FILES]:
        before = _lines(reader, edit.path, edit.before)
        heirs = [edit] if edit.after else _heirs(edit, edits)
        after = [line for heir in heirs for line in _lines(reader, heir.path, heir.after)]
        added, removed = set(after) - set(before), set(before) - set(after)
        for at, line in enumerate(before):
            if name in line and old.search(line):
                lines += 1
                if paired := _counterpart(name, old.split(line), added, removed):
                    votes[paired[0]] += 1
                    is_firm |= _is_in_place(
                        before, at, after, after.index(paired[1]), name, paired[0]
                    )
    if len(votes) != 1:
        return None
    ((new, count),) = votes.items()
    is_enough = count * (3 if _likeness(name, new) else 2) >= lines
    return new if is_enough and (is_firm or count > 2) else None


def _heirs(gone: Edit, edits: Sequence[Edit]) -> list[Edit]:
    """The new files, but for those whose names are more like that of another deleted file."""
    kin = [e for e in edits if is_code(e.path) and extension(e.path) == extension(gone.path)]
    created = [edit for edit in kin if not edit.before][:_MOST_FILES]
    rivals = {basename(edit.path) for edit in kin[:_MOST_FILES] if not edit.after}

    def is_heir(name: str) -> bool:
        ours = _likeness(name, basename(gone.path))
        return all(_likeness(name, rival) <= ours for rival in rivals)

    return [edit for edit in created if is_heir(basename(edit.path))]


def _lines(reader: Reader, path: str, version: str) -> list[str]:
    text = reader.text(path, version)
    return [line.rstrip(" \t,") for line in text.split("\n") if line.strip()]


def _counterpart(
    name: str, around: list[str], added: set[str], removed: set[str]
) -> tuple[str, str] | None:
    """The new word and its line. Among lines of one shape, likeness tells which became which."""
    first, *others = map(re.escape, around)
    joints = ":/" if "/" in name else ":"
    shape = re.compile(first + rf"([\w-]+(?:[{joints}][\w-]+)*)" + r"\1".join(others))
    news, olds = (
        {m[1]: m[0] for m in map(shape.fullmatch, side) if m} for side in (added, removed)
    )
    new = _likest(name, list(news))
    return (new, news[new]) if new and _likest(new, list(olds)) == name else None


def _likest(name: str, others: list[str]) -> str | None:
    ranked = sorted(others, key=lambda other: -_likeness(name, other))
    is_tie = len(ranked) > 1 and _likeness(name, ranked[0]) == _likeness(name, ranked[1])
    return None if is_tie or not ranked else ranked[0]


@lru_cache(maxsize=1 << 12)
def _parts(name: str) -> frozenset[str]:
    return frozenset(parts_of(name))


def _likeness(one: str, other: str) -> float:
    ours, theirs = _parts(one), _parts(other)
    return len(ours & theirs) / (len(ours | theirs) or 1)


def _is_in_place(before: list[str], at: int, after: list[str], to: int, old: str, new: str) -> bool:
    """Whether the line kept its body or neighbours, unlike a new function for a deleted one."""
    (above, below), (new_above, new_below) = (
        [
            "".join(lines[index : index + 1]).replace(old, new) if index >= 0 else ""
            for index in (here - 1, here + 1)
        ]
        for lines, here in ((before, at), (after, to))
    )
    if len(below) - len(below.lstrip()) > len(before[at]) - len(before[at].lstrip()):
        return below == new_below or _differs_by_another_name(below, new_below, old, new)
    is_bare = len(re.findall(r"\w+", before[at].replace(old, ""))) == 0
    if is_bare:  # An entry of a list.
        return _likeness(old, new) >= _SHARED or parts_of(old) == parts_of(new)
    return above == new_above or below == new_below or _likeness(old, new) > 0


def _differs_by_another_name(line: str, new_line: str, old: str, new: str) -> bool:
    """One commit often renames several things. A body that follows the name is another's."""
    ours, theirs = (re.split(r"(\w+)", text) for text in (line, new_line))
    changed = [pair for pair in zip(ours, theirs, strict=False) if pair[0] != pair[1]]
    if len(ours) != len(theirs) or len(changed) != 1 or not _likeness(old, new):
        return False
    ((was, now),) = changed
    differing = _parts(old) ^ _parts(new)
    return _likeness(was, now) > 0 and differing.isdisjoint(_parts(was) ^ _parts(now))


def new_path(reader: Reader, edits: Sequence[Edit], gone: Edit) -> str | None:
    """The new file with the same content, or like git with most of it."""
    if gone.before in EMPTY:
        return None
    created = [edit for edit in edits if not edit.before and edit.after]
    scores = [(1.0, edit.path) for edit in created if edit.after == gone.before]
    if not scores and (lines := _weights(reader.data(gone.before))):
        rivals = [edit for edit in created if extension(edit.path) == extension(gone.path)]
        rivals.sort(key=lambda edit: -_likeness(gone.path, edit.path))
        scores = list(_similar(reader, gone.path, lines, rivals[:_MOST_FILES]))
    ranked = sorted(
        ((basename(p) == basename(gone.path), s, _likeness(gone.path, p)), p) for s, p in scores
    )
    is_tie = len(ranked) > 1 and ranked[-1][0] == ranked[-2][0]
    return None if is_tie or not ranked else ranked[-1][1]


def _similar(
    reader: Reader, path: str, lines: Counter[bytes], rivals: Sequence[Edit]
) -> Iterator[tuple[float, str]]:
    for rival in rivals:
        theirs = _weights(reader.data(rival.after))
        share = (lines & theirs).total() / max(lines.total(), theirs.total())
        stems = (basename(each).partition(".")[0] for each in (path, rival.path))
        if share >= (_SHARED if _likeness(*stems) else _SHARED_BY_STRANGERS):
            yield share, rival.path
            if basename(path) == basename(rival.path) and share > _SHARED_BY_STRANGERS:
                return


def _weights(data: bytes) -> Counter[bytes]:
    return Counter(
        {line: count * len(line) for line, count in Counter(data.splitlines()).items() if line}
    )
