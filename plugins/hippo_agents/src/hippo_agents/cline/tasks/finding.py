"""Finds tasks. Each is a folder, with what the editor showed and what the model was sent."""

from collections.abc import Iterator
from pathlib import Path

from hippo_agent_kit.discovery import Listing, also_stamped_by, find_transcripts
from hippo_agent_kit.folders import vscode_folders
from hippo_core.sources import Transcript

SHOWN = "ui_messages.json"
SENT = "api_conversation_history.json"
ROO_SUMMARY = "history_item.json"
ROO_EXTENSION = "rooveterinaryinc.roo-cline"


def task_folders(extension: str) -> list[Path]:
    return [user / "globalStorage" / extension / "tasks" for user in vscode_folders(forks=True)]


def find_tasks(root: Path, *, of_roo: bool) -> Iterator[Transcript]:
    for found in find_transcripts(root, lambda file: file.name == SHOWN, outside_tasks):
        task = found.path.parent
        # Roo Code's older tasks have no summary, and only their place tells whose they are.
        if of_roo == (ROO_EXTENSION in task.parts or (task / ROO_SUMMARY).exists()):
            yield also_stamped_by(found, task / SENT, task / ROO_SUMMARY)


def outside_tasks(listing: Listing) -> Listing:
    """A task's folder also holds checkpoints of the whole project."""
    return [entry for entry in listing if entry.name == SHOWN] or listing
