"""The parts that every session gets, whatever its task."""

import shlex

from hippo_core.app import Hippo
from hippo_core.context.parts import READ_THESE, Part
from hippo_core.dream.health import dream_warning
from hippo_core.notes.note import read_note
from hippo_core.redaction import redact
from hippo_core.workspace import Workspace


def opening_parts(app: Hippo, workspace: Workspace, session: str) -> list[Part]:
    parts = []
    if warning := dream_warning(app, workspace):
        parts.append(Part("warning", "dream", f"Warning from hippo: {warning}"))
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
    for plugin, line in app.plugins.collect("hippo_opening", workspace=workspace):
        parts.append(Part("plugin", plugin, redact(line)))
    handing_off = (
        f"Your hippo session is {session}. When the work is done, pipe what the next session "
        "should know, with [[links]] to the notes it concerns, into `hippo session end --session "
        f"{shlex.quote(session)} --handoff -`. To look up earlier work, run `hippo recall WORDS`."
    )
    return [*parts, Part("session", session, handing_off)]
