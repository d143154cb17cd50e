"""The committed lines that keep personal files out of git and let appends to a note merge."""

from collections.abc import Iterator
from pathlib import Path

from hippo_core.files import DRAFTS
from hippo_core.storage import Store
from hippo_core.text import count
from hippo_core.workspace import Workspace
from hippo_git import attributes, rule_files
from hippo_git.attributes import DRIVER, UNION, UPGRADED, USUAL, notes_rule
from hippo_git.clone import ATTRIBUTES, Clone, find_clone
from hippo_git.exposure import tracked_files
from hippo_git.rule_files import literal


def add_missing_rules(workspace: Workspace) -> Iterator[str]:
    """Add the rules that the workspace lacks, and say what changed."""
    ignored = {
        ".hippo/.gitignore": workspace.personal_records,
        ".gitignore": [f"/{literal(workspace.settings.log_path)}", DRAFTS],
    }
    for path, lines in ignored.items():
        old = _read(workspace.store, path)
        if added := rule_files.missing(old, lines):
            workspace.store.write(path, rule_files.appended(old, added))
            yield f"added to {path}: {', '.join(added)}"
    yield from _add_merge_rule(workspace)


def _add_merge_rule(workspace: Workspace) -> Iterator[str]:
    """The last line that matches decides, so hippo's go first and the team's own win."""
    store, notes = workspace.store, workspace.notes_prefix
    old = _read(store, ATTRIBUTES)
    wanted, union = notes_rule(notes, DRIVER), notes_rule(notes, UNION)
    present = rule_files.rule_lines(old)
    if union in present:
        lines = [UPGRADED, wanted]
        store.write(
            ATTRIBUTES, rule_files.prepended(rule_files.without(old, [union, *lines]), lines)
        )
        yield f"replaced {UNION} with {DRIVER} in {ATTRIBUTES}; commit that"
    elif wanted not in present:
        clone = find_clone(workspace.root)
        documents = _existing_documents(workspace, notes)
        exempt = [attributes.rule(pattern, USUAL) for pattern in _covering(documents, notes)]
        inherited = _inherited(clone, notes) if clone else ()
        store.write(ATTRIBUTES, rule_files.prepended(old, [wanted, *exempt, *inherited]))
        yield f"added to {ATTRIBUTES}: {wanted}"
        if documents:
            yield (
                f"kept the usual merge for {count(len(documents), 'document')} that git tracks; "
                f"remove a `{USUAL}` line from {ATTRIBUTES} to let two appends merge there"
            )


def _existing_documents(workspace: Workspace, notes: str) -> list[str]:
    tracked = tracked_files(workspace.root) or ()
    return [path for path in tracked if path.startswith(notes) and path.lower().endswith(".md")]


def _covering(documents: list[str], notes: str) -> list[str]:
    """A pattern for each document at the top of the notes, and for each folder that has some."""
    tops = (path.removeprefix(notes).partition("/") for path in documents)
    patterns = (f"/{literal(notes + name)}{slash and '/**/*.md'}" for name, slash, _ in tops)
    return list(dict.fromkeys(patterns))


def _inherited(clone: Clone, notes: str) -> Iterator[str]:
    """The rules of the folders above the workspace, which its own file would override."""
    folders = Path(clone.prefix).parts
    for depth in range(len(folders)):
        file = Path(clone.top, *folders[:depth], ATTRIBUTES)
        if file.is_file() and not file.is_symlink():
            down = "".join(f"{folder}/" for folder in folders[depth:]) + notes
            yield from attributes.restated(file.read_bytes(), down, notes)


def _read(store: Store, path: str) -> bytes:
    return rule_files.refuse_utf16(path, store.read(path) or b"")
