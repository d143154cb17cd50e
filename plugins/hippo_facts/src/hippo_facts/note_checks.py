"""The row of `hippo doctor` about entity notes."""

from collections import Counter
from collections.abc import Iterator

import yaml

from hippo_core.errors import HippoError
from hippo_core.providers import Check
from hippo_core.text import count
from hippo_core.workspace import Workspace
from hippo_facts.entity import Entity
from hippo_facts.names import words
from hippo_facts.splicing import compose
from hippo_facts.vault import open_vault

_SHOWN = 5


def check_notes(workspace: Workspace) -> Iterator[Check]:
    problems: list[str] = []
    try:
        vault = open_vault(workspace, problems.append)
        if vault is None:
            return
        entities = list(vault.entities())
    except HippoError as error:
        yield Check("facts", "problem", str(error))
        return
    disputes = list(vault.disputes())
    for entity in entities:
        problems += (f"{entity.path} gives {name} twice; keep one" for name in _repeated(entity))
    if problems:
        more = f"; and {len(problems) - _SHOWN:,} more" * (len(problems) > _SHOWN)
        yield Check("facts", "problem", "; ".join(problems[:_SHOWN]) + more)
    else:
        notes = count(len(entities), "entity note")
        yield Check("facts", "ok", f"{notes}, {count(len(disputes), 'open dispute')}")


def _repeated(entity: Entity) -> list[str]:
    root = compose(entity.note.front_matter)
    blocks = [node for key, node in (root.value if root else ()) if key.value.lower() == "facts"]
    fields = Counter(
        "_".join(words(key.value)) or key.value
        for block in blocks
        if isinstance(block, yaml.MappingNode)
        for key, _ in block.value
    )
    return ["`facts:`"] * (len(blocks) > 1) + [name for name, times in fields.items() if times > 1]
