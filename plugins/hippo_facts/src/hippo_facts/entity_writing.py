"""Writes facts into a note, and renders its generated regions."""

import re
from collections.abc import Iterable, Sequence

from hippo_core.notes import Note
from hippo_facts.entity import REGION, Claim, Entity, Fact, from_plain_markdown
from hippo_facts.names import words
from hippo_facts.splicing import line_end, put

_MARKUP = re.compile(r"[\\|`*\[\]<>#$~^&%]|=(?==)|(?<![^\W_])_|_(?![^\W_])")


def as_plain_markdown(text: str) -> str:
    """One line that Markdown and Obsidian show as these very characters."""
    visible = "".join(each if each.isprintable() else " " for each in text)
    return _MARKUP.sub(r"\\\g<0>", " ".join(visible.split()))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *([*map(as_plain_markdown, row)] for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def claim_values(claim: Claim) -> dict[str, object]:
    given = {"by": claim.by, "at": claim.at, "src": list(claim.src)}
    return {"value": claim.value} | {key: value for key, value in given.items() if value}


def with_fact(entity: Entity, field: str, fact: Fact) -> Note:
    old = entity.facts.get(field, Fact(""))
    values: dict[str, object] = {"value": fact.value, "status": fact.status}
    for key in ("by", "at"):
        if getattr(fact, key) or getattr(old, key):
            values[key] = getattr(fact, key) or ""
    for key in ("src", "seen_by", "was"):
        if getattr(fact, key) != getattr(old, key) or getattr(fact, key):
            items = getattr(fact, key)
            values[key] = list(map(claim_values, items) if key == "was" else items)
    return put(entity.note, ["facts", field], values)


def rendered(entity: Entity, human: str) -> Note:
    """The note with its table of facts and its relations up to date."""
    rows = [
        (field, fact.shown, fact.status, fact.by or human, (fact.at or "")[:10])
        for field, fact in entity.facts.items()
    ]
    facts = table(("Fact", "Value", "Status", "By", "Since"), rows) if rows else ""
    relations = "\n".join(
        f"- {as_plain_markdown(rel)} [[{' '.join(target.split())}]]"
        for rel, target in entity.relations
    )
    return with_region(with_region(entity.note, "facts", facts), "relations", relations)


def outdated_rows(entity: Entity) -> dict[str, str]:
    """By field, each value in the table of facts that the front matter has since lost."""
    region = "".join(found[2] for found in REGION.finditer(entity.note.body) if found[1] == "facts")
    rows = [re.split(r"(?<!\\)\|", line) for line in region.splitlines() if line.startswith("|")]
    outdated = {}
    for row in (row for row in rows[2:] if row[4:]):
        field, value, status = (from_plain_markdown(cell.strip()) for cell in row[1:4])
        fact = entity.fact(field)
        if value and status != "retconned" and not (fact and words(fact.shown) == words(value)):
            outdated[field] = value
    return outdated


def with_region(note: Note, name: str, content: str) -> Note:
    """Replace a generated region. A new summary goes before the others, the rest at the end."""
    text, newline = note.text, line_end(note.text)
    # Obsidian shows a table only after a blank line.
    inside = f"\n{content}\n\n" if content else ""
    regions = list(REGION.finditer(text, note.body_start))
    for found in regions:
        if found[1] == name:
            inside = inside.replace("\n", newline)
            return note._replace(text=text[: found.start(2)] + inside + text[found.end(2) :])
    if not content:
        return note
    region = f"%% hippo:begin {name} %%\n{inside}%% hippo:end {name} %%\n".replace("\n", newline)
    if regions and name == "summary":
        place = regions[0].start()
        return note._replace(text=text[:place] + region + newline + text[place:])
    return note._replace(text=text + newline * (1 if text.endswith("\n") else 2) + region)
