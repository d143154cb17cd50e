"""Checks a workspace's notes and receipts."""

from hippo_cli.doctor.findings import Finding, summary
from hippo_cli.lint import lint
from hippo_core.app import Hippo
from hippo_core.gate import RECEIPTS, audit, is_interrupted
from hippo_core.notes import NoteNames, read_documents, unlisted_instructions
from hippo_core.text import count
from hippo_core.workspace import HELD, Workspace


def check_notes(app: Hippo, workspace: Workspace) -> list[Finding]:
    shared, names = workspace.settings, NoteNames(workspace)
    warnings = []
    if shared.entry_note not in names:
        warnings.append(
            f"entry_note names {shared.entry_note}, which is no note in {shared.notes_dir}/; "
            "create it or change entry_note"
        )
    warnings += [
        f"required_notes names {path}, which is missing; create it or change required_notes"
        for path in shared.required_notes
        if not workspace.holds(path)
    ]
    fine = count(len(workspace.note_paths()), "note")
    if shared.documents:
        fine += f", {count(len(list(read_documents(workspace, warnings.append))), 'document')}"
    warnings += [
        f"documents names {entry}, which is missing; change documents"
        for entry in shared.documents
        if not set(entry) & set("!*?") and not (workspace.root / entry).exists()
    ]
    if unlisted := unlisted_instructions(app, workspace):
        more = f" and {len(unlisted) - 1} more" if len(unlisted) > 1 else ""
        advice = "add to it, with `!` before what to leave out"
        advice = advice if shared.documents else "run `hippo init`"
        warnings.append(f"documents lacks {unlisted[0]}{more}, which agents obey; {advice}")
    return summary([], warnings + lint(workspace), fine)


def check_receipts(workspace: Workspace) -> list[Finding]:
    problems = [f"{path}: {what}" for path, what in audit(workspace)]
    interrupted = "a change was interrupted; the next `hippo dream` completes it"
    receipts = len(workspace.store.walk(RECEIPTS))
    fine = f"{count(receipts, 'receipt')}, all sound" if receipts else "none yet"
    warnings = [interrupted] if is_interrupted(workspace) else []
    if held := len(workspace.store.walk(HELD)):
        warnings.append(f"waiting for your answer: {count(held, 'change')}; run `hippo review`")
    return summary(problems, warnings, fine)
