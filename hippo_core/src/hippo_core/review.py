"""What a reviewer implements: a case in, a verdict out."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Protocol

from attrs import frozen

from hippo_core.models import ModelBackend

Kind = Literal["append", "replace", "create"]


@frozen
class Exhibit:
    """One piece of evidence, fetched by hippo and not by the proposer."""

    kind: str
    """`turn`, `handoff`, or a kind that a plugin adds."""
    source: str
    """The id of the session or other record that holds it."""
    origin: str
    """Who wrote it: `human`, `agent` or `tool`."""
    text: str
    ordinal: int | None = None
    ts: str | None = None
    quote: str | None = None


@frozen
class Criteria:
    """What a change is judged by."""

    name: str
    """The reviewer's name in receipts."""
    persona: str
    """Trusted: hippo ships it, or this person accepted it."""
    untrusted: str = ""
    """A pack's persona. It may add reasons to reject and nothing else."""


@frozen
class Case:
    """A proposed change, redacted. The proposer's reason is withheld on purpose."""

    note: str
    note_text: str
    kind: Kind
    old: str
    new: str
    evidence: Sequence[Exhibit]
    aftermath: Sequence[Exhibit]
    """What people said next in the cited sessions, where a reversal would show."""
    sessions: Sequence[Mapping[str, Any]]
    """The cited sessions' records: id, task, notes touched and handoff."""
    criteria: Criteria


@frozen
class Verdict:
    decision: Literal["confirm", "reject", "hold"]
    """`hold` leaves the change for `hippo review`."""
    notes: str = ""
    reviewer: str | None = None
    """The name for the receipt, if not the provider's."""
    invocation: str | None = None


class Reviewer(Protocol):
    def review(self, case: Case, model: ModelBackend) -> Verdict:
        """Judge the case. Calls to `model` count towards the run's caps; let its errors pass.

        Raising fails the run and confirms nothing.
        """
