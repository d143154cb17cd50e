"""What goes into the gate, and what comes out."""

from collections.abc import Container
from hashlib import sha256
from typing import Literal

from attrs import frozen

from hippo_core.errors import HippoError
from hippo_core.gate.ledger import Piece
from hippo_core.review import Criteria, Kind


def digest(text: str | None) -> str | None:
    """The SHA-256 of a note's text, or None where there is no note."""
    return None if text is None else sha256(text.encode()).hexdigest()


@frozen
class Evidence:
    """Points at something that the gate looks up, or carries the `text` of a plugin's record."""

    kind: str
    """`turn`, `handoff`, `commit`, `code`, or a plugin's kind such as `memory`."""
    source: str
    """The id of the session or record; `ID` or `ID:PATH` of a commit; the path of the code."""
    ordinal: int | None = None
    quote: str | None = None
    text: str | None = None
    """The text of a plugin's record, or the subject of a commit that a plugin has read itself."""
    origin: str = "agent"
    """Who wrote a plugin's record."""

    @property
    def is_of_code(self) -> bool:
        """It quotes a landed commit's diff, or a file as it stands on the default branch."""
        return self.kind in ("commit", "code") and self.text is None


@frozen
class Change:
    note: str
    kind: Kind
    new: str
    seen: str | None
    """The `digest` of the `Note` as the proposer saw it; None for a new one."""
    old: str = ""
    evidence: tuple[Evidence, ...] = ()
    reason: str = ""
    pieces: tuple[Piece, ...] = ()
    """For a change in several places, which `old` and `new` then only display."""
    heading: str = ""
    """The section that an append ends, which is made if need be, or the one that moves.
    For a new note that is to gather lessons, its title."""
    everywhere: bool = False
    """Replace `old` wherever it stands as a whole name."""
    moves_to: str = ""
    """A note that the submission has created. What stands under `heading` goes there word for
    word, and `new` takes its place."""
    joins: str = ""
    """A waiting proposal of the same fact. If this one has to wait too, they get one answer."""

    def cites(self, sources: Container[str]) -> bool:
        """Whether one of these sessions or plugins' records is among its evidence."""
        return any(item.source in sources for item in self.evidence)


@frozen
class Submission:
    """Changes that are applied in order, together or not at all. Each note gets one receipt."""

    changes: tuple[Change, ...]
    pass_: str
    wording: Literal["model", "copied", "rendered", "fixed"] = "model"
    """Who chose the words, and so who reviews them: a model's go to the configured reviewers and
    copied ones to `verbatim`. Fixed ones stand in hippo's code, and need no evidence or review.
    Rendered ones are code's layout of what a person or an agent stated, which must be cited."""
    criteria: Criteria | None = None
    """Without any, hippo's own persona for passes is used."""
    maintained: bool = False
    """A plugin worked out the whole texts of files that it keeps; see `submit_texts`."""


@frozen
class Outcome:
    status: Literal["applied", "rejected", "held", "refused", "stale"]
    """`refused` is by code, before any review. `stale` means that someone edited the note."""
    detail: str = ""
    proposals: tuple[str, ...] = ()
    receipts: tuple[str, ...] = ()
    diff: str = ""


@frozen
class Misfit:
    """Why a waiting change cannot be approved, and what a person can do instead."""

    why: str
    remedy: str
    is_needless: bool = False
    """The correction has been made meanwhile."""

    def error(self) -> HippoError:
        return HippoError(f"the change no longer fits: {self.why}. {self.remedy}")


class RefusedError(Exception):
    """The change breaks a rule. The message is for the proposer."""

    def __init__(self, message: str, *, plainly: str = "") -> None:
        super().__init__(message)
        self.plainly = plainly or message
        """The same for a person, whose change fitted when it began to wait."""


class EarlyError(RefusedError):
    """The change needs another that still waits."""


class StaleError(RefusedError):
    """The note has an edit that the proposer did not see."""
