"""The session log: a page for people, generated from one person's records."""

from collections.abc import Iterator

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.sessions import SessionRecord, all_records
from hippo_core.text import one_line
from hippo_core.workspace import Workspace

_HEADER = (
    "# Session log\n\nWritten by `hippo log`, newest first. The next run replaces any edits.\n"
)


def write_log(app: Hippo, workspace: Workspace) -> int:
    """Write the log and say how many sessions it lists."""
    path = workspace.settings.log_path
    present = (workspace.store.read(path) or b"").decode("utf-8-sig", "replace")
    if present.strip() and "Written by `hippo log`" not in present:
        raise HippoError(f"hippo did not write {path}; move it, or change the setting log_path")
    # Erasing sees the excluded sessions' records, and rewrites the log.
    shown = (r for r in all_records(workspace, app.warn) if r.id not in app.excluded_sessions())
    listed = [r for r in shown if r.ended or r.task]
    # An eraser, which also writes the log anew, is handed the hidden records too.
    listed = [record for record in listed if record.id not in app.excluded_sessions()]
    listed.sort(key=lambda record: record.started or record.ended or clock.now(), reverse=True)
    entries = ("\n\n".join(_entry(record)) for record in listed)
    workspace.store.write(path, "".join([_HEADER, *(f"\n{entry}\n" for entry in entries)]).encode())
    return len(listed)


def _entry(record: SessionRecord) -> Iterator[str]:
    when = record.started or record.ended or clock.now()
    yield f"## {clock.local_time(when)} {_inert(one_line(record.task or 'No task given', 90))}"
    facts = [f"- Session: {_inert(record.id)} ({_inert(record.tool or 'unknown agent')})"]
    for label, paths in (("Touched", record.notes_touched), ("Cited", record.notes_cited)):
        if paths:
            facts.append(f"- {label}: {', '.join(f'[[{path[:-3]}]]' for path in paths)}")
    if record.no_change:
        facts.append(f"- No change: {_inert(one_line(record.no_change, 300))}")
    yield "\n".join(facts)
    if record.handoff:
        yield "\n".join(f"> {line}".rstrip() for line in _inert(record.handoff).splitlines())


def _inert(text: str) -> str:
    """Keep a transcript's markup from loading or running anything where the log is viewed."""
    return text.replace("<", "&lt;").replace("![", "!\\[")
