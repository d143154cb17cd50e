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
    with_pages = set[str]()
    if workspace and workspace.root == visit.app.workspace_root:
        with_pages = {*workspace.note_paths(), *workspace.document_paths()}
    return {
        "lacking": "",
        "checked": len(selection.notes),
        "tally": tally(found.drift),
        "names": visit.paged(by_name(found.drift), _PAGE_SIZE),
        "renames": len({each.name for each in found.drift if each.now}),
        "with_pages": with_pages,
        "fate": fate,
    }
