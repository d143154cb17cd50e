"""The last active day, the state of the notes, and what to do next."""

from datetime import date

from attrs import frozen

from hippo_activity.days import Period, Totals, last_active_day
from hippo_activity.summaries import own_sessions
from hippo_core.app import Hippo
from hippo_core.workspace import Workspace


@frozen
class Dreaming:
    workspace: str
    changes: int = 0
    """Applied since the day began, and not reverted."""
    notes: tuple[str, ...] = ()
    held: int = 0
    """Changes that land only once a person approves them."""
    unread: int = 0
    """Changes that landed, and that no person has looked at."""


@frozen
class Overview:
    date: date | None
    total: Totals
    agents: dict[str, Totals]
    indexed_sessions: int
    indexed_turns: int
    dreaming: Dreaming | None

    @property
    def steps(self) -> list[tuple[str, str]]:
        """Commands to try, each with its purpose."""
        notes, steps = self.dreaming, []
        if not self.date:
            steps.append(("hippo ingest", "index your history"))
        if not notes:
            steps.append(("hippo init", "keep notes for the project in this folder"))
        elif notes.held or notes.unread:
            steps.append(("hippo review", "read what dreams changed"))
        elif not notes.changes:
            steps.append(("hippo dream", "fold recent sessions into the notes"))
        if self.total.corrections:
            steps.append(("hippo incidents", "see where an agent went wrong"))
        return [
            *steps,
            ("hippo fleet", "see what your agents are doing now"),
            ("hippo recall WORDS", "search everything that your agents did"),
            ("hippo --help", "list every command"),
        ]


def sum_up(app: Hippo) -> Overview:
    sessions = own_sessions(app)
    total, period, dreaming = Totals(0, 0, 0, 0, 0), None, None
    agents: dict[str, Totals] = {}
    if day := last_active_day(sessions):
        period = Period(app, sessions, day, 1)
        _, total, agents = period.days()[0]
    with app.as_warning():
        dreaming = _dreaming(app, app.workspace, period) if app.workspace else None
    turns = sum(session.turns for session in sessions)
    return Overview(day, total, agents, len(sessions), turns, dreaming)


def _dreaming(app: Hippo, workspace: Workspace, period: Period | None) -> Dreaming:
    # The gate is slow to import, and a workspace that never dreamed need not pay for it.
    if not workspace.store.exists(".hippo/proposals"):
        return Dreaming(str(workspace.root))
    from hippo_core.gate import Changes

    changes = Changes(app, workspace)
    standing = [change for change in changes.decided() if change.state in ("read", "unread")]
    notes = [
        proposal.note
        for _, proposal, receipt, *_ in standing
        if period and receipt and receipt.applied and receipt.applied >= period.start
    ]
    held = len({change.group for change in changes.waiting()})
    unread = sum(change.state == "unread" for change in standing)
    return Dreaming(str(workspace.root), len(notes), tuple(sorted(set(notes))), held, unread)
