"""Checks a setup, and names the fix for whatever is wrong."""

from collections.abc import Callable, Sequence
from functools import partial

from hippo_cli.doctor.findings import Finding, as_row
from hippo_cli.doctor.history import check_hooks, check_index, check_transcripts
from hippo_cli.doctor.installation import check_model, check_plugins, check_settings
from hippo_cli.doctor.workspace import check_notes, check_receipts
from hippo_core.app import Hippo
from hippo_core.errors import HippoError, describe
from hippo_core.hookspecs import hippo_doctor
from hippo_core.providers import Check
from hippo_core.workspace import Workspace

__all__ = ["examine"]


def examine(
    app: Hippo, *, call_model: bool = False, broken_commands: Sequence[str] = ()
) -> list[Check]:
    """It reads every note and runs the installed hooks, so it can take seconds."""
    checks: dict[str, Callable[[], list[Finding]]] = {
        "settings": partial(check_settings, app),
        "plugins": partial(check_plugins, app, broken_commands),
        "notes": partial(_in_workspace, app, partial(check_notes, app)),
        "index": partial(check_index, app),
        "transcripts": partial(check_transcripts, app),
        "hooks": partial(check_hooks, app),
        "model": partial(check_model, app, call=call_model),
        "receipts": partial(_in_workspace, app, check_receipts),
    }
    unreadable = _why_unreadable(app)
    # Plugins go first, so that one that fails here shows in the `plugins` row.
    added = [] if unreadable else app.plugins.call(hippo_doctor, app)
    rows: dict[str, list[Finding]] = {}
    for name, check in checks.items():
        try:
            rows[name] = check()
        except Exception as error:
            if name != "settings" and describe(error) == unreadable:
                rows[name] = [("warn", "not checked; mend the settings first")]
            else:
                rows[name] = [("problem", describe(error))]
    for row in added:
        rows.setdefault(row.check, []).append((row.status, row.detail))
    return [as_row(name, findings) for name, findings in rows.items()]


def _why_unreadable(app: Hippo) -> str | None:
    """What is wrong with the settings that nearly every check needs."""
    try:
        _ = app.config, app.workspace
    except (HippoError, OSError) as error:
        return describe(error)
    return None


def _in_workspace(app: Hippo, check: Callable[[Workspace], list[Finding]]) -> list[Finding]:
    if app.workspace_at_hand is None:
        return [("ok", "no workspace; `hippo init` in a project makes one")]
    return check(app.workspace_at_hand)
