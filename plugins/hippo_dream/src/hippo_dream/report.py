"""What a dream did, for the person who reads it in the morning."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import count as numbers
from typing import NamedTuple

from attrs import evolve, frozen

from hippo_core.clock import format_time
from hippo_core.gate import Outcome
from hippo_core.redaction import redact
from hippo_core.storage import Store
from hippo_core.text import count, one_line
from hippo_dream.stored import REPORTS

_WAITING = ("backlog", "unlanded", "ahead")
_DRY = "dry run: yes, no note or record was written"


class Result(NamedTuple):
    """What became of one proposal."""

    pass_: str
    note: str
    outcome: Outcome
    reason: str = ""


@frozen
class Report:
    since: datetime
    until: datetime
    dry_run: bool = False
    sessions: int = 0
    done: int | None = None
    """How many of them it finished, if it is a run that finishes any."""
    homeless: int = 0
    """The lessons that no note takes, for want of a catch-all."""
    results: tuple[Result, ...] = ()
    omissions: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()
    """The reader's lessons that did not pass code's checks."""
    backlog: int = 0
    """The sessions that only `--backlog` or `--since` would take."""
    unlanded: int = 0
    """The sessions whose claims about the code wait for their work to land."""
    ahead: int = 0
    """The sessions that have turns from after the run's time."""
    failures: tuple[str, ...] = ()
    pending: tuple[str, ...] = ()
    """The work that is left for the next run."""
    cap: str | None = None
    """The cap that stopped the run."""
    calls: int = 0
    tokens: int = 0
    path: str = ""

    @property
    def status(self) -> str:
        return "failed" if self.failures else "ok"

    def number(self, status: str) -> int:
        return sum(result.outcome.status == status for result in self.results)

    @property
    def tally(self) -> str:
        counts = {s: self.number(s) for s in ("applied", "held", "rejected", "refused", "stale")}
        return ", ".join(f"{n} {self.word(s)}" for s, n in counts.items() if n) or "no proposals"

    def word(self, status: str) -> str:
        """A status as people read it."""
        pretended = {"applied": "would apply", "held": "would wait"} if self.dry_run else {}
        return {"stale": "postponed", **pretended}.get(status, status)

    def saved(self, store: Store) -> "Report":
        """Write it under the day's first name that no real run has used, which becomes its path."""
        day = f"{REPORTS}/{self.until.astimezone():%Y-%m-%d}-dream"
        paths = (f"{day}-{number}.md" if number > 1 else f"{day}.md" for number in numbers(1))
        path = next(path for path in paths if _may_replace(store.read(path)))
        store.write(path, redact("\n\n".join(self._blocks()) + "\n").encode())
        return evolve(self, path=path)

    def _blocks(self) -> Iterator[str]:
        head = [
            f"status: {self.status}",
            f"window: {format_time(self.since)} to {format_time(self.until)}",
            f"sessions: {self.sessions}",
            f"proposals: {self.tally}",
            f"spent: {count(self.calls, 'model call')}, {count(self.tokens, 'token')}",
        ]
        head += [
            f"{name}: {count(n, 'session')}" for name in _WAITING if (n := getattr(self, name))
        ]
        if self.homeless:
            head.append(f"in no note: {count(self.homeless, 'lesson')}")
        if self.dry_run:
            head.insert(1, _DRY)
        yield "\n".join(head)
        yield from _section("Failures", self.failures)
        yield from _section(f"Pending: {self.cap}" if self.cap else "Pending", self.pending)
        for pass_, note, outcome, reason in self.results:
            if outcome.status == "refused":
                continue
            yield f"## {self.word(outcome.status).capitalize()}: {_code(note)} ({pass_})"
            if outcome.diff:
                fence = _fence(outcome.diff, 3)
                yield f"{fence}diff\n{outcome.diff}\n{fence}"
            facts = {"Reason": _code(reason), "Verdict": _code(outcome.detail)}
            if not self.dry_run:
                facts |= {
                    "Proposal": ", ".join(outcome.proposals),
                    "Receipt": ", ".join(outcome.receipts),
                }
            yield "\n".join(f"- {name}: {value}" for name, value in facts.items() if value)
        refused = (r for r in self.results if r.outcome.status == "refused")
        yield from _section(
            "Refused before review", (f"{r.pass_} {r.note}: {r.outcome.detail}" for r in refused)
        )
        yield from _section("Lessons that were dropped", self.dropped)
        yield from _section("Left out of prompts", self.omissions)


def _may_replace(report: bytes | None) -> bool:
    return report is None or _DRY.encode() in report.splitlines()[:3]


def _section(heading: str, lines: Iterable[str]) -> Iterator[str]:
    if items := "\n".join(f"- {_code(line)}" for line in lines):
        yield f"## {heading}\n\n{items}"


def _code(text: str) -> str:
    """A model's words as text, whatever markup they hold."""
    line = one_line(text, 2000)
    return f"{_fence(line, 1)} {line} {_fence(line, 1)}" if re.search(r"<|!\[|\]\(", line) else line


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])
