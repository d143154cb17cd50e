"""What an ingest did."""

from collections import Counter

from attrs import define, field

from hippo_core.app import Hippo
from hippo_core.history.discovery import Found


@define
class IngestReport:
    transcripts: int = 0
    """How many were found."""
    turns: int = 0
    """How many were new."""
    sessions: set[str] = field(factory=set)
    """Those that gained turns."""
    skipped: dict[str, Counter[str]] = field(factory=dict)
    """For each file, the records that could not be used, by cause."""
    empty: list[str] = field(factory=list)
    """Files that hold no turn."""
    excluded: int = 0
    withheld: int = 0
    """Transcripts of projects that are not opted in to the team's index."""
    failed: int = 0

    def note_failure(self, app: Hippo, found: Found, cause: str) -> None:
        self.failed += 1
        app.warn(f"cannot read {found.transcript.path}: {cause}")
