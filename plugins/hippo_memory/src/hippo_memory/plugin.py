"""Announces what this plugin offers."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from types import ModuleType
from typing import TYPE_CHECKING

from hippo_core.app import Hippo
from hippo_core.providers import hookimpl
from hippo_core.settings import SettingsGroup
from hippo_core.stored_data import StoredData
from hippo_core.workspace import Workspace

if TYPE_CHECKING:
    from hippo_core.recallable import Asking, Recallable
    from hippo_core.remarks import Occasion, Project, Remark
    from hippo_core.sources import HookCall
    from hippo_core.tools import Tool
    from hippo_dream.hookspecs import Lesson
    from hippo_web.hookspecs import Page

HIPPO_API = 1


@hookimpl
def hippo_hookspecs() -> list[ModuleType]:
    from hippo_memory import hookspecs

    return [hookspecs]


@hookimpl
def hippo_tool_failed(
    app: Hippo, workspace: Workspace, call: HookCall, agent: str
) -> Iterable[str]:
    from hippo_memory.capturing import on_failure

    return on_failure(app, workspace, call, agent)


@hookimpl
def hippo_agent_context(app: Hippo, workspace: Workspace, call: HookCall) -> Iterable[str]:
    """A compaction drops the fixes that a session was told, so each may come again."""
    if call.compacted:
        from hippo_memory.meetings import Meetings
        from hippo_memory.places import store_for

        Meetings(store_for(app, workspace), call.session).forget_told()
    return ()


@hookimpl
def hippo_recallables(app: Hippo, asking: Asking) -> Iterable[Recallable]:
    from hippo_memory.recalling import Memories

    return [Memories(app, asking)]


@hookimpl
def hippo_supersede(
    app: Hippo,
    workspace: Workspace,
    part: Callable[[str], tuple[str, str]],
    is_true: Callable[[str], bool],
) -> Iterable[str]:
    from hippo_memory.places import stores_for
    from hippo_memory.superseding import supersede

    return supersede(stores_for(app, workspace), part, is_true)


@hookimpl
def hippo_init_global(app: Hippo) -> Iterable[str]:
    from hippo_memory import database
    from hippo_memory.places import store_for

    if not (store := store_for(app, None)).exists:
        database.create(store.path)
        yield f"created the global store of memories, {store.path}"


@hookimpl
def hippo_tools() -> Iterable[Tool]:
    from hippo_memory.tools import TOOLS

    return TOOLS


@hookimpl(optionalhook=True)
def hippo_lessons(app: Hippo, workspace: Workspace) -> Iterable[Lesson]:
    from hippo_memory.places import store_for
    from hippo_memory.proven import lessons

    # Global memories are one person's, and the notes are the team's.
    return lessons(store_for(app, workspace))


@hookimpl
def hippo_settings() -> list[type[SettingsGroup]]:
    from hippo_memory.settings import MemorySettings

    return [MemorySettings]


@hookimpl
def hippo_stored_data() -> list[StoredData]:
    from hippo_memory.stored import StoredMemories

    return [StoredMemories()]


@hookimpl
def hippo_remarks(app: Hippo, project: Project, occasion: Occasion) -> Iterable[Remark]:
    from hippo_core.remarks import NextStep, Remark, Urgency
    from hippo_core.text import count
    from hippo_memory.conflicts import open_conflicts, open_disputes
    from hippo_memory.places import stores_for

    here = project.workspace
    if number := len(open_conflicts(stores_for(app, here))) + len(open_disputes(app, here)):
        text = f"{count(number, 'contradiction')} for you to settle."
        step = NextStep("hippo conflicts", "settle what contradicts itself", Urgency.DUE)
        yield Remark("Conflicts", text, step=step, page="/conflicts")


@hookimpl(optionalhook=True)
def hippo_pages() -> list[Page]:
    from hippo_web.hookspecs import Page

    at = "hippo_memory.pages"
    return [
        Page(
            "Memories", "/memories", f"{at}.memories", "Memory", 21, served=True, item_kind="memory"
        ),
        Page(
            "Conflicts",
            "/conflicts",
            f"{at}.conflicts",
            "Memory",
            22,
            served=True,
            is_used=_may_have_conflicts,
        ),
    ]


def _may_have_conflicts(app: Hippo) -> bool:
    from hippo_memory.conflicts import open_conflicts
    from hippo_memory.hookspecs import hippo_sleep_steps
    from hippo_memory.places import stores_for

    # A plugin with a part in sleep, as that of facts, would read notes to list its disputes.
    if app.workspace and app.plugins.call(hippo_sleep_steps, app, app.workspace):
        return True
    return bool(open_conflicts(stores_for(app, app.workspace)))
