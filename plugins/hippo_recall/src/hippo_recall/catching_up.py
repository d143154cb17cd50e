"""What follows an ingest: vectors for a search by meaning, and the sessions' records."""

from hippo_cli.output import complain
from hippo_core.app import Hippo
from hippo_core.history import Progress
from hippo_core.notes import documents_beside_notes, read_notes
from hippo_core.storage import Redacted, Scope
from hippo_core.text import count
from hippo_core.workspace import Workspace
from hippo_recall.hookspecs import hippo_meaning
from hippo_recall.sessions.deriving import derive_records
from hippo_recall.sessions.foreign import remove_foreign_records


def embed_what_is_new(app: Hippo, progress: Progress = lambda *_: None) -> None:
    if not (meaning := app.plugins.first(hippo_meaning, app)):
        return
    from hippo_core.recallable import Asking
    from hippo_recall.search.embedded import passages
    from hippo_recall.search.offered import offered_records

    texts: list[Redacted] = []
    with app.as_warning():
        for workspace in [None, *app.all_workspaces()]:
            notes = read_notes(workspace, app.warn) if workspace else ()
            offered = offered_records(app, Asking(workspace, Scope()))
            documents = documents_beside_notes(workspace, app.warn) if workspace else ()
            texts += [text for text, _ in passages(notes, offered, documents)]
        meaning.update(texts, progress)


def update_records(app: Hippo, *, full: bool) -> None:
    for workspace in app.all_workspaces():
        with app.as_warning():
            update_records_of(app, workspace, full=full)


def prepare_context(app: Hippo, *, full: bool) -> None:
    """Does now what the next session's hooks would have no time for."""
    from hippo_recall.context.situation import Situation
    from hippo_recall.context.watching import watch_files
    from hippo_recall.sessions.handoffs import Handoffs
    from hippo_recall.trail.updating import update_trails

    update_trails(app, app.registered_roots, full=full)
    for workspace in app.all_workspaces():
        with app.as_warning():
            situation = Situation(app, workspace, workspace.root, None)
            Handoffs(app, situation.asking).newest(0)
            watch_files(situation)


def update_records_of(app: Hippo, workspace: Workspace, *, full: bool = False) -> None:
    derive_records(app, workspace, full=full)
    if removed := remove_foreign_records(app, workspace, full=full):
        complain(
            f"removed {count(removed, 'session record')} from {workspace.root}: "
            "each session ran in another project and used none of these notes"
        )
