"""`hippo secrets set`: seals one value at once."""

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate import Changes, Evidence, finish_interrupted, outcome_of
from hippo_core.scrubber import Scrubber
from hippo_facts import aftermath, progress
from hippo_facts.drafts import Draft
from hippo_facts.entity import Entity
from hippo_facts.episode import Episode
from hippo_facts.hiding import Value, erase_everywhere, erase_from_notes
from hippo_facts.inbox import read_inbox
from hippo_facts.names import words
from hippo_facts.overtaking import record_ruling
from hippo_facts.sealed_files import path_of, reference_to
from hippo_facts.sealing import seal, settle, withdraw
from hippo_facts.vault import Vault


def set_secret(
    app: Hippo, vault: Vault, name: str, field: str, value: str, reporter: str, type: str
) -> list[str]:
    """Seal a value, on a new entity of `type` if none has the name. Says what changed."""
    finish_interrupted(app, vault.workspace)
    found = vault.find(name)
    if found is None and Scrubber(sealed=[value]).finds(name):
        raise HippoError(
            "the entity's name holds the value, and names stay readable; choose another"
        )
    entity = found or Draft(vault).create(type, name)
    values = [Value(value.strip(), entity.slug, field)]
    lines = [] if found else [f"Created {entity.path}"]
    lines += [f"Sealed {path_of(vault, reference_to(entity.slug, field))}"]
    lines += filter(None, [_record(app, vault, entity, field, value, reporter, values)])
    if (stored := entity.fact(field)) and not stored.is_secret and stored.value != value.strip():
        app.warn(
            f"{entity.path} held another value in plain text, which the chronicle, git, and "
            ".hippo/proposals and snapshots may still have; treat it as exposed"
        )
    try:
        erase_everywhere(app, vault, values, prose=True)
        aftermath.retire_memories(app, vault)
    except HippoError as error:
        raise HippoError(f"the value is sealed, but history may still hold it: {error}") from None
    return lines


def _record(
    app: Hippo,
    vault: Vault,
    entity: Entity,
    field: str,
    value: str,
    reporter: str,
    values: list[Value],
) -> str | None:
    now, reference = clock.now(), reference_to(entity.slug, field)
    waiting = read_inbox(app, vault).episodes
    sealed = seal(app, vault, reference, value, reporter, now)
    origin = "human" if vault.config.is_human(reporter) else "agent"
    stated = Evidence(
        "secret", path_of(vault, reference), text=f"{reporter} sealed it", origin=origin
    )
    is_in_notes = False
    try:
        # First, since the record of the change holds the lines that it replaces.
        is_in_notes = erase_from_notes(app, vault, values, prose=True)
        draft = Draft(vault)
        if draft.read(entity.path) is None:
            draft.write(entity.note)
        draft.report_secret(entity, field, reporter, now)
        draft.scrub(entity, Scrubber(sealed=[value]).scrub)
        aftermath.owe_for(app, draft)
        record_ruling(vault, waiting, entity.slug, field)
        outcome = draft.submit(app, [stated], "rendered", pass_="secrets")
        if outcome.status != "applied":
            raise HippoError(f"{entity.path} was not changed: {outcome.detail}")
    except HippoError as error:
        # A change that a full disk cut short is still made, and its note will record this value.
        if finish_interrupted(app, vault.workspace) or is_in_notes:
            raise
        withdraw(app, vault, sealed)
        raise HippoError(f"nothing was sealed: {error}") from None
    for episode in waiting:
        _withdraw_from_review(app, vault, episode, entity, field)
    return settle(app, vault, draft.current(entity), field, [each.id for each in waiting], sealed)


def _withdraw_from_review(
    app: Hippo, vault: Vault, episode: Episode, entity: Entity, field: str
) -> None:
    """Approving it would bring an older value back. The next sleep files the rest of it."""
    state = progress.load(vault.store, episode.id)
    fields = [(secret.note, words(secret.field)) for secret in state.secrets]
    is_rival = state.held and (entity.path, words(field)) in fields
    if is_rival and outcome_of(app, vault.workspace, state.held).status == "held":
        Changes(app, vault.workspace).decide(state.held[0], approve=False)
