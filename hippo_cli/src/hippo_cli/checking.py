"""`hippo check`: whether what a team shares is sound. It needs no home, and writes nothing."""

import re
from collections.abc import Iterator

from attrs import evolve

from hippo_cli.lint import findings_in
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate import audit
from hippo_core.hookspecs import hippo_check
from hippo_core.notes import Note, Templates, front_matter_values, read_note
from hippo_core.providers import Finding
from hippo_core.redaction import redact, secret_lines
from hippo_core.text import one_line, with_lf
from hippo_core.workspace import Workspace


def check(app: Hippo, workspace: Workspace) -> list[Finding]:
    found = [
        *_notes(workspace),
        *(Finding(path, 1, "problem", what) for path, what in audit(workspace)),
        *_secrets(workspace),
        *app.plugins.call(hippo_check, workspace),
    ]
    app.plugins.verify()
    found += [
        Finding(".", 1, "problem", f"the plugin {name} failed ({why}), so its checks did not run")
        for name, why in app.plugins.failures.items()
    ]
    # A message may quote the note or the record that it is about.
    safe = {evolve(f, detail=one_line(redact(f.detail), 500)) for f in found}
    return sorted(safe, key=lambda finding: (finding.path, finding.line, finding.detail))


def _notes(workspace: Workspace) -> Iterator[Finding]:
    templates = Templates(workspace.store.read)
    for path in workspace.note_paths():
        try:
            if (note := read_note(workspace, path)) and note not in templates:
                front_matter_values(note)
        except (HippoError, ValueError) as error:
            line = re.search(r"\bline (\d+)", str(error))
            what = str(error).removeprefix(f"{path} ")
            yield Finding(path, int(line[1]) if line else 1, "problem", what)
    for note, about, what in findings_in(workspace, lambda _: None):
        if about:
            yield Finding(note.path, _line_of(note, about), "warn", what)


def _line_of(note: Note, text: str) -> int:
    return note.text.count("\n", 0, max(0, note.text.find(text))) + 1


def _secrets(workspace: Workspace) -> Iterator[Finding]:
    personal = tuple(f".hippo/{name}" for name in workspace.personal_records)
    shared = [path for path in workspace.store.walk(".hippo") if not path.startswith(personal)]
    for path in (*workspace.gated.note_paths(), *shared):
        try:
            data = workspace.store.read(path) or b""
        except HippoError as error:
            yield Finding(path, 1, "problem", str(error))
            continue
        for line, kind in secret_lines(with_lf(data.decode(errors="replace"))):
            what = f"holds a secret ({kind}); remove it and replace the secret"
            yield Finding(path, line, "problem", what)
