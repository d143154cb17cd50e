"""The stale names in notes and documents, as `hippo drift` lists them."""

from hippo_drift.finding import find
from hippo_drift.selection import NothingToCompareError, select
from hippo_drift.stale_names import SHALLOW, by_name, fate, tally
from hippo_web.handling import Values, Visit, view

_PAGE_SIZE = 50


@view("/drift", "drift.html")
def drift(visit: Visit) -> Values:
    try:
        selection = select(visit.app)
    except NothingToCompareError as error:
        return {"lacking": str(error)}
    found = find(visit.app, selection.folder, selection.notes)
    if found is None:
        return {"lacking": "git cannot read this repository"}
    if found.is_shallow:
        visit.app.warn(SHALLOW)
    workspace = selection.workspace
    # The pages of notes are the main checkout's, also when this runs in a worktree.
    has_pages = workspace and workspace.root == visit.app.workspace_root
    return {
        "lacking": "",
        "checked": len(selection.notes),
        "tally": tally(found.drift),
        "names": visit.paged(by_name(found.drift), _PAGE_SIZE),
        "renames": len({each.name for each in found.drift if each.now}),
        "notes": set(workspace.note_paths()) if workspace and has_pages else set(),
        "fate": fate,
    }
