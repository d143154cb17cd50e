"""The stretches of diffs and of today's code that a prompt shows."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from hippo_core.code import Codebase, redacted_lines
from hippo_core.redaction import redact
from hippo_core.text import squash
from hippo_dream.upkeep.changed_lines import Diff, Touch
from hippo_dream.upkeep.sections import Claim, words_in
from hippo_recall.search.query import key_terms

_AROUND, _WHOLE_HUNK, _LINE_CHARACTERS = 3, 14, 200
_AROUND_IN_A_FILE = 5
# A name in more files than this is the project's daily vocabulary.
_COMMON = 12
_FOLDERS_SHOWN, _FILES_OF_A_FOLDER, _MANIFEST_CHARACTERS = 40, 16, 1500
_MANIFEST = re.compile(
    r"package\.json|pyproject\.toml|Cargo\.toml|go\.mod|Gemfile|composer\.json|pom\.xml"
    r"|build\.gradle(?:\.kts)?|[Mm]akefile|[Jj]ustfile"
)

Shown = dict[Diff, set[int]]


def lines_shown(touch: Touch) -> set[int]:
    """A short hunk whole, so that what came is seen beside what went."""
    lines, at = touch.diff.lines, touch.at
    if not at:
        return {0}
    start = next(n for n in range(at, -1, -1) if lines[n][:2] == "@@" or not n)
    end = next((n for n in range(at, len(lines)) if lines[n][:2] == "@@"), len(lines))
    if end - start > _WHOLE_HUNK:
        start, end = max(start, at - _AROUND), min(end, at + _AROUND + 1)
    return {0, *range(start, end), *_successor(touch)} - touch.diff.undone


def _successor(touch: Touch) -> Iterator[int]:
    """In a long rewrite, the added line that took a removed one's place is far from it."""
    lines = touch.diff.lines
    terms = set(key_terms(lines[touch.at])) if lines[touch.at][0] == "-" else set()
    following = range(touch.at, min(len(lines), touch.at + 80))
    shared = [
        (len(terms.intersection(key_terms(lines[n]))), -n) for n in following if lines[n][:1] == "+"
    ]
    if terms and shared and 2 * max(shared)[0] >= len(terms):
        yield -max(shared)[1]


def size_of(diff: Diff, numbers: Iterable[int]) -> int:
    return sum(len(diff.lines[n][:_LINE_CHARACTERS].encode()) + 1 for n in numbers)


def diffs_text(code: Codebase, shown: Shown) -> str:
    blocks, last = [], None
    for diff in sorted(shown, key=lambda diff: (diff.commit.at, diff.commit.id, diff.path)):
        if (commit := diff.commit) != last:
            # A forge puts a pull request's title below the merge's own subject.
            title = " / ".join(list(filter(None, commit.message.split("\n")))[:2])
            blocks.append(f"\ncommit {commit.id[:10]} {commit.at:%Y-%m-%d} {redact(title)[:240]}")
        # An added line that has gone again is no evidence.
        standing = set(map(squash, (code.read(diff.path) or "").split("\n")))
        numbers = {
            n
            for n in shown[diff]
            if diff.lines[n][:1] != "+" or squash(diff.lines[n][1:]) in standing
        }
        blocks.append(_stretches(redacted_lines(diff.lines, signed=True), numbers, ""))
        last = commit
    return "\n".join(blocks)


def code_text(code: Codebase, claims: Sequence[Claim], budget: int) -> str:
    """For each claim, the place in today's code that says most about what it names."""
    names = {name for claim in claims for name in claim.names}
    places: dict[str, list[tuple[str, int, str]]] = {}
    for place in code.search(sorted(names)):
        for name in names & words_in(place[2]):
            places.setdefault(name, []).append(place)
    rare = {n: own for n, own in places.items() if len({path for path, _, _ in own}) <= _COMMON}
    shown: dict[str, set[int]] = {}
    texts: dict[str, list[str]] = {}
    for claim in claims:
        own = [place for name in sorted(claim.names) for place in rare.get(name, ())]
        if not own:
            continue
        path, number, _ = max(own, key=lambda place: _likeness(claim, place))
        if path not in texts:
            texts[path] = _redacted_file(code, path)
        near = range(max(0, number - 3), min(len(texts[path]), number + _AROUND_IN_A_FILE))
        new = set(near) - shown.get(path, set())
        if (size := len(_stretches(texts[path], new, " ").encode()) + len(path)) <= budget:
            shown[path], budget = {*shown.get(path, ()), *new}, budget - size
    return "\n".join(f"file {p}\n{_stretches(texts[p], shown[p], ' ')}" for p in sorted(shown))


def _likeness(claim: Claim, place: tuple[str, int, str]) -> int:
    path, _, text = place
    return len(claim.terms.intersection(key_terms(f"{path} {text[:400]}")))


def _redacted_file(code: Codebase, path: str) -> list[str]:
    return redacted_lines((code.read(path) or "").split("\n"))


def outline(code: Codebase, notes: Collection[str], budget: int) -> str:
    """Claims about how a project is laid out, built and tested seldom name a line of code."""
    names: dict[str, list[str]] = {}
    for path in code.files():
        names.setdefault(posixpath.dirname(path), []).append(posixpath.basename(path))
    below = Counter(f for path in code.files() for f in _folders_of(path))
    nearest = sorted(below, key=lambda folder: (folder.count("/"), -below[folder]))
    rows = [_folder_row(f, names.get(f, [])) for f in ["", *sorted(nearest[:_FOLDERS_SHOWN])]]
    blocks = ["\n".join(rows).encode()[: budget // 2].decode(errors="ignore")]
    beside = {"", *(folder for note in notes for folder in _folders_of(note))}
    for folder in sorted(names, key=lambda f: (f not in beside, f.count("/"), f)):
        for name in filter(_MANIFEST.fullmatch, names[folder]):
            path = posixpath.join(folder, name)
            if len("\n".join(blocks).encode()) + _MANIFEST_CHARACTERS > budget:
                return "\n".join(blocks)
            lines = _redacted_file(code, path)
            text = "\n".join(f" {line.strip()}" for line in lines if line.strip())
            is_cut = len(text) > _MANIFEST_CHARACTERS
            blocks.append(f"file {path}\n{text[:_MANIFEST_CHARACTERS]}{' […]' * is_cut}")
    return "\n".join(blocks)


def _folder_row(folder: str, files: Sequence[str]) -> str:
    more = ["…"] if files[_FILES_OF_A_FOLDER:] else []
    return " ".join([f"{folder or '.'}/", *files[:_FILES_OF_A_FOLDER], *more])


def _folders_of(path: str) -> Iterator[str]:
    while path := posixpath.dirname(path):
        yield path


def _stretches(lines: Sequence[str], numbers: Collection[int], indent: str) -> str:
    rows: list[str] = []
    for number in sorted(numbers):
        if rows and number - 1 not in numbers:
            rows.append("[…]")
        rows.append(indent + lines[number][:_LINE_CHARACTERS])
    return "\n".join(rows)
