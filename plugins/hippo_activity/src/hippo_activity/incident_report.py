"""Incidents as people read them: the weightiest of each kind, each with its circumstances."""

from collections.abc import Iterable, Sequence
from pathlib import PurePath

from hippo_activity.incidents import Incident
from hippo_cli.output import say, style
from hippo_core import clock
from hippo_core.text import count, one_line

_HEADINGS = {
    "correction": "Corrections",
    "repeated-failure": "Failures in several sessions",
    "destructive": "Destructive commands",
    "collision": "Files that two sessions edited at once",
}
_MOST_INCIDENTS, _MOST_PLACES, _TASK_CHARACTERS = 10, 2, 70


def print_report(found: Sequence[Incident]) -> None:
    for kind, heading in _HEADINGS.items():
        if not (listed := [incident for incident in found if incident.kind == kind]):
            continue
        say(style(f"{heading} ({len(listed)})", bold=True))
        ranked = _once_each(sorted(listed, key=lambda incident: incident.weight, reverse=True))
        for incident in ranked[:_MOST_INCIDENTS]:
            _print(incident)
        if rest := ranked[_MOST_INCIDENTS:]:
            say(f"  and {len(rest)} more, which --json lists\n")
    say("To read one: hippo show session ID --around TURN")


def _once_each(incidents: Iterable[Incident]) -> list[Incident]:
    """A correction that was repeated is named by the first of its like."""
    kept, named = [], set[tuple[str, int]]()
    for incident in incidents:
        if incident.kind != "correction" or (incident.session, incident.turn) not in named:
            kept.append(incident)
            named.update((other.session, other.turn) for other in incident.others)
    return kept


def _print(incident: Incident) -> None:
    text = incident.text.replace(f"{incident.project}/", "") if incident.project else incident.text
    is_repeated = incident.others and incident.kind != "collision"
    times = f" ({count(len(incident.others) + 1, 'session')})" if is_repeated else ""
    say(f"  {text}", style(times, fg="yellow"))
    task = [("task", one_line(incident.task, _TASK_CHARACTERS))] if incident.task else []
    for label, said in [*incident.context.items(), *task]:
        say(style(f"    {label}: {said}", dim=True))
    place = f"turn {incident.turn} of {incident.session}"
    facts = [clock.local_time(incident.ts), PurePath(incident.project or "").name, place]
    say(style(f"    {', '.join(filter(None, facts))}", fg="cyan"))
    if others := [f"turn {other.turn} of {other.session}" for other in incident.others]:
        more = f" and {len(others) - _MOST_PLACES} more" if others[_MOST_PLACES:] else ""
        say(style(f"    also {', '.join(others[:_MOST_PLACES])}{more}", fg="cyan"))
    say()
