"""The parts that every session gets, whatever its task."""

import shlex

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.hookspecs import hippo_opening, hippo_warnings
from hippo_core.notes import read_note
from hippo_core.providers import Check
from hippo_core.redaction import redact
from hippo_core.workspace import Workspace
from hippo_recall.context.parts import READ_THESE, Part, fit
from hippo_recall.settings import ContextSettings

_TYPICAL_SESSION_ID = "0" * 36


def opening_parts(app: Hippo, workspace: Workspace, session: str) -> list[Part]:
    parts = [
        Part("warning", plugin, redact(f"Warning from hippo: {warning}"))
        for plugin, warning in app.plugins.answers(hippo_warnings, app, workspace)
    ]
    path = workspace.settings.entry_note
    entry = None
    with app.as_warning():
        entry = read_note(workspace, path)
        if entry is None:
            app.warn(f"entry_note names {path}, which is no note; create it or change entry_note")
    if entry and entry.opening:
        parts.append(Part("entry", path, redact(entry.opening), f"From the team's notes, {path}:"))
    for path in workspace.settings.required_notes:
        missing = "" if workspace.holds(path) else " (missing)"
        parts.append(Part("required", path, f"- {path}{missing}", READ_THESE))
    for plugin, line in app.plugins.answers(hippo_opening, app, workspace):
        parts.append(Part("plugin", plugin, redact(line)))
    handing_off = (
        f"Your hippo session is {session}. When the work is done, pipe what the next session "
        "should know, with [[links]] to the notes it concerns, into `hippo session end --session "
        f"{shlex.quote(session)} --handoff -`. To look up earlier work, run `hippo recall WORDS`."
    )
    return [*parts, Part("session", session, handing_off)]


def check_opening(app: Hippo, workspace: Workspace) -> list[Check]:
    budget = ContextSettings.of(workspace).context_tokens
    try:
        fit(opening_parts(app, workspace, _TYPICAL_SESSION_ID), [], budget)
    except HippoError as error:
        return [Check("notes", "warn", str(error))]
    return []
