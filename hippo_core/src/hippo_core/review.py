"""What a reviewer implements: a case in, a verdict out."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Protocol

from attrs import field, frozen

from hippo_core.code import Drift
from hippo_core.models import ModelBackend

Kind = Literal["append", "replace", "create"]


@frozen
class Exhibit:
    """One piece of evidence, fetched by hippo and not by the proposer."""

    kind: str
    """`turn`, `handoff`, `commit`, `code`, or a kind that a plugin adds."""
    source: str
    """The id of the session or other record that holds it."""
    origin: str
    """Who wrote it: `human`, `agent` or `tool`. `code` is the default branch."""
    text: str
    ordinal: int | None = None
    ts: str | None = None
    quote: str | None = None
    further_quotes: tuple[str, ...] = ()
    """Where one exhibit stands for several citations of the same text."""
    approved_plan: bool = False
    """An agent wrote it, and a person approved it."""


@frozen
class Passage:
    """A part of a note."""

    note: str
    heading: str
    text: str


@frozen
class Edit:
    """What a submission does to one note."""

    note: str
    kind: Kind
    old: str
    new: str
    excerpt: str
    """The note as it stands. Of a long one: its opening, its headings and its like passages."""
    afterwards: Sequence[Passage] = ()
    """Each changed place as it would read. Empty for a new note, which `new` holds whole."""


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
    pieces: Sequence[tuple[str, str]] = ()
    """The old and new text of each place, where `old` and `new` only display several."""
    # The rest is filled in only for a reviewer that `wants_context`.
    edits: Sequence[Edit] = ()
    """All that land together, starting with the one above."""
    answered: Sequence[Exhibit] = ()
    """What an agent said just before each short cited remark, such as "yes, do that"."""
    later: Sequence[Exhibit] = ()
    """Passages on the subject from later turns of this project, oldest first."""
    alike: Sequence[Passage] = ()
    """Passages on the subject in other notes."""
    landed: Mapping[str, bool | None] = field(factory=dict)
    """Whether a cited or later session's work landed. None if it has none, or nothing tells."""
    missing: Sequence[tuple[str, str]] = ()
    """Each file and line on the subject that landed work wrote and the default branch lacks."""
    today: str | None = None
    gone: Sequence[Drift] = ()
    """The names on the lines that come or go which the default branch has lost."""


@frozen
class Subject:
    """What a change is about, and where to look for more on it."""

    text: str
    notes: Sequence[str]
    """Those that it changes."""
    projects: Sequence[str]
    cited: Sequence[Exhibit]
    """Only what was said after the earliest of these is wanted, and not they themselves."""


@frozen
class Verdict:
    decision: Literal["confirm", "reject", "hold"]
    """`hold` leaves the change for `hippo review`."""
    notes: str = ""
    reviewer: str | None = None
    """The name for the receipt, if not the provider's."""
    invocation: str | None = None


class Reviewer(Protocol):
    """It is asked about each change of a submission in turn.

    One with the attribute `wants_context = True` is asked once about them all, and must judge each
    of `Case.edits`. Its `evidence` is that of all, uncut and once each, and no other field repeats
    it. The files that a plugin maintains come as one case with no context, for every reviewer.
    """

    def review(self, case: Case, model: ModelBackend) -> Verdict:
        """Judge the case. Calls to `model` count towards the run's caps; let its errors pass.

        Raising fails the run and confirms nothing.
        """
