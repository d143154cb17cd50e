"""For plugins that install packs: how core reads a pass, and where a workspace keeps them."""

from hippo_core.dream.core_pack import CORE_PASSES, PACKS
from hippo_core.dream.passes import BrokenPassError, Pass, pass_files, read_pass
from hippo_core.notes.note import read_notes
from hippo_core.shipped import persona
from hippo_core.workspace import Workspace

__all__ = [
    "CORE_PASSES",
    "PACKS",
    "BrokenPassError",
    "Pass",
    "matching_notes",
    "pass_files",
    "persona",
    "read_pass",
]


def matching_notes(workspace: Workspace, pass_: Pass) -> list[str]:
    """The notes that the pass would work on, if a session pointed at them."""
    return [
        note.path
        for note in read_notes(workspace, lambda unreadable: None)
        if pass_.matches_path(note.path, workspace.settings.notes_dir) and pass_.matches_type(note)
    ]
