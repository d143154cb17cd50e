"""What waits, what hippo learned, and what plugins have to say: what is stale, and the cost."""

from functools import partial

from hippo_core.gate import grouped
from hippo_core.hookspecs import hippo_remarks, hippo_warnings
from hippo_core.remarks import Project
from hippo_web.change_cards import open_changes
from hippo_web.handling import Values, Visit, view
from hippo_web.session_titles import title_of

_LATEST = 3


@view("/", "home.html")
def home(visit: Visit) -> Values:
    app, workspace = visit.app, visit.app.workspace
    listing = {"latest": _LATEST, "title_of": partial(title_of, app)}
    if workspace is None:
        sessions = [session for session in app.index.sessions() if not session.parent]
        return {"workspace": None, "sessions": sessions, **listing}
    project, changes = Project(app, workspace.root, workspace), open_changes(app)
    standing = [c for c in changes.decided() if c.state in ("read", "unread")]
    learned = grouped(standing)[::-1]
    values = {
        "workspace": workspace,
        "sessions": project.sessions,
        **listing,
        "waiting": grouped(changes.waiting()),
        "learned": learned,
        "unread": sum(any(change.state == "unread" for change in group) for group in learned),
    }
    # These are about the machine of the person who serves, and name commands to run there.
    if app.confined:
        return values | {"attention": (), "remarks": ()}
    return values | {
        "attention": app.plugins.call(hippo_warnings, app, workspace),
        "remarks": app.plugins.call(hippo_remarks, app, project, "dashboard"),
    }
