"""What needs a person's attention in a project, and the one step that comes next."""

import shlex
from collections.abc import Iterator, Sequence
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
        if not (changes := project.changes):
            return
        held = len({change.group for change in changes.waiting()})
        unread = len({change.group for change in changes.decided() if change.state == "unread"})
        command = "hippo dashboard" if "dashboard" in command_names(app) else "hippo review"
        if held:
            text = f"{count(held, 'change')} waiting for your approval; see `hippo review`."
            step = NextStep(command, "approve or reject what waits", Urgency.WAITING)
            yield Remark("Waiting", text, step=step)
        if unread:
            text = f"{count(unread, 'applied change')} that nobody has read."
            yield Remark(
                "Unread", text, step=NextStep(command, "read what changed", Urgency.WAITING)
            )


def _setting_up(app: Hippo, project: Project | None) -> Iterator[NextStep]:
    if not app.index.sessions():
        yield from _first_steps(app)
    elif project and _lacks_hooks(app, project):
        yield _SET_UP._replace(purpose="connect your agents", urgency=Urgency.DUE)
    purpose = "hand this project's sessions their context, and keep its Markdown true"
    if project and not project.workspace:
        yield NextStep("hippo init", purpose, Urgency.BLOCKING)
    elif not project:
        folder = next(
            (s.project for s in app.index.sessions() if _is_repository(app, s.project)), ""
        )
        command = f"hippo init -w {shlex.quote(folder)}" if folder else "hippo init"
        purpose = f"keep notes for {Path(folder).name}" if folder else "keep notes, in a project"
        yield NextStep(command, purpose, Urgency.DUE)


def _first_steps(app: Hippo) -> Iterator[NextStep]:
    from hippo_core.history import discover

    if discover(app):
        yield _SET_UP
    else:
        yield NextStep("hippo demo", "see what hippo does, on sample history", Urgency.SOMETIME)


def _is_repository(app: Hippo, folder: str | None) -> bool:
    return bool(folder and Path(folder).is_dir() and app.checkout(Path(folder)))


def _lacks_hooks(app: Hippo, project: Project) -> bool:
    """Only the agent that worked here last is asked, since each costs an import."""
    from hippo_cli.commands.hooks import is_unconnected

    with suppress(HippoError):
        return bool(project.sessions) and is_unconnected(app, project.sessions[0].agent)
    return False
