"""The views as people read them."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from hippo_cli.output import say, style, table
from hippo_core import clock
from hippo_core.text import count, one_line

if TYPE_CHECKING:
    from hippo_activity.days import Totals
    from hippo_activity.fleet import ActiveSession
    from hippo_activity.overview import Dreaming, Overview
    from hippo_activity.resuming import Resumption
    from hippo_activity.xray import Xray

_COLOURS = {"live": "green", "waiting": "yellow", "limit": "red", "finished": None}
_ACTIONS = {"read": "read", "edit": "edited", "link": "cited"}
_MOST_NAMED = 3


def overview(found: Overview) -> None:
    from hippo_cli.attention import say_attention, say_next

    if found.date:
        say(style(f"Last active {found.date:%A} {found.date}", bold=True))
        rows = list(found.agents.items())
        if len(rows) > 1:
            rows.append(("together", found.total))
        table((f"  {name}", *_figures(totals)) for name, totals in rows)
        sessions, turns = found.indexed_sessions, found.indexed_turns
        say(f"\nhippo holds {count(sessions, 'session')} with {count(turns, 'turn')}.")
    else:
        say("No activity is indexed yet.")
    if found.dreaming:
        _dreaming(found.dreaming)
    say_attention(found.attention)
    say_next(found.steps[0])


def _figures(totals: Totals) -> list[str]:
    from hippo_activity.days import duration

    return [
        count(totals.sessions, "session"),
        f"{duration(totals.work_seconds)} of work",
        count(totals.edits, "edit"),
        count(totals.corrections, "correction"),
    ]


def _dreaming(found: Dreaming) -> None:
    say(f"The workspace is {found.workspace}.")
    if found.changes:
        say(f"Since that day began: {count(found.changes, 'change')} to {_some(found.notes)}.")


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if names[_MOST_NAMED:] else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def fleet(sessions: Sequence[ActiveSession]) -> None:
    rows = [
        (
            style(active.state, fg=_COLOURS[active.state]),
            active.session,
            active.agent + (f" +{active.sub_agents}" if active.sub_agents else ""),
            Path(active.project or "-").name,
            f"{active.last_active.astimezone():%H:%M}",
            one_line(active.task or "", 50),
        )
        for active in sessions
    ]
    table([("STATE", "ID", "AGENT", "PROJECT", "LAST", "TASK"), *rows])


def xray(found: Xray) -> None:
    say(style(f"session {found.session}", bold=True), f" ({found.agent or 'no transcript'})")
    _section(
        "Given",
        [
            (clock.local_time(part.at), part.by, part.kind, part.ref, count(part.tokens, "token"))
            for part in found.given
        ],
        "nothing on record; `hippo hooks install` has hippo brief each session",
    )
    lookups: list[Sequence[str]] = []
    for lookup in found.recalled:
        lookups.append((f"turn {lookup.turn}", lookup.call))
        lookups += [("", f"  {hit.kind} {hit.ref}") for hit in lookup.found]
    _section("Recalled", lookups, "it never called hippo")
    uses = [
        (f"turn {u.turn}", _ACTIONS[u.action], u.note, "offered by hippo" if u.offered else "")
        for u in found.used
    ]
    _section("Notes used", uses, "none")
    tokens = found.tokens
    rows = [
        ("session", tokens.input, tokens.output),
        ("sub-agents", tokens.sub_agent_input, tokens.sub_agent_output),
    ]
    used = [(name, f"{read:,} in", f"{out:,} out") for name, read, out in rows if read or out]
    _section("Tokens", used, "the agent recorded none")


def _section(heading: str, rows: Sequence[Sequence[str]], otherwise: str) -> None:
    say("\n", style(heading, bold=True))
    table((f"  {first}", *rest) for first, *rest in rows or [(otherwise,)])


def resumption(found: Resumption) -> None:
    if found.command:
        say(style(f"In {found.agent}:", bold=True), "\n", found.command)
    else:
        say(f"No command reopens this session: {found.problem}.")
    say("\n", style("In any other agent, paste:", bold=True), "\n", found.handoff)
