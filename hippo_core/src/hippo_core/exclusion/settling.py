"""Brings into line with `exclude` what others read without hippo: files and a team's server."""

from collections.abc import Collection
from typing import NamedTuple

from hippo_core.app import Hippo
from hippo_core.exclusion.state import FILE, load_state
from hippo_core.exclusion.withdrawing import return_unhidden, withdraw_hidden, withdrawn
from hippo_core.hookspecs import hippo_stored_data


class Settled(NamedTuple):
    hidden: int
    """How many stored sessions are hidden."""
    shown: int
    """How many were hidden until now."""


def settle(app: Hippo, *, wait: float = 600) -> Settled:
    """It can be repeated after a crash."""
    if not (app.config.exclude or (app.home / FILE).exists()):
        return Settled(0, 0)
    hidden = set(app.exclusion.sessions)
    app.exclusion.save()
    return_unhidden(app, wait=wait)
    before = load_state(app.home).settled
    if changed := hidden ^ before:
        _settle_handoffs(app, hidden, before - hidden)
        for plugin, data in app.plugins.answers(hippo_stored_data):
            with app.plugins.blaming(plugin):
                data.erase_derived(app, changed)
        with app.exclusion.changing() as state:
            state.settled = hidden
    withdraw_hidden(app, wait=wait)
    shown = sum(app.index.session(id) is not None for id in before - hidden)
    return Settled(len(_stored(app)), shown)


def _settle_handoffs(app: Hippo, hidden: Collection[str], shown: Collection[str]) -> None:
    """The record keeps the handoff and its shared name."""
    from hippo_core.sessions import all_records, share, withdraw

    for workspace in app.all_workspaces():
        with app.as_warning(), app.showing_hidden(), app.lock("sessions", workspace):
            for record in all_records(workspace, app.warn):
                if record.shared_as and record.id in hidden:
                    withdraw(workspace, record.shared_as)
                elif record.shared_as and record.id in shown:
                    share(app, workspace, record)


def _stored(app: Hippo) -> set[str]:
    stored = set(app.exclusion.indexed)
    if kept := withdrawn(app):
        own, ids = kept
        stored.update(id for id in ids if id in app.exclusion.sessions and own.session(id))
    return stored


def forget_excluded(app: Hippo) -> list[str]:
    """Erase each hidden session of which hippo holds anything, and return their ids."""
    from hippo_core.history import forget_sessions
    from hippo_core.sessions.erasing import erase_sessions

    hidden, stored = set(app.exclusion.sessions), _stored(app)
    plugins = app.plugins.call(hippo_stored_data)
    with app.showing_hidden():
        ids = [
            id for id in hidden if id in stored or any(p.knows_session(app, id) for p in plugins)
        ]
        # A session that was never indexed may still have declared a handoff.
        for workspace in app.all_workspaces():
            erase_sessions(app, workspace, hidden.difference(ids))
    if ids:
        forget_sessions(app, ids)
    return sorted(ids)
