"""Announces drift to the rest of hippo."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hippo_core.providers import hookimpl

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from hippo_core.app import Hippo
    from hippo_core.code import Drift
    from hippo_core.history import Progress
    from hippo_core.notes import Note
    from hippo_core.providers import Check
    from hippo_core.remarks import Occasion, Project, Remark
    from hippo_core.stored_data import StoredData
    from hippo_core.workspace import Workspace
    from hippo_web.hookspecs import Page

HIPPO_API = 1


@hookimpl
def hippo_drift(
    app: Hippo, workspace: Workspace, notes: Sequence[Note], landed: bool
) -> Iterable[Drift]:
    if not app.checkout(workspace.root):
        return ()
    from hippo_drift.finding import find

    found = find(app, workspace.root, notes, landed=landed, hurried=not landed)
    return found.drift if found else ()


@hookimpl
def hippo_ingested(app: Hippo, progress: Progress) -> None:
    """Reads the new commits now, since an agent's hook has no time to."""
    for root in filter(app.checkout, app.registered_roots):
        from hippo_drift.finding import find

        with app.as_warning():
            find(app, root, (), progress=progress)


@hookimpl
def hippo_stored_data() -> list[StoredData]:
    from hippo_drift.stored import DerivedDrift

    return [DerivedDrift()]


@hookimpl
def hippo_doctor(app: Hippo) -> list[Check]:
    from hippo_drift.doctor import check_drift

    return [check_drift(app)]


@hookimpl(tryfirst=True)
def hippo_remarks(app: Hippo, project: Project, occasion: Occasion) -> Iterable[Remark]:
    if app.checkout(project.root):
        from hippo_drift.remarks import stale

        yield from stale(app, project, occasion)


@hookimpl(optionalhook=True)
def hippo_pages() -> list[Page]:
    from hippo_web.hookspecs import Page

    return [Page("Drift", "/drift", "hippo_drift.pages.drift", "Memory", 20)]
