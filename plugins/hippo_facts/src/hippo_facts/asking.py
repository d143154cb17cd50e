"""`ask-canon`: the facts that bear on a question."""

from collections.abc import Iterator
from typing import Any

from hippo_core.app import Hippo
from hippo_core.recallable import Asking
from hippo_core.storage import Scope
from hippo_core.terms import terms
from hippo_facts.describing import dispute_lines, disputes_over, fact_json, fact_line
from hippo_facts.entity import Entity
from hippo_facts.pending import pending_about
from hippo_facts.vault import Vault
from hippo_recall.recall import recall

_NOTES, _ENTITIES, _FACTS = 200, 5, 8


def ask_canon(app: Hippo, vault: Vault, question: str) -> dict[str, Any]:
    asked = set(terms(question))
    scored, entities = [], _best_entities(app, vault, question)
    for score, entity in entities:
        for field, fact in entity.current_facts.items():
            shown = fact_json(vault, entity, field, fact)
            said = f"{field.replace('_', ' ')} {'' if shown['secret'] else fact.value}"
            scored.append((score * (1 + len(asked.intersection(terms(said)))), entity, shown))
    best = sorted(scored, key=lambda each: each[0], reverse=True)[:_FACTS]
    return {
        "facts": [{"entity": entity.slug, **fact} for _, entity, fact in best],
        "disputes": [
            dispute
            for _, entity, fact in best
            for dispute in disputes_over(vault, entity, [fact["field"]])
        ],
        "pending_inbox": pending_about(app, vault, question, (each for _, each in entities)),
    }


def answer_lines(answer: dict[str, Any]) -> Iterator[str]:
    yield from (f"{fact['entity']} · {fact_line(fact)}" for fact in answer["facts"])
    if not answer["facts"]:
        yield "No recorded fact bears on that."
    for dispute in answer["disputes"]:
        yield from ("", *dispute_lines(dispute))
    if answer["pending_inbox"]:
        yield "\nWaiting for `hippo sleep`:"
        yield from (f"  {each['text']} (by {each['by']})" for each in answer["pending_inbox"])


def _best_entities(app: Hippo, vault: Vault, question: str) -> list[tuple[float, Entity]]:
    found: list[tuple[float, Entity]] = []
    asking = Asking(vault.workspace, Scope())
    for hit in recall(app, question, asking, kinds=["notes"], limit=_NOTES).hits:
        if hit.note and vault.type_at(hit.note.path) and len(found) < _ENTITIES:
            with app.as_warning():
                if (entity := vault.parse(hit.note)).current_facts:
                    found.append((hit.score, entity))
    return found
