"""Seals one value at once, with no episode and no model."""

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate import Evidence, finish_interrupted
from hippo_facts.drafts import Draft
from hippo_facts.inbox import scrub_inbox
from hippo_facts.scrubber import DISTINCTIVE
from hippo_facts.sealing import Scrubber, scrub_history, seal
from hippo_facts.vault import Vault


def set_secret(
    app: Hippo, vault: Vault, name: str, field: str, value: str, reporter: str, type: str
) -> list[str]:
    """Creates an entity of `type` if none has the name. Says what changed."""
    finish_interrupted(app, vault.workspace)
    draft, now, scrubber = Draft(vault), clock.now(), Scrubber([value])
    found = draft.entity(name)
    if found is None and scrubber.finds(name):
        raise HippoError(
            "the entity's name holds the value, and names stay readable; choose another"
        )
    entity = found or draft.create(type, name)
    plain = (stored := entity.fact(field)) and not stored.is_secret
    draft.report_secret(entity, field, reporter, now)
    draft.scrub(entity, scrubber.scrub)
    sealed = seal(vault, entity, field, value, reporter, app=app, at=now)
    origin = "human" if vault.config.is_human(reporter) else "agent"
    stated = Evidence("secret", sealed.written.path, text=f"{reporter} sealed it", origin=origin)
    try:
        outcome = draft.land(app, [stated], "rendered", pass_="secrets")
        if outcome.status not in ("applied", "held"):
            raise HippoError(
                f"nothing was sealed, as {entity.path} was not changed: {outcome.detail}"
            )
    except HippoError:
        # A change that a full disk cut short still lands, and its note will tell of this value.
        if not finish_interrupted(app, vault.workspace):
            sealed.withdraw()
        raise
    if outcome.status == "held":
        app.warn(f"the change to {entity.path} waits for `hippo review`")
    if plain or scrubber.finds(entity.note.text):
        app.warn(
            f"{entity.path} held a value in plain text, which its other text, git, and "
            ".hippo/proposals and snapshots may still have; treat it as exposed"
        )
    lines = [] if found else [f"Created {entity.path}"]
    lines += [f"Sealed {sealed.written.path}", *filter(None, [sealed.notice])]
    try:
        if len(value) >= DISTINCTIVE:
            scrub_inbox(app, vault, scrubber.scrub)
        scrub_history(app, [value])
    except HippoError as error:
        raise HippoError(f"the value is sealed, but history may still hold it: {error}") from None
    return lines
