"""A deliberate `remember`, from the command or the tool: a memory, and what extensions keep."""

from typing import Unpack

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.workspace import Workspace
from hippo_memory.extensions import Told, extensions
from hippo_memory.memory import Memory
from hippo_memory.remembering import Details, draft
from hippo_memory.store import store_for


def tell(
    app: Hippo, workspace: Workspace | None, told: Told, **details: Unpack[Details]
) -> tuple[str, Memory | None]:
    """The line to answer with, and the memory, of which a secret has none."""
    details["reporter"] = told.reporter
    memory, store = draft(told.statement, **details), store_for(app, workspace)
    offered = [each.remember(app, workspace, told) for each in extensions(app)] if workspace else []
    taken = [each for each in offered if each]
    if not taken and (told.secret or told.facts):
        what, fix = ("a secret", "secrets keygen") if told.secret else ("a fact", "facts init")
        raise HippoError(
            f"nothing was kept: {what} needs a workspace that keeps facts; run `hippo {fix}` in one"
        )
    for each in taken:
        if each.secret:
            return f"Remembered [{each.id}] as a secret, which the next `hippo sleep` seals", None
    store.add(memory)
    return f"Remembered [{memory.id}]", memory
