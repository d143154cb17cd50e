"""Writes notes and their receipts so that a crash at any step can be completed or discarded."""

from collections.abc import Callable, Sequence
from pathlib import Path

from attrs import evolve, frozen

from hippo_core import clock, records
from hippo_core.files import signature
from hippo_core.gate.changes import digest
from hippo_core.gate.ledger import RECEIPTS, Receipt
from hippo_core.home import home_folder
from hippo_core.notes import decode_note
from hippo_core.review import Kind
from hippo_core.workspace import Workspace

SNAPSHOTS = ".hippo/snapshots"
_JOURNAL = ".hippo/local/journal.json"


@frozen
class Write:
    note: str
    text: str | None
    """None removes the note, when a person reverts its creation."""
    receipt: Receipt


@frozen
class _Journal:
    writes: tuple[Write, ...]
    seal: str = ""
    """Its writes are made without review, and git will check out a journal that someone added."""


def _seal(unsigned: bytes) -> str:
    return signature(Path(home_folder()), "journal", unsigned)


def _signed(writes: Sequence[Write]) -> _Journal:
    return _Journal(tuple(writes), _seal(records.dump(_Journal(tuple(writes)))))


def _is_own(journal: _Journal, stored: bytes) -> bool:
    """Judged by the stored bytes, since an earlier release wrote receipts with fewer keys."""
    unsigned = stored.replace(f'"seal": "{journal.seal}"'.encode(), b'"seal": ""')
    return journal.seal == _seal(unsigned)


def snapshot_path(id: str, note: str) -> str:
    return f"{SNAPSHOTS}/{id}/{note}"


def save_receipt(workspace: Workspace, receipt: Receipt) -> None:
    workspace.store.write(f"{RECEIPTS}/{receipt.id}.json", records.dump(receipt))


def note_text(workspace: Workspace, path: str) -> str | None:
    """Exactly the file's characters, since an edit must keep its BOM."""
    data = workspace.store.read(path) if is_in_reach(workspace, path) else None
    return None if data is None else decode_note(path, data).data.decode()


def is_in_reach(workspace: Workspace, path: str, kind: Kind = "replace") -> bool:
    """Whether the gate can have made such a change there. Only notes are ever created."""
    return workspace.gated.is_note(path) or (kind != "create" and workspace.is_markdown(path))


def write_all(workspace: Workspace, writes: Sequence[Write]) -> bool:
    """Make the writes, unless a note changed at the last moment. Hold the `notes` lock."""
    for write in writes:
        before = note_text(workspace, write.note)
        if write.receipt.snapshot and before is not None:
            workspace.store.write(write.receipt.snapshot, before.encode())
    workspace.store.write(_JOURNAL, records.dump(_signed(writes)))
    return _finish(workspace, writes)


def recover(workspace: Workspace, warn: Callable[[str], None]) -> None:
    """Finish what a crashed process left. Hold the `notes` lock."""
    stored = workspace.store.read(_JOURNAL)
    if stored is None:
        return
    try:
        journal = records.read_record(_Journal, stored, _JOURNAL)
    except records.DamagedError:
        journal = _Journal(())
    if not _is_own(journal, stored):
        warn(f"discarded {_JOURNAL}, which hippo did not write on this machine")
        workspace.store.delete(_JOURNAL)
    else:
        _finish(workspace, [w for w in journal.writes if is_in_reach(workspace, w.note)])


def is_interrupted(workspace: Workspace) -> bool:
    return workspace.store.exists(_JOURNAL)


def _finish(workspace: Workspace, writes: Sequence[Write]) -> bool:
    # The receipts go first: no note is ever found changed without one.
    for write in writes:
        if not workspace.store.exists(f"{RECEIPTS}/{write.receipt.id}.json"):
            save_receipt(workspace, write.receipt)
    present = {write.note: note_text(workspace, write.note) for write in writes}
    due = [write for write in writes if digest(present[write.note]) == write.receipt.before_hash]
    written = [w for w in writes if w not in due and _is_written(workspace, w, present[w.note])]
    if written or len(due) == len(writes):
        # Reverting a group can give a note several receipts, for one text.
        texts = {write.note: write.text for write in due}
        made = [note for note, text in texts.items() if _swap(workspace, note, present[note], text)]
        if not written and made != list(texts):
            # A person saved one of the notes just now. Their edit wins, and the rest is taken back.
            made = [note for note in made if not _swap(workspace, note, texts[note], present[note])]
        written += [write for write in due if write.note in made]
    for write in written:
        save_receipt(workspace, evolve(write.receipt, applied=clock.now()))
    workspace.store.delete(_JOURNAL)
    return len(written) == len(writes)


def _swap(workspace: Workspace, note: str, old: str | None, new: str | None) -> bool:
    store, expected = workspace.store, None if old is None else old.encode()
    if new is not None and hasattr(store, "swap"):
        return bool(store.swap(note, expected, new.encode()))
    if store.read(note) != expected:
        return False
    if new is None:
        store.delete(note)
    else:
        store.write(note, new.encode())
    return True


def _is_written(workspace: Workspace, write: Write, present: str | None) -> bool:
    """Whether the note has the write, even if a person edited it between a crash and now."""
    if digest(present) == write.receipt.after_hash:
        return True
    snapshot = workspace.store.read(write.receipt.snapshot) if write.receipt.snapshot else None
    before, after, now = (
        set((text or "").splitlines()) for text in ((snapshot or b"").decode(), write.text, present)
    )
    return before != after and after - before <= now and not (before - after) & now
