"""Takes a session, or a text that turned out to be secret, out of all that hippo stores."""

import json
from collections.abc import Callable, Collection

from attrs import evolve

from hippo_core.app import Hippo
from hippo_core.errors import HippoError, NotYoursError
from hippo_core.history.ingesting import ingest
from hippo_core.history.lookup import unique_id
from hippo_core.hookspecs import hippo_recallables, hippo_stored_data
from hippo_core.storage import Bookmark, Scope
from hippo_core.stored_data import StoredData


def forget_session(app: Hippo, prefix: str) -> list[str]:
    """Erase the session and its sub-agents for good, and return their ids."""
    with app.showing_hidden():
        return _forget_session(app, prefix)


def _forget_session(app: Hippo, prefix: str) -> list[str]:
    from hippo_core.exclusion import withdrawn
    from hippo_core.sessions import erasing as records

    workspaces = list(app.all_workspaces())
    # History may lack a session that was only declared, or that ran on one's other machine.
    unindexed = {id for each in workspaces for _, id in records.own_handoffs(app, each)}
    if any(_in_every_plugin(app, lambda data: data.knows_session(app, prefix))):
        unindexed.add(prefix)
    own, set_aside = withdrawn(app) or (None, ())
    ids = _with_sub_agents(app, prefix, unindexed.union(set_aside))
    # The index goes last: once it lacks the session, nothing could name it for a second try.
    for workspace in workspaces:
        records.erase_sessions(app, workspace, ids)
    _in_every_plugin(app, lambda data: data.erase_sessions(app, ids))
    with app.index.writer(wait=600) as writer:
        _in_every_plugin(app, lambda data: data.erase_derived(app, ids))
        for id in ids:
            writer.forget(id)
    if own and any(id in set_aside for id in ids):
        with own.writer(wait=600) as writer:
            for id in ids:
                writer.forget(id)
    return ids


def _with_sub_agents(app: Hippo, prefix: str, unindexed: set[str]) -> list[str]:
    sessions = app.index.sessions()
    known = unindexed.union(session.id for session in sessions)
    ids = [unique_id(prefix, known, "session", "hippo sessions")]
    owner = next((session.owner for session in sessions if session.id == ids[0]), None)
    if owner and app.index.team:
        raise NotYoursError(f"the session {ids[0]} is {owner}'s; ask them to forget it")
    for id in ids:
        ids += [s.id for s in sessions if s.parent == id and s.owner == owner and s.id not in ids]
    return ids


def forget_item(app: Hippo, prefix: str) -> str:
    """Erase one of a plugin's records, such as a memory, and return its id."""
    from hippo_core.recallable import Asking

    asking = Asking(app.workspace, Scope(), archived=True)
    for offered in app.plugins.call(hippo_recallables, app, asking):
        with app.showing_hidden():
            if prefix and (id := offered.forget(prefix)):
                return id
    raise HippoError(
        f"no memory has an id that starts with {prefix!r}; for a session, add --session"
    )


def erase_text(app: Hippo, clean: Callable[[str], str]) -> Collection[str]:
    """Pass all that is stored through `clean`, which writes `[redacted]` over what must go.

    Returns the sessions that changed. After a `HippoError` or a crash, call it again.
    """
    with app.showing_hidden():
        return _erase_text(app, clean)


def _erase_text(app: Hippo, clean: Callable[[str], str]) -> Collection[str]:
    from hippo_core.exclusion import withdrawn
    from hippo_core.sessions import erasing as records

    for workspace in app.all_workspaces():
        records.erase_text(app, workspace, clean)
    _in_every_plugin(app, lambda data: data.erase_text(app, clean))
    ingest(app)
    if set_aside := withdrawn(app):
        with set_aside[0].writer(wait=600) as writer:
            writer.scrub(clean)
    changed: Collection[str] = ()
    if app.index.bookmarks() or app.index.sessions():
        with app.index.writer(wait=600) as writer:
            for bookmark in app.index.bookmarks().values():
                if (cleaned := _with_clean_calls(bookmark, clean)) != bookmark:
                    writer.append(cleaned, None, [])
            changed = writer.scrub(clean)
    # An earlier run may have been killed between the index and what is derived from it.
    if scrubbed := {*changed, *(each.id for each in app.index.sessions() if each.scrubbed)}:
        _in_every_plugin(app, lambda data: data.erase_derived(app, scrubbed))
    return changed


def _with_clean_calls(bookmark: Bookmark, clean: Callable[[str], str]) -> Bookmark:
    """A call that still waits for its result keeps the paths that it named."""
    state = json.loads(json.dumps(bookmark.state))
    for *_, files in state.get("calls", {}).values():
        files[:] = [[action, clean(path)] for action, path in files]
    return evolve(bookmark, state=state)


def _in_every_plugin(app: Hippo, act: Callable[[StoredData], object]) -> list[object]:
    results = []
    for plugin, data in app.plugins.answers(hippo_stored_data):
        with app.plugins.blaming(plugin):
            results.append(act(data))
    return results
