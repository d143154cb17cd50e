"""Keys given twice, and front matter in the body. Reads by indentation: the YAML may be broken."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hippo_core.notes import Note, lines
from hippo_dream.merges.damage import Damage, alike, either, without

_KEY = re.compile(r"""( *)["']?(\w[\w .-]{0,80}?)["']?:(?:[ \t]++(.*\S)?)?\s*+$""")
_PLAIN_KEY = re.compile(r"[a-z][\w-]*:(\s|$)")
_OWN_KEYS = {"type", "status", "description", "aliases", "updated", "review_after", "tags"}
_MAX_DEPTH = 8


class _Entry(NamedTuple):
    key: str
    lines: range
    nests: bool


def front_matter_damage(note: Note, rows: Sequence[str]) -> Iterator[Damage]:
    body = (
        len(note.text[: note.body_start].removesuffix("\n").split("\n")) if note.body_start else 0
    )
    head = range(body - 1 - note.front_matter.count("\n"), body - 1) if body else range(0)
    yield from _repeated(rows, head, ())
    code = [fenced for _, fenced in lines("\n".join(rows[body:]))]
    for at in range(body + 1, len(rows)):
        if rows[at].rstrip() == "---" and not code[at - body]:
            yield from _stray(rows, head, body, at)


def _entries(rows: Sequence[str], span: range) -> list[_Entry]:
    """The keys at the level of the span's first line."""
    filled = [at for at in span if rows[at].strip() and not rows[at].lstrip().startswith("#")]
    keys = [(at, found) for at in filled if (found := _KEY.match(rows[at]))]
    if not keys or keys[0][0] != filled[0]:
        return []
    keys = [(at, found) for at, found in keys if found[1] == keys[0][1][1]]
    ends = [at for at, _ in keys[1:]] + [span.stop]
    return [
        _Entry(found[2], range(at, end), not found[3] and end > at + 1)
        for (at, found), end in zip(keys, ends, strict=True)
    ]


def _repeated(rows: Sequence[str], span: range, parents: tuple[str, ...]) -> Iterator[Damage]:
    seen: dict[str, _Entry] = {}
    for entry in _entries(rows, span):
        path = (*parents, entry.key)
        first = seen.setdefault(entry.key, entry)
        if first is not entry:
            what = f"the front matter gives `{'.'.join(path)}` twice"
            damage = either(what, rows, first.lines, entry.lines)
            if first.nests and entry.nests and len(path) == 1 and damage.needs_choice:
                joined = without(rows, entry.lines)
                joined[first.lines.stop : first.lines.stop] = [rows[at] for at in entry.lines[1:]]
                damage = damage._replace(mended=(joined, joined))
            yield damage
        if entry.nests and len(path) < _MAX_DEPTH:
            yield from _repeated(rows, entry.lines[1:], path)


def _stray(rows: Sequence[str], head: range, body: int, rule: int) -> Iterator[Damage]:
    """What stands above a `---` in the body is front matter only if something else says so too."""
    start = rule
    for at in range(rule - 1, body - 1, -1):
        if _PLAIN_KEY.match(rows[at]):
            start = at
        elif not re.match(r" +\S|- ", rows[at]):
            break
    stray = _entries(rows, range(start, rule))
    if not stray:
        return
    own = {entry.key: entry for entry in _entries(rows, head)}
    opened = start > body and rows[start - 1].rstrip() == "---"
    piece = range(start - 1 if opened else start, rule + 1)
    pairs = _paired(rows, range(body, piece.start), piece.stop)
    keys = {entry.key for entry in stray}
    repeats_title = any(rows[a] == rows[b] and rows[a].startswith("# ") for a, b in pairs)
    at_top = not "".join(rows[body : piece.start]).strip()
    if not (repeats_title or keys & (_OWN_KEYS if opened else own.keys()) or (at_top and body > 0)):
        return
    shared = [(own[entry.key].lines, entry.lines) for entry in stray if entry.key in own]
    shared += [(range(a, a + 1), range(b, b + 1)) for a, b in pairs]
    added = [rows[at] for entry in stray if entry.key not in own for at in entry.lines]

    def keeping(side: int) -> list[str]:
        slots = [[row] for row in rows]
        for at in (*piece, *(at for pair in shared for span in pair for at in span)):
            slots[at] = []
        for pair in shared:
            slots[pair[0].start] = [rows[at] for at in pair[side]]
        slots[head.stop][:0] = added if body else [rows[rule], *added, rows[rule]]
        return [row for slot in slots for row in slot]

    first = sorted(at for pair in shared for at in pair[0])
    what = "front matter is doubled" if opened else "a piece of front matter is in the body"
    yield Damage(what, (first, [*piece, *(b for _, b in pairs)]), (keeping(0), keeping(1)))


def _paired(rows: Sequence[str], opening: range, again: int) -> list[tuple[int, int]]:
    """Git repeats the lines between two nearby conflicts, so the body's opening comes twice."""
    pairs = []
    for one, other in zip(opening, range(again, len(rows)), strict=False):
        if not alike(rows[one].strip(), rows[other].strip()):
            break
        pairs.append((one, other))
    return pairs
