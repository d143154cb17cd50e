"""Joins dreaming to `init`, `doctor`, `check`, a session's start, `recall`, `show` and `forget`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hippo_core.providers import hookimpl

if TYPE_CHECKING:
    from collections.abc import Iterable
    from types import ModuleType

    from hippo_core.app import Hippo
    from hippo_core.providers import Check, Finding
    from hippo_core.recallable import Asking, Recallable
    from hippo_core.remarks import Occasion, Project, Remark
    from hippo_core.sessions import ShownDigest
    from hippo_core.settings import SettingsGroup
    from hippo_core.storage import Session
    from hippo_core.stored_data import StoredData
    from hippo_core.workspace import Workspace

HIPPO_API = 1


@hookimpl
def hippo_hookspecs() -> list[ModuleType]:
    from hippo_dream import hookspecs

    return [hookspecs]


@hookimpl
def hippo_settings() -> list[type[SettingsGroup]]:
    from hippo_dream.settings import DreamSettings

    return [DreamSettings]


@hookimpl
def hippo_stored_data() -> list[StoredData]:
    from hippo_dream.stored import DreamRecords, StoredDigests

    return [DreamRecords(), StoredDigests()]


@hookimpl
def hippo_recallables(app: Hippo, asking: Asking) -> Iterable[Recallable]:
    # Digests are personal, and nobody has reviewed them.
    if (asking.deliberate or asking.browsing) and not app.confined:
        from hippo_dream.digests.recalling import Digests

        yield Digests(app, asking)


@hookimpl
def hippo_digests(app: Hippo, session: Session) -> Iterable[ShownDigest]:
    from hippo_dream.digests.showing import shown_digests

    return () if app.confined else shown_digests(app, session.id)


@hookimpl
def hippo_init(app: Hippo, workspace: Workspace, blank: bool) -> Iterable[str]:
    from hippo_dream.catch_all import start_catch_all
    from hippo_dream.core_pack import set_up_core_pack

    if blank:
        yield f"created {start_catch_all(app, workspace)}"
    yield from set_up_core_pack(app, workspace)


@hookimpl(trylast=True)
def hippo_remarks(app: Hippo, project: Project, occasion: Occasion) -> Iterable[Remark]:
    if occasion == "introduction":
        from hippo_dream.introducing import introduce

        return introduce(app, project)
    from hippo_dream.remarks import cost, undreamt

    if occasion == "overview":
        return undreamt(app, project)
    return [cost(app, project.workspace)] if project.workspace else []


@hookimpl
def hippo_warnings(app: Hippo, workspace: Workspace) -> list[str]:
    from hippo_dream.health import dream_warning

    warning = dream_warning(app, workspace)
    return [warning] if warning else []


@hookimpl(tryfirst=True)
def hippo_doctor(app: Hippo) -> Iterable[Check]:
    from hippo_dream.doctor import examine

    return examine(app)


@hookimpl
def hippo_check(workspace: Workspace) -> Iterable[Finding]:
    from hippo_dream.merges.finding import damage_findings

    return damage_findings(workspace)
