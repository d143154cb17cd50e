"""Hands over a memory whole, and a note in whole paragraphs and list items."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import UTC, datetime, time

from hippo_core import clock
from hippo_core.notes import Note, front_matter, lines, staleness
from hippo_core.recallable import Item
from hippo_core.workspace import Workspace
from hippo_recall.context.given import gist_of, key_of
from hippo_recall.context.parts import RECALLED, Part

_ITEM = r"(?:[-*+]|\d+[.)]) |\|"


def blocks_of(section: str) -> list[str]:
    """Paragraphs, rows and list items. Each keeps what is nested in it, and the code below it."""
    blocks: list[str] = []
    is_open = False
    for line, is_code in lines(section):
        goes_on = is_code or not line.strip() or line[0].isspace()
        if blocks and (goes_on or (is_open and not re.match(_ITEM, line))):
            blocks[-1] += f"\n{line}"
        else:
            blocks.append(line)
        is_open = bool(line.strip())
    return blocks


def item_part(item: Item) -> Part:
    label = f"{item.kind.capitalize()} {item.id} ({item.facts}):".replace(" ():", ":")
    text, keys = (
        f"\n{label}\n{item.lead}{item.text}",
        (f"{item.kind} {item.id}", *gist_of(item.text)),
    )
    part = Part(item.kind, item.id, text, RECALLED, item, 0, keys=keys)
    return part._replace(rest=f"`{item.command}` has the rest") if item.command else part


def passage_part(
    workspace: Workspace, kind: str, note: Note, heading: str, blocks: Sequence[str]
) -> Part:
    from hippo_core.redaction import redact

    keys = front_matter(note)
    dated = keys.updated and clock.age(datetime.combine(keys.updated, time(), UTC))
    facts = [f"updated {keys.updated}, {dated}" if dated else "undated"]
    facts += [f"status: {keys.status}"] if keys.status else []
    facts += staleness(workspace, keys)
    section = f" > {heading}" if heading not in ("", note.title) else ""
    label = redact(f"{kind.capitalize()} {note.path}{section} ({'; '.join(facts)}):")
    text = redact("\n".join(blocks).strip())
    part = Part(kind, note.path, f"\n{label}\n{text}", RECALLED, rest=f"the {kind} has the rest")
    return part._replace(note=note, keys=tuple(k for b in blocks for k in (key_of(b), *gist_of(b))))


def with_keys(workspace: Workspace, kind: str, note: Note, keys: Collection[str]) -> Iterator[Part]:
    """What was handed over before, as far as the note still says it."""
    for heading, text in note.sections():
        if blocks := [block for block in blocks_of(text) if key_of(block) in keys]:
            yield passage_part(workspace, kind, note, heading, blocks)


def within(blocks: Iterable[str], characters: int) -> list[str]:
    """The first, and those after it that fit."""
    chosen: list[str] = []
    for block in blocks:
        if not chosen or len(block) <= characters:
            chosen.append(block)
            characters -= len(block)
    return chosen
