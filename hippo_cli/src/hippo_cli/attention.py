"""What needs a person's attention in a project, and the one step that comes next."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from hippo_cli.command_loading import command_names
from hippo_cli.output import say, style
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.hookspecs import hippo_remarks, hippo_warnings
from hippo_core.remarks import NextStep, Occasion, Project, Remark, Urgency
from hippo_core.text import count

_SET_UP = NextStep("hippo setup", "connect your agents and index their history", Urgency.BLOCKING)
_WHEN_ALL_IS_WELL = (
    NextStep("hippo recall WORDS", "search everything that your agents did"),
    NextStep("hippo --help", "list the everyday commands"),
)


def remarks_on(app: Hippo, project: Project | None, occasion: Occasion) -> list[Remark]:
    if project is None:
        return []
    remarks = [*_waiting(app, project), *app.plugins.call(hippo_remarks, app, project, occasion)]
    if project.workspace:
        warnings = app.plugins.call(hippo_warnings, app, project.workspace)
        remarks[:0] = (Remark("Warning", text[:1].upper() + text[1:]) for text in warnings)
    return remarks


def next_steps(app: Hippo, project: Project | None, remarks: Sequence[Remark]) -> list[NextStep]:
    """The most urgent first. None names a command that is not installed."""
    steps = [*_setting_up(app, project), *(r.step for r in remarks if r.step), *_WHEN_ALL_IS_WELL]
    known = {*command_names(app), "--help"}
    possible = (step for step in steps if step.command.split()[1] in known)
    return sorted(dict.fromkeys(possible), key=lambda step: -step.urgency)


def say_attention(remarks: Sequence[Remark]) -> None:
    if remarks:
        say("\n", style("Needs attention", bold=True))
    for remark in remarks:
        say(f"  {remark.text}")


def say_next(step: NextStep) -> None:
    say("\nNext, to ", step.purpose, ":\n  ", style(step.command, bold=True))


def _waiting(app: Hippo, project: Project) -> Iterator[Remark]:
    with app.as_warning():
        held, unread = project.to_review
        parts = [f"{count(held, 'change')} waiting for your approval"] if held else []
        parts += [f"{count(unread, 'applied change')} that nobody has read"] if unread else []
        if parts:
            browser = "; `hippo dashboard` shows each" if "dashboard" in command_names(app) else ""
            purpose = "approve or reject what waits" if held else "read what changed"
            step = NextStep("hippo review", purpose, Urgency.WAITING)
            yield Remark("Review", f"{', and '.join(parts)}{browser}.", step=step)


def _setting_up(app: Hippo, project: Project | None) -> Iterator[NextStep]:
    sessions = app.index.sessions()
    if not sessions and (_has_unread(app) or _lacks_hooks(app, app.providers.names("sources"))):
        yield _SET_UP
    elif not (sessions or project):
        yield NextStep("hippo demo", "see what hippo does, on sample history", Urgency.DUE)
    # Only the agent that worked here last is asked, since each costs an import.
    elif project and _lacks_hooks(app, [session.agent for session in project.sessions[:1]]):
        yield _SET_UP._replace(purpose="connect your agents", urgency=Urgency.DUE)
    if project and not project.workspace:
        purpose = "hand this project's sessions their context, and keep its Markdown true"
        yield NextStep("hippo init", purpose, Urgency.BLOCKING)
    elif not project:
        folders = (Path(session.project) for session in sessions if session.project)
        if latest := next((f for f in folders if f.is_dir() and app.checkout(f)), None):
            command = f"hippo init -w {shlex.quote(str(latest))}"
            yield NextStep(
                command, f"keep notes for {latest.name}, your latest project", Urgency.DUE
            )


def _has_unread(app: Hippo) -> bool:
    from hippo_core.history import discover, unread

    return bool(unread(app, discover(app), app.index.bookmarks()))


def _lacks_hooks(app: Hippo, agents: Iterable[str]) -> bool:
    from hippo_cli.commands.hooks import is_unconnected

    for agent in agents:
        with suppress(HippoError):  # `hippo doctor` names a source that cannot start.
            if is_unconnected(app, agent):
                return True
    return False
