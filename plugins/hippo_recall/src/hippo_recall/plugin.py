"""Gives agents their context and their tools."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hippo_core.providers import hookimpl

if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable
    from types import ModuleType

    from hippo_core.app import Hippo
    from hippo_core.history import Progress
    from hippo_core.providers import Check
    from hippo_core.recallable import Asking, Recallable
    from hippo_core.remarks import Occasion, Project, Remark
    from hippo_core.review import Exhibit, Passage, Subject
    from hippo_core.settings import SettingsGroup
    from hippo_core.sources import HookCall, HookEvent
    from hippo_core.storage import Session
    from hippo_core.stored_data import StoredData
    from hippo_core.tools import Tool
    from hippo_core.workspace import Workspace

HIPPO_API = 1


@hookimpl
def hippo_hookspecs() -> list[ModuleType]:
    from hippo_recall import hookspecs

    return [hookspecs]


@hookimpl
def hippo_settings() -> list[type[SettingsGroup]]:
    from hippo_recall.settings import ContextSettings

    return [ContextSettings]


@hookimpl
def hippo_stored_data() -> list[StoredData]:
    from hippo_recall.sessions.stored import HandoffTerms
    from hippo_recall.stored import SessionData, TrailData

    return [SessionData(), HandoffTerms(), TrailData()]


@hookimpl
def hippo_recallables(app: Hippo, asking: Asking) -> Iterable[Recallable]:
    if asking.deliberate or asking.browsing:
        from hippo_recall.sessions.handoffs import Handoffs

        yield Handoffs(app, asking)


@hookimpl(tryfirst=True)
def hippo_agent_context(
    app: Hippo, workspace: Workspace, event: HookEvent, call: HookCall, fits: Callable[[str], bool]
) -> list[str]:
    from hippo_recall.context.for_agents import context_at

    return [context_at(app, workspace, event, call, fits)]


@hookimpl(tryfirst=True)
def hippo_agent_follow_up(
    app: Hippo, workspace: Workspace, event: HookEvent, call: HookCall, fits: Callable[[str], bool]
) -> list[str]:
    from hippo_recall.context.for_agents import context_at

    return [context_at(app, workspace, event, call, fits, is_follow_up=True)]


@hookimpl
def hippo_init(app: Hippo, workspace: Workspace) -> list[str]:
    from hippo_recall.trail.updating import update_trails

    update_trails(app, [workspace.root])
    return []


# First, so that no other plugin takes these names.
@hookimpl(tryfirst=True)
def hippo_tools() -> Iterable[Tool]:
    from hippo_recall.tools import TOOLS

    return TOOLS


@hookimpl
def hippo_ingested(app: Hippo, full: bool, progress: Progress) -> None:
    from hippo_recall.catching_up import embed_what_is_new, prepare_context, update_records

    embed_what_is_new(app, progress)
    update_records(app, full=full)
    prepare_context(app, full=full)


@hookimpl
def hippo_digested(app: Hippo, sessions: Collection[str]) -> None:
    from hippo_recall.trail.updating import update_lessons

    update_lessons(app, sessions)


@hookimpl
def hippo_related(app: Hippo, workspace: Workspace, subject: Subject) -> list[Exhibit | Passage]:
    from hippo_recall.related import later_turns, like_passages

    return [*later_turns(app, subject), *like_passages(app, workspace, subject)]


@hookimpl
def hippo_doctor(app: Hippo) -> Iterable[Check]:
    from hippo_recall.context.opening import check_opening

    return check_opening(app, app.workspace) if app.workspace else []


@hookimpl
def hippo_remarks(app: Hippo, project: Project, occasion: Occasion) -> Iterable[Remark]:
    if occasion == "introduction":
        from hippo_recall.introducing import introduce

        yield from introduce(app, project)


@hookimpl
def hippo_standings(app: Hippo, session: Session) -> Iterable[str]:
    from hippo_recall.trail.standing import standings

    return standings(app, [session])[session.id].remarks
