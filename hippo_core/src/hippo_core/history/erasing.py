"""Takes a text that turned out to be secret out of all that hippo stores for one person."""

import json
from collections.abc import Callable, Collection

from attrs import evolve

from hippo_core.app import Hippo
from hippo_core.history.branch_names import with_clean_branches
from hippo_core.history.everywhere import in_every_plugin, indexes, places, reconcile_keeps
from hippo_core.history.ingesting import ingest
from hippo_core.storage import Bookmark

_Clean = Callable[[str], str]


def erase_text(app: Hippo, clean: _Clean, *, in_index: _Clean | None = None) -> Collection[str]:
    """Pass all that is stored through `clean`, which writes `[redacted]` over what must go.

    Returns the sessions that changed. After a `HippoError` or a crash, call it again.
    `in_index` stands in for `clean` in the index in use, where a cheaper one will do.
    """
    here, *elsewhere = places(app)
    changed = _erase_in(here, clean, in_index or clean, lambda: ingest(app))
    for place in elsewhere:
        _erase_in(place, clean, clean, lambda: None)
    return changed


def erase_outside_history(app: Hippo, clean: _Clean) -> None:
    from hippo_core.gate.erasing import withdraw_held
    from hippo_core.sessions import erasing as records

    for workspace in app.all_workspaces():
        records.erase_text(app, workspace, clean)
        withdraw_held(app, workspace, clean)
    in_every_plugin(app, lambda data: data.erase_text(app, clean))


def _erase_in(
    app: Hippo, clean: _Clean, in_index: _Clean, catch_up: Callable[[], object]
) -> set[str]:
    erase_outside_history(app, clean)
    catch_up()
    changed: set[str] = set()
    for index in indexes(app):
        with index.writer(wait=600) as writer:
            for bookmark in index.bookmarks().values():
                if (cleaned := _cleaned(bookmark, clean)) != bookmark:
                    writer.append(cleaned, None, [])
            changed.update(writer.scrub(in_index if index is app.index else clean))
    # An earlier run may have been killed between the index and what is derived from it.
    if scrubbed := {*changed, *(each.id for each in app.index.sessions() if each.scrubbed)}:
        in_every_plugin(app, lambda data: data.erase_derived(app, scrubbed))
    reconcile_keeps(app)
    return changed


def _cleaned(bookmark: Bookmark, clean: _Clean) -> Bookmark:
    """A call that still waits for its result keeps the paths that it named."""
    state = json.loads(json.dumps(dict(bookmark.state)))
    for *_, files in state.get("calls", {}).values():
        files[:] = [[action, clean(path)] for action, path in files]
    return evolve(bookmark, state=with_clean_branches(state, clean))
