"""Keeps excluded what was excluded here or in a backup, when that backup is restored."""

from pathlib import Path

from hippo_core.app import Hippo
from hippo_core.exclusion.identity import expanded, folded
from hippo_core.exclusion.state import CLEARED, FILE, Folder, load_state, save_state
from hippo_core.settings import Config, read_toml
from hippo_core.settings.toml_files import edit_toml
from hippo_core.stored_data import Moves


def carry_over(app: Hippo, unpacked: Path, moves: Moves) -> list[str]:
    """Amend an unpacked backup of `$HIPPO_HOME`, before its settings are relocated.

    Returns the names of the files to restore, even if the backup lacked them.
    """
    config = unpacked / app.config_file.name
    saved, present = _entries(config), _entries(app.config_file)
    if not (saved or present):
        return []
    if config.exists() and (missing := [entry for entry in present if entry not in saved]):
        edit_toml(config, lambda table: table.update(exclude=[*saved, *missing]))
    state, ours = load_state(unpacked), load_state(app.home)
    known = {folder.entry: folder for folder in state.folders}
    for folder in (*ours.folders, *(Folder(e, {expanded(e)}) for e in (*saved, *present))):
        known.setdefault(folder.entry, folder).absorb(folder)
    for folder in known.values():
        # Transcripts and the words of turns keep the old paths, so both count.
        folder.paths |= {new for path in folder.paths for new in _moved(path, moves)}
    state.folders = list(known.values())
    # The restored log and records may show any hidden session.
    state.settled = set()
    state.withdrawn |= ours.withdrawn
    save_state(unpacked, state)
    (app.home / CLEARED).unlink(missing_ok=True)
    return [FILE]


def _entries(file: Path) -> list[str]:
    return list(Config(read_toml(file), file).exclude)


def _moved(path: str, moves: Moves) -> list[str]:
    """Where the folder has gone, and any part of it."""
    inside = folded(f"{path}/")
    return [moves(path), *(new for old, new in moves if folded(f"{old}/").startswith(inside))]
