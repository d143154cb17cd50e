"""Has the model sum up a note that episodes have changed."""

from collections.abc import Mapping

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate import Evidence
from hippo_core.prompting import json_lines
from hippo_core.redaction import redact
from hippo_core.scrubber import Scrubber
from hippo_core.text import clip
from hippo_facts.drafts import Draft
from hippo_facts.entity import Entity
from hippo_facts.extraction import described
from hippo_facts.questions import CRITERIA, Questions
from hippo_facts.vault import Vault

SECRET_EPISODE = "(secret-bearing episode)"

_EPISODES, _PROSE_CHARACTERS = 8, 2000


def summarise(
    app: Hippo,
    vault: Vault,
    entity: Entity,
    episodes: Mapping[str, str],
    ask: Questions,
    scrubber: Scrubber,
) -> None:
    """`episodes` are texts by id. Raises `HippoError` if the old summary stays."""

    def clean(text: str) -> str:
        return redact(scrubber.scrub(text))

    draft = Draft(vault)
    about = described(entity) | {"prose": clip(clean(entity.prose), _PROSE_CHARACTERS)}
    material = clean(json_lines([about]))
    recent = {id: clean(text) for id, text in list(episodes.items())[-_EPISODES:]}
    if summary := clean(ask.summary(material, list(recent.values()))):
        draft.set_summary(entity, summary)
    evidence = [Evidence("entity", entity.slug, text=material)]
    evidence += [Evidence("episode", id, text=text) for id, text in recent.items()]
    outcome = draft.submit(app, evidence, "model", pass_="curator", criteria=CRITERIA)
    if outcome.status != "applied":
        raise HippoError(f"{outcome.status}: {outcome.detail}")
