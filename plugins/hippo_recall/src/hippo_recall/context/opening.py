"""The parts that every session gets, whatever its task."""

import shlex
from collections import Counter
from collections.abc import Container

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.hookspecs import hippo_opening, hippo_warnings
from hippo_core.notes import MAX_NOTE_BYTES, decode_note
from hippo_core.providers import Check
from hippo_core.redaction import redact
from hippo_core.text import count, one_line
from hippo_core.workspace import HELD, Workspace
from hippo_recall.context.continuity import continuity_parts
from hippo_recall.context.fitting import by_path, fit
from hippo_recall.context.given import key_of
from hippo_recall.context.parts import READ_THESE, Part
from hippo_recall.context.passages import item_part
from hippo_recall.context.situation import Situation
from hippo_recall.context.stale import with_marks
from hippo_recall.settings import ContextSettings

_TYPICAL_SESSION_ID = "0" * 36
_PINNED = "A person pinned these for every session:"
_BELOW_THE_OPENING = 10**6
_SUBJECTS = 20


def start_parts(situation: Situation) -> list[Part]:
    """The opening, the pinned memories and where this branch's work stands."""
    app, workspace = situation.app, situation.workspace
    assert workspace is not None
    *parts, own = opening_parts(app, workspace, situation.session or "", situation.loaded)
    # A resumed session still has them.
    parts = [p._replace(keys=(key_of(p.text),)) if p.kind != "warning" else p for p in parts]
    for item in (item for offered in situation.offered for item in offered.pinned()):
        part = item_part(item._replace(lead=""))
        parts.append(part._replace(heading=_PINNED, strength=_BELOW_THE_OPENING))
    with app.as_warning():
        parts += continuity_parts(situation)
    return with_marks(situation, [*parts, own])


def opening_parts(
    app: Hippo, workspace: Workspace, session: str, loaded: Container[str] = ()
) -> list[Part]:
    parts = [
        Part("warning", plugin, redact(f"Warning from hippo: {warning}"))
        for plugin, warning in app.plugins.answers(hippo_warnings, app, workspace)
    ]
    with app.as_warning():
        parts += _waiting_parts(workspace)
    with app.as_warning():
        parts += [] if workspace.settings.entry_note in loaded else _entry_parts(app, workspace)
    for path in (path for path in workspace.settings.required_notes if path not in loaded):
        missing = "" if workspace.holds(path) else " (missing)"
        parts.append(Part("required", path, f"- {path}{missing}", READ_THESE))
    with app.as_warning():
        parts += _subject_parts(workspace, loaded)
    for plugin, line in app.plugins.answers(hippo_opening, app, workspace):
        parts.append(Part("plugin", plugin, redact(line)))
    handing_off = (
        f"Your hippo session is {session}. When the work is done, pipe what the next session "
        "should know, with [[links]] to the notes it concerns, into `hippo session end --session "
        f"{shlex.quote(session)} --handoff -`. To look up earlier work, run `hippo recall WORDS`."
    )
    return [*parts, Part("session", session, handing_off)]


def _subject_parts(workspace: Workspace, loaded: Container[str]) -> list[Part]:
    """By their files' names, since an agent cannot wait for every note to be read."""
    settings = workspace.settings
    known = {settings.entry_note, *settings.required_notes}
    paths = [path for path in workspace.note_paths() if path not in known]
    folder = workspace.notes_prefix
    places = Counter(path.removeprefix(folder).partition("/")[0] for path in paths)
    if len(paths) <= _SUBJECTS:
        names = [path.removeprefix(folder) for path in paths if path not in loaded]
    else:
        names = [f"{name}/ ({n})" if n > 1 else name for name, n in places.most_common()]
    shown = [one_line(name.removesuffix(".md"), 60) for name in names[:_SUBJECTS]]
    more = f"; and {len(names) - len(shown):,} more" if names[_SUBJECTS:] else ""
    text = redact(f"The team's notes in {folder or './'} cover: {'; '.join(shown)}{more}.")
    return [Part("subjects", settings.notes_dir, text, strength=0)] if names else []


def _waiting_parts(workspace: Workspace) -> list[Part]:
    """Dreams run at night, and nothing else would tell a person who only talks to an agent."""
    held = len(workspace.store.walk(HELD))
    text = (
        f"Waiting for a person's answer in `hippo review`: {count(held, 'change')} to notes or "
        "documents. Mention that once; do not answer for them."
    )
    return [Part("warning", "review", text)] if held else []


def _entry_parts(app: Hippo, workspace: Workspace) -> list[Part]:
    path = workspace.settings.entry_note
    data = workspace.store.read(path) if workspace.is_note(path) else None
    if data is None:
        app.warn(f"entry_note names {path}, which is no note; create it or change entry_note")
        return []
    if len(data) > MAX_NOTE_BYTES:
        data = data[: MAX_NOTE_BYTES // 2].decode(errors="ignore").encode()
    entry = decode_note(path, data)
    if opening := entry.opening:
        heading, rest = f"From the team's notes, {path}:", f"the rest is in {path}"
        return [Part("entry", path, redact(opening), heading, rest=rest, note=entry)]
    return [by_path(path)] if entry.body.strip() else []


def check_opening(app: Hippo, workspace: Workspace) -> list[Check]:
    budget = ContextSettings.of(workspace).context_tokens
    try:
        context = fit(opening_parts(app, workspace, _TYPICAL_SESSION_ID), budget)
    except HippoError as error:
        return [Check("notes", "warn", str(error))]
    if context.cut or context.omitted:
        advice = (
            f"what every session is handed is cut to {budget} tokens; shorten the entry note's "
            "opening, list fewer required_notes or raise context_tokens"
        )
        return [Check("notes", "warn", advice)]
    return []
