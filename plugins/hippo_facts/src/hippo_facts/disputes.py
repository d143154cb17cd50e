"""A dispute note: the claims about one field, and the human's ruling."""

from collections.abc import Sequence
from typing import NamedTuple

from hippo_core.errors import HippoError
from hippo_core.notes import Note, as_text, front_matter_values
from hippo_facts.entity import LOCK, Claim, parse_claims
from hippo_facts.entity_writing import claim_values, table, with_region
from hippo_facts.names import unlinked
from hippo_facts.splicing import inline, put


class Dispute(NamedTuple):
    note: Note
    entity: str
    """Its slug."""
    field: str
    is_open: bool
    claims: tuple[Claim, ...]
    ruling: str | None

    @property
    def id(self) -> str:
        return self.note.name


def parse_dispute(note: Note) -> Dispute:
    """Raises `HippoError`, naming the note."""
    try:
        values = front_matter_values(note)
        claims = parse_claims(values.get("claims"))
    except ValueError as error:
        raise HippoError(f"{note.path}: {error}") from None
    entity, field, ruling = (values.get(key, "") for key in ("entity", "field", "ruling"))
    if not (entity and field and all(isinstance(each, str) for each in (entity, field, ruling))):
        raise HippoError(f"{note.path}: entity, field and ruling must each be one value; quote it")
    is_open = (as_text(values.get("status")) or "open").lower() != "resolved"
    return Dispute(note, unlinked(entity), field, is_open, claims, as_text(ruling))


def new_dispute(path: str, slug: str, field: str) -> Dispute:
    text = (
        f"---\ntype: dispute\nentity: {inline(f'[[{slug}]]')}\nfield: {inline(field)}\n"
        'status: resolved\nruling: ""\n---\n'
        f"Reports about [[{slug}]] disagree. Write the right value after `ruling:` and run "
        "`hippo sleep`, or use `hippo resolve`. For a secret, write the number of its claim.\n"
    )
    return parse_dispute(Note(path, text))


def revised(dispute: Dispute, claims: Sequence[Claim], **keys: str) -> Note:
    """The dispute's note with these claims and front matter values."""
    note = dispute.note
    for key, value in keys.items():
        note = put(note, [key], value)
    if tuple(claims) != dispute.claims:
        note = put(note, ["claims"], list(map(claim_values, claims)))
    rows = [
        (LOCK if claim.is_secret else claim.value, claim.by or "human", (claim.at or "")[:10])
        for claim in claims
    ]
    return with_region(note, "claims", table(("Claim", "By", "Since"), rows) if rows else "")
