"""The hooks that other plugins implement to join `remember`, `sleep`, `conflicts` and `resolve`.

None of them is called outside a workspace.
"""

# mypy: disable-error-code="empty-body"
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from hippo_core.app import Hippo
from hippo_core.providers import OnFailure, hookspec
from hippo_core.workspace import Workspace


class Report(NamedTuple):
    """A deliberate `remember`, as it was given: nothing here is redacted."""

    text: str
    reporter: str
    """`human`, `cli` or an agent's name."""
    kind: str | None = None
    about: Sequence[str] = ()
    facts: Sequence[tuple[str, str]] = ()
    """Fields and values of the one entity in `about`."""
    type: str | None = None
    confidence: float | None = None
    secret: bool = False
    at: str | None = None


class Accepted(NamedTuple):
    id: str
    """Of the plugin's own record of the report."""
    secret: bool
    """If so, no memory is made."""


class SleepOptions(NamedTuple):
    limit: int | None
    dry_run: bool
    offline: bool
    unattended: bool


class SleepResult(NamedTuple):
    lines: Sequence[str]
    as_json: Mapping[str, Any]
    failed: bool = False
    """If so, `hippo sleep` exits with 2."""


SleepStep = Callable[[SleepOptions], SleepResult]


class Disagreement(NamedTuple):
    lines: Sequence[str]
    as_json: Mapping[str, Any]


class Ruling(NamedTuple):
    id: str
    keep: str | None = None
    value: str | None = None
    agent: str | None = None
    """Who called the tool. None is a person's command."""


@hookspec(Accepted, OnFailure.STOP)
def hippo_remember(app: Hippo, workspace: Workspace, report: Report) -> Accepted | None:
    """See a report before it becomes a memory. Raise `HippoError` to refuse it.

    Answer only if you take charge of its secret or its facts; later plugins then do not see it.
    After a failure no memory is made, since the report may hold a secret.
    """


@hookspec(object, OnFailure.WARN)
def hippo_sleep_steps(app: Hippo, workspace: Workspace) -> Iterable[SleepStep]:
    """Give `hippo sleep` work to do after the memories. A step's `HippoError` ends the command."""


@hookspec(Disagreement, OnFailure.WARN)
def hippo_conflicts(app: Hippo, workspace: Workspace) -> Iterable[Disagreement]:
    """Add to what `hippo conflicts` lists."""


@hookspec(str, OnFailure.STOP)
def hippo_resolve(app: Hippo, workspace: Workspace, ruling: Ruling) -> str | None:
    """Apply a ruling and say what was done. Give None if its id is not one of your own."""


@hookspec(str, OnFailure.STOP)
def hippo_supersede(
    app: Hippo,
    workspace: Workspace,
    part: Callable[[str], tuple[str, str]],
    is_true: Callable[[str], bool],
) -> Iterable[str]:
    """Stop offering as true what has been overruled, and give the ids of the records that change.

    `part` divides a text into what still holds and what does not; either may be empty. `is_true`
    says whether a text that was retired holds again. The memories implement it.
    """
