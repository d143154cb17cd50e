"""What waits, what changed lately, and what to do next."""

from hippo_core.gate import grouped
from hippo_core.hookspecs import hippo_warnings
from hippo_web.change_cards import open_changes
from hippo_web.handling import Values, Visit, view

_LATEST = 5


@view("/", "home.html")
def home(visit: Visit) -> Values:
    workspace = visit.app.workspace
    sessions = visit.app.index.sessions()
    values = {"workspace": workspace, "sessions": sessions, "latest_sessions": sessions[:_LATEST]}
    if workspace is None:
        return values
    changes = open_changes(visit.app)
    decided = grouped(changes.decided())
    return values | {
        "waiting": len(grouped(changes.waiting())),
        "unread": sum(any(change.state == "unread" for change in group) for group in decided),
        "latest_changes": [group[0] for group in decided[: -_LATEST - 1 : -1]],
        "notes": len(workspace.note_paths()),
        "attention": visit.app.plugins.call(hippo_warnings, visit.app, workspace),
    }
