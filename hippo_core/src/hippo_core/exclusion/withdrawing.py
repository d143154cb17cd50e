"""Moves hidden sessions from a team's index to this machine's own, and back.

Every member can read all that a team's server holds, so nothing can be hidden on it.
"""

from collections.abc import Collection
from contextlib import suppress

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.exclusion.state import load_state
from hippo_core.storage import Index, IndexWriter


def withdrawn(app: Hippo) -> tuple[Index, Collection[str]] | None:
    """The index that keeps the withdrawn sessions, and their ids. Erasing must reach them."""
    ids = load_state(app.home).withdrawn
    return (_own_index(app), ids) if ids else None


def withdraw_hidden(app: Hippo, *, wait: float) -> None:
    shared = app.whole_index
    if not (shared.team and (ids := app.exclusion.indexed)):
        return
    own = _own_index(app)
    # No ingest may add a turn between the copy and the removal.
    with shared.writer(wait=wait) as writer:
        if not hasattr(writer, "withdraw"):
            raise HippoError(
                f"the index {app.config.index} cannot take sessions back, so your team still sees "
                "the excluded ones; `hippo forget --excluded` erases them"
            )
        with own.writer(wait=wait) as keeper:
            _copy(shared, keeper, ids)
        with app.exclusion.changing() as state:
            state.withdrawn.update(ids)
        for id in ids:
            writer.withdraw(id)
    app.exclusion.reread()


def return_unhidden(app: Hippo, *, wait: float) -> None:
    shared, kept = app.whole_index, withdrawn(app)
    if not (shared.team and kept):
        return
    own, ids = kept
    if not (due := set(ids).difference(app.exclusion.sessions)):
        return
    due.difference_update(app.exclusion.among(own))
    unshared = {s.id for s in own.sessions() if s.project not in shared.team.projects}
    with shared.writer(wait=wait) as writer:
        _copy(own, writer, due - unshared)
    with app.exclusion.changing() as state:
        state.withdrawn -= due - unshared
    app.exclusion.reread()


def _copy(source: Index, target: IndexWriter, ids: Collection[str]) -> None:
    for session in reversed(source.sessions()):
        if session.id in ids:
            target.append(None, session, list(source.export(session.id)))


def _own_index(app: Hippo) -> Index:
    for name in app.providers.names("indexes"):
        with suppress(HippoError):  # A team's index may lack its library or its settings.
            if not (index := app.open_index(name)).team:
                return index
    raise HippoError(
        "excluded sessions leave the team's index for one of your own; install hippo-local"
    )
