"""Finds Cline's sessions. Hooks load this module, so parsing is imported on use."""

from collections.abc import Iterator
from pathlib import Path

from hippo_core.sources import Chunk, Cursor, Transcript


class ClineSource:
    def default_roots(self) -> list[Path]:
        return []

    def discover(self, root: Path) -> Iterator[Transcript]:
        return iter(())

    def read(self, transcript: Transcript, cursor: Cursor | None) -> Chunk:
        raise NotImplementedError
