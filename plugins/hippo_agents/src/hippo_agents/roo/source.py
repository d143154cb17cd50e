"""Finds Roo Code's tasks. Hooks load this module, so parsing is imported on use."""

from collections.abc import Iterator
from pathlib import Path

from hippo_agents.cline.tasks.finding import ROO_EXTENSION, find_tasks, task_folders
from hippo_core.sources import Chunk, Cursor, Transcript


class RooSource:
    def default_roots(self) -> list[Path]:
        return task_folders(ROO_EXTENSION)

    def discover(self, root: Path) -> Iterator[Transcript]:
        return find_tasks(root, of_roo=True)

    def read(self, transcript: Transcript, cursor: Cursor | None) -> Chunk:
        from hippo_agents.cline.tasks.reader import TaskReader

        return TaskReader(transcript, "roo-").read(cursor)
