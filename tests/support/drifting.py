"""A repository whose code changes under its documents."""

from hippo_core.app import Hippo
from hippo_core.notes import decode_note
from hippo_drift.finding import find


def commit(machine, files=None, subject="Work", **options):
    """Writes the files, deletes those that are None, and returns the new commit's id."""
    if not (machine.project / ".git").exists():
        machine.git("init", "-qb", "main")
    for path, content in (files or {}).items():
        if content is None:
            machine.git("rm", "-rq", path)
        else:
            machine.write(path, content)
    machine.git("add", "-A")
    machine.git("commit", "-qm", subject, "--allow-empty", **options)
    return machine.git("rev-parse", "HEAD").stdout.strip()


def check(machine, text, path="README.md", folder=None, **options):
    note = decode_note(path, text if isinstance(text, bytes) else text.encode())
    return find(Hippo(), folder or machine.project, [note], **options)


def stale(machine, text, path="README.md", **options):
    """What each stale name became, by the name."""
    return {found.name: found.now for found in check(machine, text, path, **options).drift}
