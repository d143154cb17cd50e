"""The hooks that plugins implement. All of them date from plugin API 1."""

# mypy: disable-error-code="empty-body"
from __future__ import annotations

from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from pathlib import Path

    from hippo_core.app import Hippo
    from hippo_core.lessons import Lesson
    from hippo_core.meaning import Meaning
    from hippo_core.models import ModelBackend
    from hippo_core.notebook import Note
    from hippo_core.providers import Check, Checkout, Finding, Provider, Settings
    from hippo_core.recallable import Asking, Recallable
    from hippo_core.review import Reviewer
    from hippo_core.setup_steps import SetupStep
    from hippo_core.sources import HookCall, SessionSource
    from hippo_core.storage import Index, Store
    from hippo_core.tools import Tool
    from hippo_core.workspace import Reserved, Workspace

_hookspec = pluggy.HookspecMarker("hippo")


@_hookspec
def hippo_sources() -> Iterable[Provider[Callable[[Settings], SessionSource]]]:
    """Announce session sources. Ingest reads all of them; the name is the sessions' `agent`."""


@_hookspec
def hippo_models() -> Iterable[Provider[Callable[[Settings], ModelBackend]]]:
    """Announce model backends. The settings `model` and `reviewer_model` select by name."""


@_hookspec
def hippo_stores() -> Iterable[Provider[Callable[[Settings, Path], Store]]]:
    """Announce stores. The factory also gets the workspace's folder."""


@_hookspec
def hippo_indexes() -> Iterable[Provider[Callable[[Settings, Path], Index]]]:
    """Announce indexes. The factory also gets `$HIPPO_HOME`, which may not exist yet."""


@_hookspec
def hippo_reviewers() -> Iterable[Provider[Callable[[Settings], Reviewer]]]:
    """Announce reviewers. The settings `reviewers` and `extra_reviewers` select by name."""


@_hookspec(firstresult=True)
def hippo_checkout(path: Path) -> Checkout | None:
    """Name the working copy that holds `path`, which may be gone. Agents' hooks wait for this."""


@_hookspec
def hippo_current_work(folder: Path) -> Iterable[str]:
    """Describe what is being worked on in `folder`, in a few phrases, for `context --auto`."""


@_hookspec
def hippo_owner(folder: Path) -> Iterable[str]:
    """Give the name that this person goes by in `folder`. Agents' hooks wait for this."""


@_hookspec
def hippo_opening(workspace: Workspace) -> Iterable[str]:
    """Add a line to what every session is handed. Agents' hooks wait for this."""


@_hookspec
def hippo_dreams_off(app: Hippo) -> Iterable[str]:
    """Say why nobody expects a dream each night, so that none is called overdue."""


@_hookspec
def hippo_reserved_paths(workspace: Workspace) -> Iterable[Reserved]:
    """Name your files among the notes that are no notes. Agents' hooks wait for this."""


@_hookspec
def hippo_init(workspace: Workspace) -> Iterable[str]:
    """Add what is missing to a workspace during `hippo init`, and say what changed, a line each."""


@_hookspec
def hippo_init_global(app: Hippo) -> Iterable[str]:
    """Add what is missing to `$HIPPO_HOME` during `hippo init --global`, and say what changed."""


@_hookspec
def hippo_setup(app: Hippo, program: Sequence[str]) -> Iterable[SetupStep]:
    """Offer `hippo setup` the steps that apply to this machine. `program` runs this hippo."""


@_hookspec
def hippo_doctor(app: Hippo) -> Iterable[Check]:
    """Add rows to `hippo doctor`. Change nothing and call no model."""


@_hookspec
def hippo_check(workspace: Workspace) -> Iterable[Finding]:
    """Add findings to `hippo check`, which runs in a fresh clone with no home. Change nothing."""


@_hookspec
def hippo_tools() -> Iterable[Tool]:
    """Offer tools to agents. Only a server asks, so this may import what they need."""


@_hookspec
def hippo_recallables(app: Hippo, asking: Asking) -> Iterable[Recallable]:
    """Offer records of your own to `recall` and `context`. Agents' hooks wait for this."""


@_hookspec
def hippo_note_texts(
    app: Hippo, workspace: Workspace, notes: Sequence[Note]
) -> Iterable[tuple[str, str]]:
    """For each found note whose source reads badly, give its path and the text to show instead."""


@_hookspec
def hippo_lessons(app: Hippo, workspace: Workspace) -> Iterable[Lesson]:
    """Offer `dream` records for the catch-all note, best first. It skips those it has seen."""


@_hookspec
def hippo_meaning(app: Hippo) -> Iterable[Meaning]:
    """Offer the search that `embedding_model` turns on. Load no model until it is used."""


@_hookspec
def hippo_tool_failed(
    app: Hippo, workspace: Workspace, call: HookCall, agent: str
) -> Iterable[str]:
    """Act on `call.failure`, and give any text that the agent should read. The agent waits."""
