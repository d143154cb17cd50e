"""How long the activity commands take, at the end of the history's busiest week."""

import json
from collections.abc import Iterator
from datetime import datetime, timedelta

from harness import Machine, expect
from rows import Row, timed


def activity(machine: Machine) -> Iterator[Row]:
    listing = map(json.loads, machine.hippo("sessions", "--json").output.split("\n")[:-1])
    sessions = [session for session in listing if session["ended"]]
    sizes = [(datetime.fromisoformat(session["ended"]), session["turns"]) for session in sessions]

    def turns_in_week(end: datetime) -> int:
        return sum(turns for ended, turns in sizes if end - timedelta(days=6) < ended <= end)

    longest = max(sessions, key=lambda session: session["turns"])["id"]
    machine.env["HIPPO_NOW"] = max((ended for ended, _ in sizes), key=turns_in_week).isoformat()
    for name, wanted, args in (
        ("Bare `hippo`", "Last active", []),
        ("`fleet`", "STATE", ["fleet"]),
        ("`incidents`", "To read one", ["incidents"]),
        ("`xray`, longest session", "Tokens", ["xray", longest]),
        ("`resume`, longest session", "--resume", ["resume", longest]),
        ("`card --week`", "Wrote", ["card", "--week"]),
    ):
        yield _measure(machine, name, wanted, args)
    del machine.env["HIPPO_NOW"]


def _measure(machine: Machine, name: str, wanted: str, args: list[str]) -> Row:
    def run(_: int) -> float:
        seconds, output = machine.hippo(*args)
        expect(wanted in output, f"{name} did not print {wanted!r}:\n{output}")
        return seconds

    return timed(name, machine.against_bare_python(run), 15)
