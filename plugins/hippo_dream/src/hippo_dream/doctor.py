"""What dreaming adds to `hippo doctor`."""

from collections.abc import Iterator

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError, describe
from hippo_core.gate import flags_in
from hippo_core.notes import NoteNames, read_notes
from hippo_core.providers import Check
from hippo_core.redaction import redact
from hippo_core.text import one_line
from hippo_core.workspace import Workspace
from hippo_dream.core_pack import unaccepted_personas
from hippo_dream.health import dream_warning
from hippo_dream.merges.finding import damage_findings
from hippo_dream.passes import load_passes
from hippo_dream.settings import DreamSettings
from hippo_dream.state import DreamState


def examine(app: Hippo) -> Iterator[Check]:
    if app.workspace is None:
        for row in ("passes", "dream"):
            yield Check(row, "ok", "no workspace; `hippo init` in a project makes one")
        return
    for row, check in (("notes", _notes), ("passes", _passes), ("dream", _last_dream)):
        try:
            yield from check(app, app.workspace)
        except (HippoError, OSError) as error:
            yield Check(row, "problem", describe(error))


def _notes(app: Hippo, workspace: Workspace) -> Iterator[Check]:
    path = DreamSettings.of(workspace).catch_all_note
    if path and path not in NoteNames(workspace):
        what = f"catch_all_note names {path}, which is no note in {workspace.settings.notes_dir}/"
        yield Check("notes", "warn", f"{what}; create it or change catch_all_note")
    for finding in damage_findings(app.workspace_at_hand or workspace):
        yield Check("notes", finding.status, f"{finding.path}: {finding.detail}")
    for note in read_notes(app.workspace_at_hand or workspace, lambda _: None):
        for line, claim, why in flags_in(note):
            what = f'"{one_line(redact(claim), 120)}" is flagged as doubtful ({redact(why)})'
            advice = "correct it, or delete the mark"
            yield Check("notes", "warn", f"{note.path}:{line}: {what}; {advice}")


def _passes(app: Hippo, workspace: Workspace) -> Iterator[Check]:
    passes, broken = load_passes(app, workspace)
    for why in broken.values():
        yield Check("passes", "problem", why)
    for path in unaccepted_personas(app, workspace):
        advice = "read it, then run `hippo init` to accept it"
        yield Check("passes", "warn", f"{path} was edited; {advice}")
    if not passes:
        yield Check("passes", "warn", "there is none; run `hippo init`")
    off = DreamSettings.of(workspace).passes_off
    on = ", ".join(pass_.name for pass_ in passes if pass_.name not in off)
    yield Check("passes", "ok", on or "all are off")


def _last_dream(app: Hippo, workspace: Workspace) -> Iterator[Check]:
    state = DreamState.load(workspace)
    if warning := dream_warning(app, workspace, with_cause=True):
        yield Check("dream", "problem" if state.failure else "warn", warning)
    elif state.last_success:
        yield Check("dream", "ok", f"last success {clock.local_time(state.last_success)}")
    else:
        advice = "`hippo dream --dry-run` shows what one would do"
        yield Check("dream", "ok", f"no full dream yet; {advice}")
