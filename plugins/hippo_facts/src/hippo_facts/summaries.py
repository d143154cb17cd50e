"""Has the model sum up a note that episodes have changed."""

from collections.abc import Callable, Mapping

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate import Evidence
from hippo_core.prompting import json_lines
from hippo_core.redaction import redact
from hippo_core.text import clip
from hippo_facts import aftermath
from hippo_facts.chronicle import entry_texts
from hippo_facts.drafts import Draft
from hippo_facts.entity import Entity
from hippo_facts.extraction import described
from hippo_facts.past import past_values, without_past
from hippo_facts.questions import CRITERIA, Questions
from hippo_facts.vault import Vault

_SECRET_EPISODE = "(secret-bearing episode)"

_EPISODES, _PROSE_CHARACTERS = 8, 2000


class _TurnedDownError(HippoError):
    """The gate has answered, so asking again would only cost more."""


def summarise_owed(app: Hippo, vault: Vault, ask: Questions, hide: Callable[[str], str]) -> None:
    """One that could not be asked for, or not written, stays owed."""
    for path, episodes in aftermath.owed(vault).summaries.items():
        try:
            if vault.config.summaries and (entity := vault.at(path)):
                _summarise(app, vault, entity, episodes, ask, hide)
        except _TurnedDownError as error:
            app.warn(hide(f"{path} keeps its summary: {error}"))
        except HippoError as error:
            app.warn(hide(f"the summary of {path} waits for the next sleep: {error}"))
            continue
        aftermath.summed_up(app, vault, path)


def _summarise(
    app: Hippo,
    vault: Vault,
    entity: Entity,
    episodes: Mapping[str, bool],
    ask: Questions,
    hide: Callable[[str], str],
) -> None:
    """`episodes` says by id whether each bore a secret."""

    def clean(text: str) -> str:
        return redact(hide(text))

    draft = Draft(vault)
    about = described(entity) | {"prose": clip(clean(entity.prose), _PROSE_CHARACTERS)}
    material = clean(json_lines([about]))
    past = list(past_values(vault, entity))
    lost = {id for each in past for id in each.claim.src}
    ids = [id for id in episodes if id not in lost][-_EPISODES:]
    texts = entry_texts(vault, ids)
    recent = {
        id: _SECRET_EPISODE if episodes[id] else clean(texts[id]) for id in ids if id in texts
    }
    if summary := without_past(clean(ask.summary(material, list(recent.values()))), past):
        draft.set_summary(entity, summary)
    evidence = [Evidence("entity", entity.slug, text=material)]
    evidence += [Evidence("episode", id, text=text) for id, text in recent.items()]
    outcome = draft.submit(app, evidence, "model", pass_="curator", criteria=CRITERIA)
    if outcome.status != "applied":
        raise _TurnedDownError(f"{outcome.status}: {outcome.detail}")
