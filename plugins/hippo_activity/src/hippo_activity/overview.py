"""The last active day, the state of the notes, and what to do next."""

from datetime import date

from attrs import frozen

from hippo_activity.days import Period, Totals, last_active_day
from hippo_activity.summaries import own_sessions
from hippo_cli.attention import next_steps, remarks_on
from hippo_core.app import Hippo
from hippo_core.remarks import NextStep, Project, Remark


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
    attention: list[Remark]
    steps: list[NextStep]
    """The most urgent first."""


def sum_up(app: Hippo) -> Overview:
    sessions = own_sessions(app)
    total, period, dreaming = Totals(0, 0, 0, 0, 0), None, None
    agents: dict[str, Totals] = {}
    if day := last_active_day(sessions):
        period = Period(app, sessions, day, 1)
        _, total, agents = period.days()[0]
    project = Project.at_hand(app)
    with app.as_warning():
        if workspace := app.workspace:
            own = project if project and project.workspace else None
            dreaming = _dreaming(own or Project(app, workspace.root, workspace), period)
    turns = sum(session.turns for session in sessions)
    attention = remarks_on(app, project, "overview")
    steps = next_steps(app, project, attention)
    return Overview(day, total, agents, len(sessions), turns, dreaming, attention, steps)


def _dreaming(project: Project, period: Period | None) -> Dreaming:
    if not (changes := project.changes):
        return Dreaming(str(project.root))
    standing = [change for change in changes.decided() if change.state in ("read", "unread")]
    recent = [
        (group, proposal.note)
        for _, proposal, receipt, group, *_ in standing
        if period and receipt and receipt.applied and receipt.applied >= period.start
    ]
    groups, notes = {group for group, _ in recent}, {note for _, note in recent}
    return Dreaming(str(project.root), len(groups), tuple(sorted(notes)), *project.to_review)
